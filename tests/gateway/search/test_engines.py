"""Which engines a search reaches and what the caller is told, against a stand-in for SearXNG."""

import re

import pytest

from refdesk.gateway.pages.cache import MemoryCache
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Reply
from tests.support.searx import StandInSearxng, searxng_reply

TOOL = "searxng_web_search"
RESTING = "Suspended: too many requests"


@pytest.fixture
def searxng(origin):
    return StandInSearxng(origin)


@pytest.fixture
async def client(origin, searxng):
    async with open_gateway(SEARXNG_URL=origin.url) as client:
        yield client


async def test_results_without_a_resting_engine_are_cached_briefly(client, searxng, monkeypatch):
    lifetimes, put = [], MemoryCache.put

    def note_lifetime(cache, key, value, ttl_seconds):
        lifetimes.append(ttl_seconds)
        return put(cache, key, value, ttl_seconds)

    monkeypatch.setattr(MemoryCache, "put", note_lifetime)
    await succeed(client, TOOL, query="whole")
    searxng.fail(RESTING, "brave")
    for _ in range(2):
        found = await succeed(client, TOOL, query="partial")
        assert found["warnings"] == [f"Engine failed: brave: {RESTING}"]
    assert searxng.asked.count(("duckduckgo", "partial")) == 1
    assert lifetimes == [900, 60]


@pytest.mark.parametrize("sends_timing", [True, False])
async def test_an_empty_search_fails_only_when_no_engine_answered(client, searxng, sends_timing):
    searxng.sends_timing = sends_timing
    searxng.engines["duckduckgo"].results = 0
    searxng.fail(RESTING, "brave")
    found = await succeed(client, TOOL, query="go")
    assert found["results"] == []
    assert f"brave: {RESTING}" in found["warnings"][0]
    assert found["warnings"][1].startswith("Only duckduckgo")

    searxng.fail(RESTING, "duckduckgo", "wikipedia")
    error = await fail(client, TOOL, query="go")
    assert (error["code"], len(error["details"]["engines"])) == ("unavailable", 3)


async def test_engines_that_rest_unreported_are_not_an_empty_search(client, searxng):
    for engine in searxng.engines.values():
        engine.enabled = False
    assert "No search engine answered" in (await fail(client, TOOL, query="go"))["message"]


@pytest.mark.parametrize(
    "query",
    [
        *("random string", "random  uuid", "min 1 2", "max inf", "avg 1 2", "sum 1 2", "prod 2 3"),
        *("range 1 10", "md5 collision", "sha256 in go", "ip route add", "user-agent header"),
        *("time", "tor-check", "3 d array in h"),
    ],
)
async def test_a_keyword_is_searched_for_and_not_answered(client, searxng, query):
    found = await succeed(client, TOOL, query=query, categories="no-such-category")
    assert found["results"]
    assert "answers" not in found
    assert searxng.asked[0][1].lower().split() == query.split()


async def test_a_plain_conversion_keeps_its_answer(client):
    found = await succeed(client, TOOL, query="3 d to h")
    assert (found["answers"], len(found["results"])) == (["72 h"], 10)


async def test_an_unknown_answerer_is_named_as_the_cause(client, origin):
    reply = searxng_reply(answers=[{"answer": "4", "engine": "answerer: dice"}])
    origin.serve("/search", reply)
    assert "asked no engine" in (await succeed(client, TOOL, query="dice go"))["warnings"][0]


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"categories": "code"}, "no category code. Its categories: general, it, news, q&a."),
        ({"categories": "code"}, "used its default engines"),
        ({"categories": "it,code"}, "no category code"),
        ({"engines": "github,stackoverflw"}, "no engine stackoverflw. Did you mean stackoverflow?"),
        ({"engines": "brave,gh"}, "Did you mean github?"),
        ({"engines": "pypi"}, "no engine pypi. Its enabled engines: brave, duckduckgo, github"),
        ({"categories": "it", "time_range": "week"}, "by time: github, stackoverflow."),
        ({"engines": "github,brave", "time_range": "day"}, "by time: github."),
        ({"engines": "github,brave", "page": 2}, "did not ask github"),
    ],
)
async def test_what_searxng_ignores_is_told_beside_the_results(client, filters, words):
    found = await succeed(client, TOOL, query="go", **filters)
    assert found["results"]
    assert words in " ".join(found["warnings"])


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"engines": "github", "time_range": "day"}, "by time: github."),
        ({"categories": "news"}, "no enabled engine"),
    ],
)
async def test_a_search_that_no_engine_can_run_says_why(client, filters, words):
    found = await succeed(client, TOOL, query="go", **filters)
    (warning,) = found["warnings"]
    assert words in warning


async def test_good_names_draw_no_warning_and_config_is_read_once(client, origin):
    for filters in ({"engines": "GitHub, bing news", "num_results": 30}, {"categories": "q&a"}):
        assert "warnings" not in await succeed(client, TOOL, query="go", **filters)
    assert len(origin.requests_for("/config")) == 1


@pytest.mark.parametrize("config", [Reply(status=404), Reply.json({"engines": 3}), Hang()])
async def test_search_does_without_config(client, origin, config):
    origin.serve("/config", config)
    for query in ("go", "rust"):
        found = await succeed(client, TOOL, query=query, engines="brave,nope", time_range="day")
        assert found["results"]
        assert "did not ask nope" in found["warnings"][0]
        assert "cannot filter by time" in found["warnings"][1]
    assert len(origin.requests_for("/config")) == 1


def test_our_settings_remove_pypi_and_sort_questions_by_relevance(pytestconfig):
    settings = (pytestconfig.rootpath / "searxng/settings.yml").read_text()
    assert re.search(r"^ +remove: \[.*\bpypi\b", settings, re.MULTILINE)
    assert re.search(r"name: stackoverflow,.* api_sort: relevance", settings)
