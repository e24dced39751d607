"""`web_fetch` with `query`."""

import json

from tests.gateway.reading.pages import FILLER, html_page
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply

TOOL = "web_fetch"


async def test_a_row_comes_whole_with_its_header_its_heading_and_the_gap_marked(client, manual):
    page = await succeed(client, TOOL, url=manual, query="max_connections", max_content_chars=150)
    assert page["text"] == (
        "# Café settings\n\n| Setting | Meaning |\n| --- | --- |\n\n[…]\n\n"
        "| max_connections | How many gophers may dig at once; 17 unless set. |"
    )
    assert [passage["heading"] for passage in page["passages"]] == ["Café settings"] * 2


async def test_code_comes_whole_under_its_path_of_headings(client, manual):
    page = await succeed(client, TOOL, url=manual, query="tunnel.depth", max_content_chars=300)
    assert "readFile('den');\n\nconsole.log(tunnel.depth);\n```" in page["text"]
    assert page["text"].startswith("# Reading & writing\n\n### burrow.readFile")
    assert page["passages"][0]["heading"] == "Reading & writing > burrow.readFile(path, options)"


async def test_a_passage_can_be_read_on_from_one_download(client, origin, manual):
    page = await succeed(client, TOOL, url=manual, query="when are handles closed?")
    (passage,) = page["passages"]
    rest = await succeed(client, TOOL, url=manual, offset=passage["offset"])
    assert "collapses" in rest["text"][: passage["length"]]
    assert page["text"].endswith(rest["text"][: passage["length"]])
    assert len(origin.requests_for("/manual")) == 1


async def test_no_match_gives_a_warning_and_the_outline(client, manual):
    for query in ("how do I bake sourdough bread", "???"):
        page = await succeed(client, TOOL, url=manual, query=query)
        assert (page["text"], page["passages"]) == ("", [])
        assert "Nothing in the page matches" in page["warnings"][0]
        assert page["outline"][0]["heading"] == "Burrow manual"


async def test_a_query_stays_within_the_section(client, manual):
    inside = await succeed(client, TOOL, url=f"{manual}#install", query="compiler")
    outside = await succeed(client, TOOL, url=manual, section="History", query="compiler")
    assert "compiler" in inside["text"]
    assert outside["text"] == ""


async def test_query_and_offset_exclude_each_other_unless_the_offset_is_zero(client, manual):
    error = await fail(client, TOOL, url=manual, query="codec", offset=10)
    assert error["message"] == "provide either 'query' or 'offset', not both"
    assert "codec" in (await succeed(client, TOOL, url=manual, query="codec", offset=0))["text"]


async def test_a_batch_shares_the_default_budget(client, manual):
    batch = await succeed(client, TOOL, urls=[manual] * 25, query="keeper walks the grounds")
    lengths = [len(page["text"]) for page in batch["results"]]
    assert min(lengths) > 0
    assert sum(lengths) <= 30_000


async def test_part_of_a_very_long_code_block_is_still_fenced(client, origin):
    code = "".join(f"def step_{n}():\n    return {n}\n\n" for n in range(900))
    code = code.replace("step_450", "frobnicate")
    url = origin.serve("/a.md", Reply(f"```python\n{code}```\n", content_type="text/markdown"))
    text = (await succeed(client, TOOL, url=url, query="frobnicate", max_content_chars=1000))[
        "text"
    ]
    assert "def frobnicate():\n    return 450" in text
    assert text.startswith("```python\n")
    assert text.endswith("\n```")


async def test_plain_text_with_windows_line_ends_is_searched_by_paragraph(client, origin):
    paragraphs = [f"Paragraph {n} is about\r\nnothing much at all." for n in range(200)]
    paragraphs[120] = "The valve opens\r\nat forty bar."
    url = origin.serve("/a.txt", Reply("\r\n\r\n".join(paragraphs), content_type="text/plain"))
    text = (await succeed(client, TOOL, url=url, query="valve", max_content_chars=40))["text"]
    assert text.split() == paragraphs[120].split()


async def test_a_weak_match_says_so_and_its_see_also_can_be_followed(client, origin):
    body = "".join(f"<h2>Pump {n}</h2><p>It has a valve. {FILLER * 2}</p>" for n in range(60))
    url = origin.serve("/pumps", html_page(body))
    page = await succeed(client, TOOL, url=url, query="which valve leaks", max_content_chars=2500)
    assert page["warnings"][0].startswith("Weak match")
    assert len(json.dumps(page)) < 4000
    lead = page["see_also"][0]
    for way in ({"offset": lead["offset"]}, {"section": lead["heading"]}):
        part = await succeed(client, TOOL, url=url, **way)
        assert part["text"].startswith(f"## {lead['heading']}\n")


async def test_a_batch_is_mostly_answer(client, origin, manual):
    def other(number, text):
        body = "".join(f"<h2>Part {n}</h2><p>{text} {FILLER}</p>" for n in range(60))
        return origin.serve(f"/other{number}", html_page(body))

    urls = [manual, other(0, "Gophers nap."), *(other(n, "Voles nap.") for n in (1, 2, 3))]
    batch = await succeed(client, TOOL, urls=urls, query="how many gophers may dig at once")
    answer, weak, *unmatched = batch["results"]
    assert "17 unless set" in answer["text"]
    assert 0 < len(weak["text"]) < 500
    assert not any(page["text"] or "outline" in page for page in unmatched)
    assert len(json.dumps(batch["results"][1:])) < 2500
    assert len(json.dumps(batch)) < 5000


async def test_pointers_in_fragments_share_one_download(client, origin):
    url = origin.serve("/data.json", Reply.json({"one": {"a": 1}, "two": {"b": 2}}))
    for name, text in (("one", '"one": {"a": 1}'), ("two", '"two": {"b": 2}')):
        assert (await succeed(client, TOOL, url=f"{url}#/{name}"))["text"] == text
    assert len(origin.requests_for("/data.json")) == 1
