"""The cache never turns a temporary, withdrawn or forbidden answer into the page."""

import asyncio
import signal
import threading
from contextlib import AsyncExitStack

import pytest
import redis

from refdesk.extractor.fetch.freshness import freshness_of
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Reply, article
from tests.support.processes import eventually, run_redis

TOOL = "web_fetch"
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}
NOON, ONE = "Thu, 01 Jan 2026 12:00:00 GMT", "Thu, 01 Jan 2026 13:00:00 GMT"


@pytest.fixture(scope="module")
def shared():
    with run_redis() as server:
        yield server


@pytest.fixture(scope="module", params=["memory", "redis"])
async def gateways(request, shared):
    """Two gateways that share Redis, or one with its own memory, twice."""
    async with AsyncExitStack() as stack:
        if request.param == "memory":
            yield [await stack.enter_async_context(open_gateway(**LOOPBACK))] * 2
        else:
            yield [
                await stack.enter_async_context(
                    open_gateway(mode, **LOOPBACK, REDIS_URL=shared.url)
                )
                for mode in ("local", "remote")
            ]


@pytest.fixture
def client(gateways):
    return gateways[1]


@pytest.fixture
def serve(origin, request):
    """Each test has its own path, since the cache outlives it and ports are reused."""
    path = f"/{abs(hash(request.node.name))}"
    return lambda reply: origin.serve(path, reply)


async def title(client, url, **arguments):
    return (await succeed(client, TOOL, url=url, **arguments))["metadata"]["title"]


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (200, {}, None),
        (200, {"cache-control": "public, max-age=600", "age": "100"}, 500),
        (200, {"cache-control": 'Max-Age = "60", s-maxage=9000'}, 60),
        (200, {"cache-control": "max-age=soon"}, 0),
        (200, {"cache-control": 'no-cache="set-cookie, no-store"'}, None),
        (200, {"cache-control": "max-age=60", "expires": "0", "pragma": "no-cache"}, 60),
        (200, {"expires": ONE, "date": NOON}, 3600),
        (200, {"expires": "-1"}, 0),
        (200, {"pragma": "no-cache"}, 0),
        (301, {}, None),
        (302, {}, 0),
        (307, {"cache-control": "max-age=60"}, 60),
    ],
)
def test_a_response_is_good_for_as_long_as_it_says(status, headers, seconds):
    assert freshness_of(status, headers).max_age_seconds == seconds


@pytest.mark.parametrize("rule", ["no-cache", "public, max-age=0, must-revalidate"])
async def test_a_page_that_asks_to_be_revalidated_is(client, origin, serve, rule):
    def edition(name):
        headers = {"cache-control": rule, "etag": name}
        changed = Reply(article(name), headers=headers)
        return lambda r: Reply(status=304) if r.headers["if-none-match"] == name else changed

    url = serve(edition("Old"))
    first = await succeed(client, TOOL, url=url)
    assert await succeed(client, TOOL, url=url) == first | {"cached": True}
    serve(edition("New"))
    assert await title(client, url, query="dig") == "New"
    assert [request.headers["if-none-match"] for request in origin.requests] == [None, "Old", "Old"]


@pytest.mark.parametrize(
    ("status", "rule"), [(200, "no-cache"), (200, "max-age=0"), (200, "no-store"), (202, None)]
)
async def test_only_a_continuation_gets_the_copy_that_was_cut(gateways, serve, status, rule):
    one, other = gateways
    url = serve(Reply(article("Old"), status, headers={"cache-control": rule}))
    (first,) = (await succeed(one, TOOL, urls=[url], max_content_chars=200))["results"]
    serve(article("New"))
    onward = {"offset": first["next_offset"], "revision": first["revision"]}
    assert await title(other, url, **onward) == "Old"
    assert await title(other, url) == "New"


async def test_a_page_that_is_not_ready_says_so(client, serve):
    url = serve(Reply(article("Building"), 202))
    assert "202" in (await succeed(client, TOOL, url=url))["warnings"][0]
    serve(article("Built"))
    assert await title(client, url) == "Built"


@pytest.mark.parametrize(
    ("status", "rule", "expected"),
    [
        (302, "no-store", "Back"),
        (302, None, "Back"),
        (301, "no-store", "Back"),
        (301, None, "Away"),
    ],
)
async def test_a_page_lasts_no_longer_than_its_redirect(
    client, origin, serve, status, rule, expected
):
    away = origin.serve("/away", article("Away"))
    url = serve(Reply(status=status, headers={"location": away, "cache-control": rule}))
    assert await title(client, url) == "Away"
    serve(article("Back"))
    assert await title(client, url) == expected


@pytest.mark.parametrize("status", [404, 410, 403])
async def test_a_withdrawn_page_is_gone_in_every_style(gateways, serve, status):
    one, other = gateways
    url = serve(article())
    for links in (True, False):
        await succeed(one, TOOL, url=url, preserve_links=links)
    serve(Reply(status=status))
    await fail(other, TOOL, url=url, fresh=True)
    for links in (True, False):
        await fail(one, TOOL, url=url, preserve_links=links)


async def test_the_sections_of_one_page_share_a_fresh_fetch(origin):
    url = origin.serve("/", article())
    async with open_gateway(**LOOPBACK) as client:
        await succeed(client, TOOL, urls=[f"{url}#{name}" for name in "abc"], fresh=True)
    assert len(origin.requests) == 1


async def test_a_passing_fault_keeps_the_copy(client, serve):
    url = serve(article())
    await succeed(client, TOOL, url=url)
    serve(Reply(status=502))
    await fail(client, TOOL, url=url, fresh=True)
    assert (await succeed(client, TOOL, url=url))["cached"]


@pytest.mark.parametrize("older", [{}, {"fresh": True}, {"preserve_links": False}])
async def test_a_slow_older_fetch_does_not_replace_a_fresh_one(gateways, origin, serve, older):
    one, other = gateways
    release = threading.Event()
    url = serve(lambda _: release.wait(10) and article("Old"))
    slow = asyncio.create_task(title(one, url, **older))
    await eventually(lambda: origin.requests)
    serve(article("New"))
    assert await title(other, url, fresh=True) == "New"
    assert await title(one, url) == "New"
    release.set()
    assert await slow == "Old"
    assert await title(one, url, **older | {"fresh": False}) == "New"


async def test_a_private_page_is_not_served_by_a_gateway_that_may_not_reach_it(
    connect, shared, serve
):
    url = serve(article())
    async with (
        connect(**LOOPBACK, REDIS_URL=shared.url) as inside,
        connect(**LOOPBACK, REDIS_URL=shared.url) as twin,
        connect(REDIS_URL=shared.url) as outside,
    ):
        await succeed(inside, TOOL, url=url)
        for arguments in ({}, {"offset": 10}, {"fresh": True}):
            assert (await fail(outside, TOOL, url=url, **arguments))["code"] == "address_refused"
        assert (await succeed(twin, TOOL, url=url))["cached"]


async def test_a_page_withdrawn_while_redis_is_frozen_does_not_come_back(origin):
    url = origin.serve("/", article())
    with run_redis() as server, redis.Redis.from_url(server.url) as store:
        async with open_gateway(**LOOPBACK, REDIS_URL=server.url) as client:
            await succeed(client, TOOL, url=url)
            (key,) = store.keys()
            server.process.send_signal(signal.SIGSTOP)
            origin.serve("/", Reply(status=404))
            await fail(client, TOOL, url=url, fresh=True)
            server.process.send_signal(signal.SIGCONT)
            await eventually(lambda: not store.exists(key), 15)
