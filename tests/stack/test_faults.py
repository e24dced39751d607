"""Parts of the stack fail while it is under load."""

import asyncio
import uuid
from asyncio import to_thread

import pytest

from tests.stack.compose import SITE, ask, connect, docker
from tests.stack.load import fetch_and_check, load
from tests.support.gateway import fail, succeed
from tests.support.processes import eventually

SIGNAL_WORKERS = """
import os, pathlib, sys
for path in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
    if path.read_bytes().endswith(b"extractor.pool.worker\\0"):
        os.kill(int(path.parent.name), int(sys.argv[1]))
        print(path.parent.name)
        break
"""


@pytest.fixture(autouse=True)
def _mend(stack):
    yield
    stack.up()


@pytest.mark.parametrize("ending", ["kill", "stop"])
async def test_an_extractor_that_dies_or_drains_fails_no_call(stack, client, ending):
    async with load(client):
        await to_thread(docker, ending, (await to_thread(stack.containers, "extractor"))[0])
        await eventually(lambda: stack.health()["extractor"]["replicas"] == 2)


async def test_a_new_extractor_gets_work_within_ten_seconds(stack, client):
    before = set(stack.containers("extractor"))
    async with load(client):
        await to_thread(stack.up, extractors=4, wait=False)
        (added,) = set(await to_thread(stack.containers, "extractor")) - before
        await eventually(lambda: _is_working(added), 10)


def _is_working(container):
    try:
        return ask(container, 8001, "/status")["running"]
    except AssertionError:
        return False


@pytest.mark.parametrize(("fault", "cure"), [("kill", "start"), ("pause", "unpause")])
async def test_losing_redis_fails_no_call_and_caching_resumes(stack, client, fault, cure):
    (redis,) = stack.containers("redis")
    async with load(client):
        await to_thread(docker, fault, redis)
        try:
            await eventually(lambda: stack.health()["redis"]["status"] == "down")
            async with load(client):
                pass
        finally:
            await to_thread(docker, cure, redis)
        name = uuid.uuid4().hex
        async with asyncio.timeout(20):
            while not (await fetch_and_check(client, name, delay=0.1))["cached"]:
                pass
    # Docker calls a paused container unhealthy until its next check, which would fail the mending.
    await eventually(lambda: stack.inspect("redis")["State"]["Health"]["Status"] == "healthy")


@pytest.mark.parametrize(("signal", "code"), [("11", "unsupported_content"), ("19", "timeout")])
async def test_a_worker_that_crashes_or_hangs_costs_one_page_at_most(stack, client, signal, code):
    async def batch():
        urls = [f"{SITE}/page/{uuid.uuid4().hex}?paragraphs=3000" for _ in range(25)]
        results = await succeed(client, "web_fetch", urls=urls, timeout_seconds=15)
        for url, result in zip(urls, results["results"], strict=True):
            if result["success"]:
                assert result["metadata"]["title"] in url
            else:
                failures.append(result["error"]["code"])

    failures = []
    extractor = stack.containers("extractor")[0]
    await batch()
    signalling = to_thread(docker, "exec", extractor, "python", "-Sc", SIGNAL_WORKERS, signal)
    victim, _ = await asyncio.gather(signalling, batch())
    await batch()
    assert victim.strip().isdecimal()
    # A worker that dies between two pages costs none.
    assert failures in ([], [code])


@pytest.mark.parametrize(
    ("service", "name"),
    [("searxng", "SearXNG"), ("byparr", "Byparr"), ("godoc", "godoc"), ("pydoc", "pydoc")],
)
async def test_a_service_that_is_down_fails_only_what_needs_it(stack, client, service, name):
    calls = {
        "searxng": ("searxng_web_search", {"query": uuid.uuid4().hex}),
        "byparr": ("web_fetch", {"url": f"{SITE}/shell", "fresh": True}),
        "godoc": ("godoc", {"package_path": "bufio"}),
        "pydoc": ("pydoc", {"package_path": "json", "symbol_name": "dumps"}),
    }
    async with load(client):
        await to_thread(stack.compose, "kill", service)
        tool, arguments = calls.pop(service)
        error = await fail(client, tool, **arguments)
        for tool, arguments in calls.values():
            await succeed(client, tool, **arguments)
        health = await to_thread(stack.health)
    assert error["code"] == "unavailable"
    assert name in error["message"]
    assert [name for name, one in health.items() if one["status"] != "ok"] == [service]


async def test_a_browser_without_its_proxy_is_down_until_the_proxy_is_back(stack, client):
    await to_thread(stack.compose, "kill", "proxy")
    error = await fail(client, "web_fetch", url=f"{SITE}/shell", fresh=True, timeout_seconds=100)
    assert error["code"] == "unavailable"
    assert "cannot reach its proxy" in error["message"]
    assert stack.health()["byparr"]["status"] == "down"
    await to_thread(stack.compose, "start", "proxy")
    await eventually(lambda: stack.health()["byparr"]["status"] == "ok", 90)


async def test_a_client_that_disconnects_stops_its_work(stack, client):
    async def call_and_wait():
        async with connect(stack.url) as leaver:
            await succeed(leaver, "web_fetch", url=f"{SITE}/hang")

    async with load(client):
        calling = asyncio.create_task(call_and_wait())
        await eventually(lambda: stack.requests_seen("site", "/hang"))
        calling.cancel()
        await asyncio.wait([calling])
        await eventually(lambda: stack.requests_seen("site", "/abandoned"), 10)
