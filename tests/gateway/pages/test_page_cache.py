import asyncio

import pytest
import redis

from refdesk.common.health import Health
from refdesk.gateway.pages.cache import MemoryCache
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Reply, article, delayed
from tests.support.processes import eventually, run_redis

LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}


@pytest.fixture(params=["memory", "redis"])
def settings(request):
    if request.param == "memory":
        yield LOOPBACK
    else:
        with run_redis() as server:
            yield LOOPBACK | {"REDIS_URL": server.url}


async def test_a_page_is_fetched_once_until_fresh_is_asked_for(settings, origin):
    url = origin.serve("/", article("Old"))
    async with open_gateway(**settings) as client:
        first = await succeed(client, "web_fetch", url=url)
        origin.serve("/", article("New"))
        assert await succeed(client, "web_fetch", url=url) == first | {"cached": True}
        fresh = await succeed(client, "web_fetch", url=url, fresh=True)
        assert await succeed(client, "web_fetch", url=url) == fresh | {"cached": True}
    assert "New dig" in fresh["text"]
    assert len(origin.requests) == 2


async def test_a_failure_is_not_cached(settings, origin):
    async with open_gateway(**settings) as client:
        await fail(client, "web_fetch", url=origin.url)
        await succeed(client, "web_fetch", url=origin.serve("/", article()))


async def test_no_store_is_honoured_unless_the_page_was_cut(settings, origin):
    url = origin.serve("/", Reply(article(), headers={"cache-control": "private, No-Store"}))
    async with open_gateway(**settings) as client:
        whole = await succeed(client, "web_fetch", url=url)
        first = await succeed(client, "web_fetch", url=url, max_content_chars=200)
        rest = await succeed(client, "web_fetch", url=url, offset=first["next_offset"])
    assert (first["cached"], rest["cached"]) == (False, True)
    assert first["text"] + rest["text"] == whole["text"]


@pytest.mark.parametrize(
    ("validator", "condition", "value"),
    [
        ("etag", "if-none-match", '"v1"'),
        ("last-modified", "if-modified-since", "Thu, 01 Jan 2026 00:00:00 GMT"),
    ],
)
async def test_an_expired_page_is_revalidated(connect, origin, validator, condition, value):
    def answer(request):
        unchanged = request.headers[condition] == value
        return Reply(status=304) if unchanged else Reply(article(), headers={validator: value})

    url = origin.serve("/", answer)
    async with connect(**LOOPBACK, CACHE_TTL_SECONDS=1) as client:
        first = await succeed(client, "web_fetch", url=url)
        await asyncio.sleep(1.05)
        assert await succeed(client, "web_fetch", url=url) == first | {"cached": True}
    assert [request.headers[condition] for request in origin.requests] == [None, value]


async def test_a_ttl_of_zero_turns_the_cache_off(origin):
    url = origin.serve("/", article())
    async with open_gateway(**LOOPBACK, CACHE_TTL_SECONDS=0) as client:
        await succeed(client, "web_fetch", url=url)
        assert not (await succeed(client, "web_fetch", url=url))["cached"]


async def test_identical_requests_in_flight_are_fetched_once(settings, origin):
    url = origin.serve("/", delayed(0.2, article()))
    async with open_gateway(**settings) as client:
        await asyncio.gather(*(succeed(client, "web_fetch", url=url) for _ in range(10)))
    assert len(origin.requests) == 1


async def test_a_shared_fetch_goes_on_until_its_last_caller_leaves(origin):
    hang = Hang()
    url = origin.serve("/", hang)
    async with open_gateway(**LOOPBACK) as client:
        calls = [asyncio.create_task(succeed(client, "web_fetch", url=url)) for _ in range(2)]
        await eventually(hang.arrived.is_set)
        calls[0].cancel()
        await succeed(client, "web_fetch", url=origin.serve("/other", article()))
        assert not hang.abandoned.is_set()
        calls[1].cancel()
        await eventually(hang.abandoned.is_set, 10)


async def test_gateways_share_redis_and_an_unreadable_entry_is_a_miss(origin):
    url = origin.serve("/", article())
    with run_redis() as server, redis.Redis.from_url(server.url) as store:
        settings = LOOPBACK | {"REDIS_URL": server.url}
        async with open_gateway(**settings) as one, open_gateway(**settings) as other:
            await succeed(one, "web_fetch", url=url)
            assert (await succeed(other, "web_fetch", url=url))["cached"]
            (key,) = store.keys()
            assert store.ttl(key) > 0
            store.set(key, b"\xff{")
            assert not (await succeed(other, "web_fetch", url=url))["cached"]
            assert (await succeed(one, "web_fetch", url=url))["cached"]


async def test_the_memory_cache_drops_its_oldest_entries_when_full():
    cache = MemoryCache(limit_bytes=10_000)
    value = Health(status="ok", detail="x" * 1000)
    for key in "abcde":
        await cache.put(key, value, 60)
    await cache.put("huge", Health(status="ok", detail="x" * 10_000), 60)
    assert [key for key in [*"abcde", "huge"] if await cache.get(key, Health)] == ["c", "d", "e"]
