"""What `/readyz` says of SearXNG, against a stand-in for it."""

import time

import pytest

from tests.support.gateway import fail, succeed
from tests.support.origin import Hang, Reply
from tests.support.search_health import open_watched_gateway
from tests.support.searx import StandInSearxng

TOOL = "searxng_web_search"
DEFAULT_ENGINES = ("brave", "duckduckgo", "wikipedia")


@pytest.fixture
def searxng(origin):
    return StandInSearxng(origin)


@pytest.fixture
async def gateway(origin, searxng):
    async with open_watched_gateway(SEARXNG_URL=origin.url) as gateway:
        yield gateway


def skip_ahead(monkeypatch, module, seconds):
    name = f"refdesk.gateway.search.{module}.monotonic"
    monkeypatch.setattr(name, lambda: time.monotonic() + seconds)


async def test_json_switched_off_is_down_before_any_search(gateway, searxng):
    _, health = gateway
    searxng.formats = ["html"]
    report = await health()
    assert report.status == "down"
    assert "add json to search.formats" in report.detail
    searxng.formats = ["html", "json"]
    assert (await health()).status == "ok"
    assert searxng.asked == []


async def test_another_site_is_down_before_any_search(gateway, origin):
    _, health = gateway
    origin.serve("/search", "<h1>Sign in</h1>")
    assert "SEARXNG_URL" in (await health()).detail


async def test_polls_share_a_probe_until_a_search_fails(gateway, origin, searxng):
    client, health = gateway
    assert {(await health()).status for _ in range(10)} == {"ok"}
    assert len(origin.requests_for("/search")) == 1
    searxng.formats = ["html"]
    await fail(client, TOOL, query="go")
    assert (await health()).status == "down"


async def test_a_limiter_is_reported_and_its_allowance_is_kept(gateway, searxng, monkeypatch):
    client, health = gateway
    searxng.allowance = 1
    report = await health()
    assert (report.status, searxng.allowance) == ("ok", 1)
    assert "server.limiter" in report.detail

    await succeed(client, TOOL, query="go")
    await fail(client, TOOL, query="rust")
    report = await health()
    assert report.status == "down"
    assert "server.limiter" in report.detail

    searxng.allowance = None
    skip_ahead(monkeypatch, "searxng.health", 61)
    assert (await health()).status == "ok"


@pytest.mark.parametrize("reply", [Reply(status=429), Reply("<h1>Are you a robot?</h1>")])
async def test_a_fault_that_only_searches_meet_lasts_until_one_works(
    gateway, origin, searxng, reply
):
    client, health = gateway
    origin.serve("/search", lambda r: reply if "q" in r.query else searxng.search(r))
    error = await fail(client, TOOL, query="go")
    report = await health()
    assert report.status == "down"
    assert error["message"] in report.detail
    origin.serve("/search", searxng.search)
    await succeed(client, TOOL, query="go", engines="github")
    assert (await health()).status == "ok"


@pytest.mark.parametrize("mended_by", ["a search", "a restart", "time"])
async def test_no_default_engine_answering_is_down(
    gateway, origin, searxng, monkeypatch, mended_by
):
    client, health = gateway
    searxng.fail("Suspended: CAPTCHA", *DEFAULT_ENGINES)
    await fail(client, TOOL, query="go")
    await succeed(client, TOOL, query="go", engines="github")
    report = await health()
    assert report.status == "down"
    assert "brave: Suspended: CAPTCHA" in report.detail

    searxng.fail(None, "brave")
    if mended_by == "a search":
        await succeed(client, TOOL, query="go")
    elif mended_by == "a restart":
        origin.serve("/healthz", Reply(status=502))
        assert (await health()).status == "down"
        origin.serve("/healthz", "OK")
    else:
        skip_ahead(monkeypatch, "failures", 301)
    assert (await health()).status == "ok"


async def test_a_callers_choices_never_make_it_down(gateway, origin, searxng):
    client, health = gateway
    searxng.fail("unexpected crash", *searxng.engines)
    choices = [{"engines": "github"}, {"categories": "it"}, {"language": "xx"}, {"page": 99}]
    for number, choice in enumerate(choices):
        await fail(client, TOOL, query=f"go {number}", **choice)
    refusal = Reply.json({"error": "Invalid value"}, 400)
    origin.serve("/search", refusal)
    for number in range(4):
        await fail(client, TOOL, query=f"go {number}")
    assert (await health()).status == "ok"


@pytest.mark.parametrize("reply", [lambda _: Reply(status=500), Hang()], ids=["crash", "timeout"])
async def test_a_fault_that_a_query_may_cause_takes_three_queries(origin, searxng, reply):
    origin.serve("/search", lambda r: reply(r) if "q" in r.query else searxng.search(r))
    async with open_watched_gateway(SEARXNG_URL=origin.url, MCP_TIMEOUT="0.2") as (client, health):
        for query in ("one", "one", "two"):
            await fail(client, TOOL, query=query)
        assert (await health()).status == "ok"
        await fail(client, TOOL, query="three")
        assert (await health()).status == "down"
