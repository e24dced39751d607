"""`searxng_web_search` without SearXNG: the real ddgs, with a loopback server for its engines.

The pages have the shapes that ddgs's parsers look for.
"""

from html import escape
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from ddgs.http_client import HttpClient

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Reply
from tests.support.processes import free_port
from tests.support.search_health import open_watched_gateway

TOOL = "searxng_web_search"
REAL_REQUEST = HttpClient.request
URL = "https://site.example/wiki/C%23?q=a%26b"
TITLE = "List<T> and &nbsp; in C#"
BRAVE, DUCKDUCKGO, YAHOO = "/search.brave.com", "/html.duckduckgo.com", "/search.yahoo.com"


def send_to(monkeypatch, base_url):
    """Each engine's requests go to the path that is its host's name."""

    def request(client, method, url, **options):
        parts = urlsplit(url)
        return REAL_REQUEST(client, method, f"{base_url}/{parts.hostname}?{parts.query}", **options)

    monkeypatch.setattr(HttpClient, "request", request)


@pytest.fixture
def web(origin, monkeypatch):
    """The encyclopedias find nothing, and the web engines refuse."""
    send_to(monkeypatch, origin.url)
    origin.serve("*", Reply("Too many requests", 429))
    origin.serve(DUCKDUCKGO, Reply("Select all squares containing a duck", 202))
    origin.serve("/en.wikipedia.org", Reply.json(["query", [], [], []]))
    origin.serve("/grokipedia.com", Reply.json({"results": []}))
    return origin


@pytest.fixture
async def client(web):
    async with open_gateway() as client:
        yield client


def brave(*urls, snippet="A snippet"):
    return "".join(
        f'<div data-type="web"><a href="{escape(url)}"><div class="title">{escape(TITLE)}</div></a>'
        f'<div class="snippet"><div class="content">{snippet}</div></div></div>'
        for url in urls
    )


def duckduckgo(*urls):
    return "".join(
        f'<div class="result__body"><h2>{escape(TITLE)}</h2><a href="{escape(url)}">Text</a></div>'
        for url in urls
    )


def yahoo(url):
    link = f"https://r.search.yahoo.com/_ylt=x/RU={quote(url, safe='')}/RK=2/RS=y"
    return (
        f'<div class="relsrch"><div class="compTitle"><a href="{link}">'
        f'<h3>{escape(TITLE)}</h3></a></div><div class="compText">Text</div></div>'
    )


async def test_ddgs_searches_with_the_filters_it_has(client, web):
    web.serve(DUCKDUCKGO, duckduckgo("https://go.dev/"))
    filters = {"language": "ja", "time_range": "month", "engines": ["duckduckgo", "github"]}
    found = await succeed(client, TOOL, query="go", num_results=1, **filters)
    assert [(hit["url"], hit["engine"]) for hit in found["results"]] == [
        ("https://go.dev/", "duckduckgo")
    ]
    assert "github" in found["warnings"][0]
    (request,) = web.requests
    assert dict(parse_qsl(request.body.decode())) == {"q": "go", "l": "jp-ja", "df": "m"}


@pytest.mark.parametrize(
    ("engine", "path", "page"),
    [("brave", BRAVE, brave(URL)), ("yahoo", YAHOO, yahoo(URL))],
    ids=["brave", "yahoo"],
)
async def test_escapes_in_urls_and_brackets_in_titles_survive(client, web, engine, path, page):
    web.serve(path, page)
    (hit,) = (await succeed(client, TOOL, query="c#", engines=engine))["results"]
    assert (hit["url"], hit["title"]) == (URL, TITLE)


async def test_news_loses_its_highlighting_and_keeps_its_code(client, web):
    item = {"date": 86400, "title": "<b>Go</b> &amp; List<T>", "excerpt": "x \ud83d", "url": URL}
    web.serve(
        "/duckduckgo.com",
        lambda request: Reply.json({"results": [item]}) if "vqd" in request.query else 'vqd="4-1"',
    )
    found = await succeed(client, TOOL, query="go", categories="news", engines="duckduckgo")
    (hit,) = found["results"]
    assert (hit["url"], hit["title"], hit["snippet"]) == (URL, "Go & List<T>", "x")
    assert hit["published"].startswith("1970-01-02")


async def test_a_huge_snippet_is_cut(client, web):
    web.serve(BRAVE, brave(URL, snippet="word " * 100_000))
    (hit,) = (await succeed(client, TOOL, query="go", engines="brave"))["results"]
    assert len(hit["snippet"]) == 1500


async def test_being_blocked_is_a_failure_and_is_down_until_a_search_works(web):
    async with open_watched_gateway() as (client, health):
        await fail(client, TOOL, query="go", engines="brave")
        assert (await health()).status == "unset"
        error = await fail(client, TOOL, query="go")
        assert error["code"] == "unavailable"
        assert "brave: refused with HTTP 429" in error["message"]
        assert "duckduckgo: refused with HTTP 202" in error["message"]
        assert (await health()).status == "down"
        web.serve(BRAVE, brave(URL))
        await succeed(client, TOOL, query="go", num_results=1)
        assert (await health()).status == "unset"


async def test_results_are_merged_and_blocked_engines_are_named(client, web):
    one, two, both = (f"https://site.example/{name}" for name in ("one", "two", "both"))
    web.serve(BRAVE, brave(one, both))
    web.serve(DUCKDUCKGO, duckduckgo(two, both))
    found = await succeed(client, TOOL, query="go", num_results=3)
    assert [hit["url"] for hit in found["results"]] == [both, one, two]
    assert found["warnings"] == [
        f"Engine failed: {name}: refused with HTTP 429" for name in ("mojeek", "startpage")
    ]


async def test_nothing_found_is_not_a_failure(client, web):
    web.serve(BRAVE, "<p>Not many great matches came back</p>")
    found = await succeed(client, TOOL, query="go", engines="brave")
    assert found["results"] == []
    assert "bot check" in found["warnings"][0]


async def test_engines_that_ignore_time_are_skipped_by_name(client, web):
    web.serve(BRAVE, brave(URL))
    found = await succeed(client, TOOL, query="go", time_range="week", num_results=1)
    assert "by time: grokipedia, mojeek, wikipedia." in found["warnings"][-1]
    assert not web.requests_for("/www.mojeek.com")


async def test_no_network_points_to_searxng(client, monkeypatch):
    send_to(monkeypatch, f"http://127.0.0.1:{free_port()}")
    message = (await fail(client, TOOL, query="go"))["message"]
    assert "brave: cannot be reached" in message
    assert "SEARXNG_URL" in message
