"""`searxng_web_search` against replies shaped like SearXNG's."""

import asyncio
import itertools
import json

import pytest

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Reply, delayed
from tests.support.processes import free_port
from tests.support.searx import searxng_reply

TOOL = "searxng_web_search"


def urls(count, start=0):
    return [f"https://site.example/{number}" for number in range(start, start + count)]


def pages_of(size):
    return lambda request: searxng_reply(urls(size, (int(request.query["pageno"]) - 1) * size))


@pytest.fixture
async def client(origin):
    origin.serve("/search", pages_of(20))
    async with open_gateway(SEARXNG_URL=origin.url + "/") as client:
        yield client


async def test_a_result_is_plain_text_in_both_forms(client):
    result = await client.call_tool(TOOL, {"query": " go channels ", "num_results": 1})
    assert result.structured_content == {
        "success": True,
        "tool": TOOL,
        "query": "go channels",
        "results": [
            {
                "title": "A result at https://site.example/0",
                "url": "https://site.example/0",
                "snippet": "Channels & more",
                "engine": "alpha",
            }
        ],
    }
    assert json.loads(result.content[0].text) == result.structured_content
    assert (result.meta["tool"], result.meta["schemaVersion"]) == (TOOL, "1.0")


async def test_code_in_a_snippet_is_not_taken_for_markup(client, origin):
    snippet = "vector<int> in a <div>, at /x?a=1&copy=2"
    hit = {"url": "https://a.example/", "content": snippet, "publishedDate": "2026-01-02T00:00:00"}
    origin.serve("/search", searxng_reply(results=[hit]))
    (found,) = (await succeed(client, TOOL, query="x"))["results"]
    assert (found["snippet"], found["published"]) == (snippet, "2026-01-02T00:00:00")


@pytest.mark.parametrize(("wanted", "requests"), [(3, 1), (40, 2), (50, 3)])
async def test_as_many_pages_are_read_as_the_count_needs(client, origin, wanted, requests):
    found = await succeed(client, TOOL, query="go", num_results=wanted)
    assert [hit["url"] for hit in found["results"]] == urls(wanted)
    assert len(origin.requests) == requests


async def test_paging_stops_when_the_results_repeat(client, origin):
    origin.serve("/search", searxng_reply(urls(4)))
    assert len((await succeed(client, TOOL, query="go"))["results"]) == 4
    assert len(origin.requests) == 2


async def test_a_failing_later_page_keeps_the_earlier_results(client, origin):
    replies = iter([searxng_reply(urls(4)), Reply(status=500)])
    origin.serve("/search", lambda _: next(replies))
    found = await succeed(client, TOOL, query="go")
    assert len(found["results"]) == 4
    assert "500" in found["warnings"][0]


async def test_filters_reach_searxng_under_its_own_names(client, origin):
    filters = {"time_range": "Week", "categories": ["IT", "news"], "engines": "github, mdn"}
    await succeed(client, TOOL, query="a&b=c", page=2, **filters)
    sent = origin.requests[0].query
    del sent["disabled_plugins"]
    assert sent == {
        "q": "a&b=c",
        "format": "json",
        "pageno": "2",
        "language": "en",
        "safesearch": "0",
        "time_range": "week",
        "categories": "it,news",
        "engines": "github,mdn",
    }


@pytest.mark.parametrize(
    ("typed", "sent"),
    [("EN", "en"), ("pt_BR", "pt-BR"), (" ", "en"), ("zh-Hans", "zh-CN"), ("All", "all")],
)
async def test_a_language_is_respelled(client, origin, typed, sent):
    await succeed(client, TOOL, query="go", language=typed)
    assert origin.requests[0].query["language"] == sent


async def test_domains_match_whole_labels(client, origin):
    hosts = ["go.dev", "pkg.go.dev", "notgo.dev", "go.dev.evil.example", "tip.go.dev"]
    origin.serve("/search", searxng_reply([f"https://{host}/" for host in hosts]))
    filters = {"include_domains": ["https://www.Go.dev/doc"], "exclude_domains": ["tip.go.dev"]}
    found = await succeed(client, TOOL, query="maps", **filters)
    assert [hit["url"] for hit in found["results"]] == ["https://go.dev/", "https://pkg.go.dev/"]
    assert origin.requests[0].query["q"] == "maps site:go.dev"


async def test_answers_suggestions_and_infoboxes_are_passed_on(client, origin):
    box = {"infobox": "Go", "id": "https://wiki.example/Go", "content": "A language"}
    extras = {"answers": [{"answer": "42"}], "suggestions": ["golang"], "infoboxes": [box]}
    origin.serve("/search", searxng_reply(**extras))
    found = await succeed(client, TOOL, query="go")
    assert (found["answers"], found["suggestions"]) == (["42"], ["golang"])
    assert found["results"][0]["url"] == box["id"]


async def test_no_results_because_engines_failed_is_a_failure(client, origin):
    origin.serve("/search", searxng_reply(unresponsive_engines=[["brave", "CAPTCHA"]] * 2))
    error = await fail(client, TOOL, query="go")
    assert error["code"] == "unavailable"
    assert "(brave: CAPTCHA)" in error["message"]
    origin.serve("/search", searxng_reply())
    assert (await succeed(client, TOOL, query="go"))["results"] == []


async def test_every_part_of_a_result_is_bounded(client, origin):
    huge = "word " * 100_000
    fields = {"title": huge, "content": huge, "engine": huge, "publishedDate": huge}
    many = [f"{number} {huge[:400]}" for number in range(1000)]
    reply = searxng_reply(
        results=[{"url": "https://a.example/" + "x" * 500_000}, {"url": urls(1)[0], **fields}],
        answers=[{"answer": huge}, *many],
        suggestions=[huge, *many],
        unresponsive_engines=[[huge, huge], *([name, "timeout"] for name in many)],
    )
    origin.serve("/search", reply)
    found = await succeed(client, TOOL, query="go", num_results=1)
    (hit,) = found["results"]
    assert hit["url"] == urls(1)[0]
    assert hit["snippet"] == huge[:1499] + "…"
    assert len(json.dumps(found)) < 25_000


async def test_an_endless_reply_is_given_up(client, origin):
    spaces = itertools.repeat(b" " * 100_000, 300)
    origin.serve("/search", Reply(spaces, content_type="application/json"))
    assert (await fail(client, TOOL, query="go"))["code"] == "too_large"


@pytest.mark.parametrize(
    ("content", "snippet"),
    [
        ("\U0001f600 cut \ud83d", "\U0001f600 cut"),
        (["a list"], ""),
        ("&#" + "1" * 5000 + ";", "&#" + "1" * 1497 + "…"),
    ],
    ids=["half an emoji", "not text", "an endless entity"],
)
async def test_one_odd_snippet_does_not_fail_the_search(client, origin, content, snippet):
    results = [{"url": urls(1)[0], "content": content}, {"url": "https://a.example/\ud83d"}]
    origin.serve("/search", searxng_reply(results=results, suggestions=["go \udc00"]))
    found = await succeed(client, TOOL, query="go")
    assert [hit["snippet"] for hit in found["results"]] == [snippet]
    assert found["suggestions"] == ["go"]


async def test_the_same_search_is_sent_once(client, origin):
    origin.serve("/search", delayed(0.1, pages_of(20)))
    await asyncio.gather(*(succeed(client, TOOL, query="go") for _ in range(5)))
    await succeed(client, TOOL, query="go", num_results=3)
    assert len(origin.requests) == 1


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (Reply("<h1>Forbidden</h1>", 403), "unavailable", "search.formats in its settings.yml"),
        (Reply(status=429), "unavailable", "server.limiter"),
        (Reply("<h1>Some other site</h1>"), "unavailable", "SEARXNG_URL"),
        (Reply(status=302, headers={"location": "/elsewhere"}), "unavailable", "HTTP 302"),
        (Reply.json({"error": "Invalid value xx"}, 400), "tool_error", "Invalid value xx"),
        (Reply(status=414), "tool_error", "fewer words"),
    ],
)
async def test_a_bad_reply_is_explained(client, origin, reply, code, words):
    origin.serve("/search", reply)
    error = await fail(client, TOOL, query="go")
    assert error["code"] == code
    assert words in error["message"]
    assert len(origin.requests) == 1


async def test_a_dead_searxng_is_an_error_that_hides_its_password():
    async with open_gateway(SEARXNG_URL=f"http://me:hunter2@127.0.0.1:{free_port()}") as client:
        error = await fail(client, TOOL, query="go")
    assert error["code"] == "unavailable"
    assert "SearXNG" in error["message"]
    assert "hunter2" not in error["message"]


async def test_a_silent_searxng_times_out(origin):
    origin.serve("/search", Hang())
    async with open_gateway(SEARXNG_URL=origin.url, MCP_TIMEOUT=0.2) as client:
        assert (await fail(client, TOOL, query="go"))["code"] == "timeout"
