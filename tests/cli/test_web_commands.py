"""`refdesk search`, `fetch` and `research`, into a pipe."""

import json

import pytest

from refdesk.cli.client.flags import given_flags
from refdesk.cli.parser import parse
from refdesk.common.version import __version__
from tests.support.origin import Reply, article

GUIDE = "# Guide\n\n## Digging\n\nUse a spade.\n\n## Draining\n\nSlope each passage.\n"


def test_search_lists_results_and_takes_flags_among_the_words(refdesk, web):
    done = refdesk("search", "dry", "-n", "2", "tunnels", "--language", "EN")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "\n".join(
        f"{n + 1}. Page {n}\n{web.site.url}/page/{n}\nAbout dry tunnels\n" for n in range(2)
    )


def test_research_quotes_passages_under_their_source(refdesk, web):
    done = refdesk("research", "how are tunnels kept dry", "--max-pages", "1")
    assert done.returncode == 0
    assert done.stdout.startswith(f"1. Gophers\n{web.site.url}/page/0\n")
    assert "keep it dry" in done.stdout


def test_research_in_a_site_lists_its_other_pages(refdesk, origin):
    origin.serve("/v1/", '<p>Read <a href="a.html">Tunnels</a> or <a href="b.html">Tunnel</a>.</p>')
    urls = {origin.serve(f"/v1/{name}.html", article(f"Gophers of {name}")) for name in "ab"}
    done = refdesk("research", "dry tunnel", "--site", f"{origin.url}/v1/", "--max-pages", "1")
    (other,) = urls - set(done.stdout.split())
    assert "keep it dry" in done.stdout
    assert other in done.stderr.split("See also:")[1]


def test_a_pipe_gets_the_very_text_that_an_agent_gets(refdesk, origin):
    url = origin.serve("/", article("Taupes, 鼹鼠"))
    result = json.loads(refdesk("fetch", url, "--json").stdout)
    assert (result["success"], result["tool"]) == (True, "web_fetch")
    done = refdesk("fetch", url, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == result["text"].removesuffix("\n") + "\n"
    assert "鼹鼠" in done.stdout


def test_a_cut_page_says_how_to_read_on(refdesk, origin):
    url = origin.serve("/guide.md", Reply(GUIDE, content_type="text/markdown"))
    first = refdesk("fetch", url, "--max-content-chars", "40")
    offset = first.stderr.split("--offset ")[1].split(",")[0]
    assert "spade" in first.stdout
    assert refdesk("fetch", url, "--offset", offset).stdout.split() == GUIDE[int(offset) :].split()


def test_a_query_without_a_match_lists_the_sections(refdesk, origin):
    url = origin.serve("/guide.md", Reply(GUIDE, content_type="text/markdown"))
    done = refdesk("fetch", url, "-q", "xylophone")
    assert (done.returncode, done.stdout.strip()) == (0, "")
    assert "Draining" in done.stderr


def test_one_failed_page_fails_the_command_but_not_the_others(refdesk, origin):
    good, missing = origin.serve("/good", article()), origin.url + "/missing"
    done = refdesk("fetch", missing, good)
    assert done.returncode == 1
    assert done.stdout.startswith(f"==> {good} <==\n# Gophers")
    assert done.stderr.startswith(f"error: {missing}: ")


def test_a_failure_is_one_line_or_the_error_object(refdesk, origin):
    as_json = refdesk("fetch", origin.url, "--json")
    assert as_json.returncode == 1
    error = json.loads(as_json.stdout)["error"]
    done = refdesk("fetch", origin.url)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"error: {error['message']}\n")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["search"], "required: QUERY"),
        (["search", "go", "-n", "99"], "--num-results must be between 1 and 50"),
        (["fetch", "go.dev"], "scheme must be http or https"),
        (["fetch", "x", "--server", "localhost:8000"], "must be a URL such as"),
        (["serach", "go"], "invalid choice"),
    ],
)
def test_bad_usage_exits_2(refdesk, words, complaint):
    done = refdesk(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ("search go", {}),
        ("search go --engines a,b --engines c", {"engines": ["a", "b", "c"]}),
        ("fetch x --fresh --no-preserve-links", {"fresh": True, "preserve_links": False}),
        ("godoc std --since go1.22 --offset 0", {"since": "go1.22", "offset": 0}),
        ("pydoc pandas@2.2.3 DataFrame --source", {"source": True}),
        ("review a.go --hint races --model-name m", {"hint": "races", "model_name": "m"}),
    ],
)
def test_flags_become_the_tools_arguments(words, arguments):
    assert given_flags(parse(words.split())) == arguments


def test_version(refdesk):
    assert refdesk("--version").stdout == f"refdesk {__version__}\n"
