"""One site neither starves the others nor is hammered."""

import asyncio
import threading
import time
from email.utils import formatdate

import pytest

from tests.support.byparr import Byparr, solved
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Origin, Reply, article
from tests.support.processes import eventually

TOOL = "web_fetch"
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}


@pytest.fixture
def other():
    with Origin() as server:
        server.serve("*", article())
        yield server


def numbered(site, count):
    return [f"{site.url}/{number}" for number in range(count)]


def start_fetching(client, urls, **arguments):
    calls = (client.call_tool(TOOL, {"url": url, **arguments}) for url in urls)
    return asyncio.gather(*calls, return_exceptions=True)


@pytest.mark.parametrize("by_redirect", [False, True])
async def test_a_site_that_hangs_holds_only_its_share(connect, origin, other, by_redirect):
    origin.serve("*", Hang())
    with Origin() as short:
        short.serve("*", lambda r: Reply(status=301, headers={"location": origin.url + r.path}))
        async with connect(**LOOPBACK) as client:
            urls = numbered(short if by_redirect else origin, 30)
            stuck = start_fetching(client, urls, timeout_seconds=120)
            await eventually(lambda: len(origin.requests) >= 8)
            await eventually(lambda: len(short.requests) == 30 * by_redirect)
            await succeed(client, TOOL, url=other.url, timeout_seconds=20)
            assert len(origin.requests) == 8
            stuck.cancel()
            await asyncio.wait([stuck])
            assert isinstance(stuck.exception(), asyncio.CancelledError)


@pytest.mark.parametrize("setting", ["MAX_REQUESTS_PER_HOST", "MAX_CONCURRENT_REQUESTS"])
async def test_a_timeout_in_our_own_queue_says_so(connect, origin, setting):
    origin.serve("*", hang := Hang())
    async with connect(**LOOPBACK, **{setting: 1}) as client:
        first = asyncio.create_task(fail(client, TOOL, url=origin.url, timeout_seconds=120))
        await eventually(hang.arrived.is_set)
        error = await fail(client, TOOL, url=f"{origin.url}/queued", timeout_seconds=1)
        first.cancel()
    assert error["code"] == "timeout"
    assert "refdesk's queue" in error["message"]
    assert setting in error["message"]


async def test_a_slow_site_is_not_blamed_on_our_queue(client, origin):
    error = await fail(client, TOOL, url=origin.serve("/", Hang()), timeout_seconds=1)
    assert "queue" not in error["message"]


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
async def test_a_site_that_asks_for_a_pause_gets_it(connect, origin, other, status, as_date):
    wait = formatdate(time.time() + 120, usegmt=True) if as_date else "120"
    origin.serve("*", Reply(status=status, headers={"retry-after": wait}))
    async with connect(**LOOPBACK) as client:
        await fail(client, TOOL, url=origin.url)
        for _ in range(3):
            batch = await succeed(client, TOOL, urls=numbered(origin, 25), fresh=True)
            for error in (result["error"] for result in batch["results"]):
                seconds = error["details"]["retry_after_seconds"]
                assert (error["code"], error["details"]["status"]) == ("http_error", status)
                assert 60 < seconds <= 121
                assert f"wait {seconds} seconds" in error["message"]
        await succeed(client, TOOL, url=other.url)
    assert len(origin.requests) == 1


async def test_a_pause_reaches_the_pages_in_the_queue_and_then_ends(origin):
    origin.serve("*", Reply(status=429, headers={"retry-after": "2"}))
    async with open_gateway(**LOOPBACK, MAX_REQUESTS_PER_HOST=2) as client:
        await succeed(client, TOOL, urls=numbered(origin, 25))
        assert len(origin.requests) <= 2
        await asyncio.sleep(2)
        await succeed(client, TOOL, url=origin.serve("/", article()))


async def test_sites_take_turns_at_the_browser(origin, other):
    turns, urls = threading.Semaphore(0), []
    shell = '<div id="root"></div><script src="app.js"></script>'
    for site in (origin, other):
        site.serve("*", shell)

    def render(url, _):
        if url.startswith((origin.url, other.url)):
            urls.append(url)
            turns.acquire(timeout=60)
        return solved(url, article())

    with Byparr() as byparr:
        byparr.render = render
        settings = {"BYPARR_URL": byparr.url, "MAX_BROWSER_REQUESTS": 1, "REFDESK_WORKERS": 1}
        async with open_gateway(**LOOPBACK, **settings) as client:
            calls = [start_fetching(client, numbered(origin, 6))]
            await eventually(lambda: urls and len(origin.requests) == 6)
            calls.append(start_fetching(client, [other.url]))
            await eventually(lambda: other.requests)
            # With one worker, this page is converted after the shells are.
            await succeed(client, TOOL, url=other.serve("/plain", article()))
            turns.release(7)
            await asyncio.gather(*calls)
    assert urls.index(other.url + "/") <= 2
