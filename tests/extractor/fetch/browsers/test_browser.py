"""When the browser is used, and what is made of its answers."""

import asyncio
import threading
import time

import pytest

from tests.support.byparr import Byparr, in_chromium, solved
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Origin, Reply, article, delayed
from tests.support.processes import eventually, free_port, require

TOOL = "web_fetch"
CHALLENGE = "<title>Just a moment...</title><p>Checking that you are a person.</p>"
SHELL = '<title>App</title><div id="root"></div><script src="/app.js"></script>'
OBSTACLES = {
    "challenge": Reply(CHALLENGE),
    "challenge with 403": Reply(CHALLENGE, 403),
    "challenge script": Reply("<p>One moment</p><script>_cf_chl_opt = {}</script>", 503),
    "challenge header": Reply(status=403, headers={"cf-mitigated": "challenge"}),
    "shell": Reply(SHELL),
    "shell with a plea": Reply("<noscript>Enable JavaScript.</noscript><script src=a></script>"),
}


@pytest.fixture
def byparr():
    with Byparr() as server:
        server.render = lambda url, _: solved(url, article("Rendered"))
        yield server


@pytest.fixture
def settings(origin, byparr):
    return {"REFDESK_PRIVATE_HOSTS": origin.host, "BYPARR_URL": byparr.url}


async def outcomes(client, urls, **arguments):
    results = (await succeed(client, TOOL, urls=urls, **arguments))["results"]
    return [result.get("via") or result["error"]["code"] for result in results]


def serve_all(origin, replies):
    return [origin.serve(f"/{number}", reply) for number, reply in enumerate(replies)]


async def test_obstacles_go_to_the_browser(connect, settings, origin):
    async with connect(**settings) as client:
        urls = serve_all(origin, OBSTACLES.values())
        assert await outcomes(client, urls) == ["browser"] * len(urls)
        assert "Rendered dig" in (await succeed(client, TOOL, url=urls[0]))["text"]
        assert await outcomes(client, urls, render="never") == ["blocked"] * len(urls)


async def test_without_a_browser_obstacles_are_blocked(client, origin):
    urls = serve_all(origin, OBSTACLES.values())
    assert await outcomes(client, urls) == ["blocked"] * len(urls)
    assert "BYPARR_URL" in (await fail(client, TOOL, url=urls[0], render="always"))["message"]


async def test_other_pages_never_see_the_browser(settings, origin, byparr):
    replies = [
        article('Why "Just a moment..." appears', paragraphs=1),
        article().replace("</main>", "<pre>window._cf_chl_opt</pre></main>"),
        article().replace("</main>", '</main><div id="root"></div><script src=a></script>'),
        "<p>Back at noon.</p><script>count()</script>",
        Reply(SHELL, 404),
        Reply(SHELL, 403),
        Reply(CHALLENGE, 429),
    ]
    async with open_gateway(**settings) as client:
        found = await outcomes(client, serve_all(origin, replies))
    assert found == ["direct"] * 4 + ["not_found", "http_error", "http_error"]
    assert byparr.urls == []


async def test_render_always_replaces_a_cached_direct_copy(settings, origin):
    url = origin.serve("/", article())
    async with open_gateway(**settings) as client:
        routes = [await outcomes(client, [url], render=mode) for mode in ("auto", "always", "auto")]
    assert routes == [["direct"], ["browser"], ["browser"]]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (lambda url, _: solved(url, CHALLENGE), "blocked"),
        (lambda url, _: solved(url, SHELL), "blocked"),
        (lambda url, _: solved(url, article(), status=404), "not_found"),
        (lambda url, _: solved(url, "a" * 11_000_000), "too_large"),
        (lambda url, _: solved("file:///etc/passwd", article()), "address_refused"),
        (lambda *_: Reply.json({"detail": "Timed out"}, 408), "timeout"),
        (lambda *_: Reply("Internal Server Error", 500), "unreachable"),
        (lambda *_: Reply("<p>Some other server</p>"), "unavailable"),
    ],
)
async def test_a_browser_that_gets_no_page_is_reported(settings, origin, byparr, answer, code):
    byparr.render = answer
    async with open_gateway(**settings) as client:
        assert await outcomes(client, [origin.serve("/", CHALLENGE)]) == [code]


async def test_both_ends_of_the_browsers_journey_are_judged(settings, origin, byparr):
    with Origin() as forbidden:
        byparr.render = lambda *_: solved(forbidden.url, article("Secret"))
        async with open_gateway(**settings) as client:
            found = await outcomes(client, [forbidden.url, origin.url], render="always")
    assert found == ["address_refused"] * 2
    assert byparr.urls == [origin.url + "/"]


async def test_a_dead_byparr_costs_only_the_pages_that_need_it(connect, settings, origin):
    settings["BYPARR_URL"] = f"http://127.0.0.1:{free_port()}"
    async with connect(**settings) as client:
        urls = serve_all(origin, [article(), SHELL])
        assert await outcomes(client, urls) == ["direct", "unavailable"]
        assert "Byparr" in (await fail(client, TOOL, url=urls[1]))["message"]


async def test_browser_pages_queue_apart_from_direct_ones(settings, origin, byparr):
    release = threading.Event()
    byparr.render = lambda url, _: release.wait(30) and solved(url, article())
    limits = {"MAX_BROWSER_REQUESTS": 2, "MAX_CONCURRENT_REQUESTS": 1}
    async with open_gateway(**settings, **limits) as client:
        batch = asyncio.create_task(outcomes(client, serve_all(origin, [SHELL] * 5)))
        await eventually(lambda: len(origin.requests) == 5 and len(byparr.urls) >= 2)
        await succeed(client, TOOL, url=origin.serve("/plain", article()))
        assert len(byparr.urls) == 2
        release.set()
        assert await batch == ["browser"] * 5


async def test_the_browser_has_its_own_deadline(connect, settings, origin, byparr):
    byparr.render = lambda url, _: time.sleep(1.3) or solved(url, article())
    slow = origin.serve("/slow", delayed(1.3, article()))
    async with connect(**settings, MCP_TIMEOUT=1) as client:
        assert await outcomes(client, [slow]) == ["timeout"]
        assert await outcomes(client, [slow], render="always", timeout_seconds=1) == ["timeout"]
        assert await outcomes(client, [slow], render="always") == ["browser"]


async def test_chromium_fills_a_script_shell(settings, origin, byparr):
    require("chromium")
    byparr.render = in_chromium
    script = f"document.getElementById('root').innerHTML = {article('Scripted')!r}"
    origin.serve("/app.js", Reply(script, content_type="text/javascript"))
    async with open_gateway(**settings) as client:
        page = await succeed(client, TOOL, url=origin.serve("/", SHELL))
    assert page["via"] == "browser"
    assert "Scripted dig tunnel number 3" in page["text"]
