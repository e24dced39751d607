"""Byparr's timer, errors and health, and the changes that our image makes to it."""

import asyncio
import json
import runpy
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from refdesk.common.errors import RefdeskError
from refdesk.extractor.fetch.browsers.byparr import open_byparr
from tests.support import byparr as stand_in
from tests.support.byparr import CRASHED, TIMED_OUT, Byparr, not_reached, solved
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Reply, article, delayed
from tests.support.processes import eventually, require

PATCH = Path(__file__).parents[4] / "services/byparr/patch.py"
SITE = "https://site.example/"
BETWEEN_TRIALS = "refdesk.extractor.fetch.browsers.byparr._SECONDS_BETWEEN_TRIALS"


@pytest.fixture
def byparr():
    with Byparr() as server:
        server.render = lambda url, _: solved(url, article())
        yield server


@pytest.fixture
async def renderer(byparr):
    async with open_byparr(byparr.url) as renderer:
        yield renderer


@pytest.fixture
async def desk(byparr, origin):
    async with open_gateway(BYPARR_URL=byparr.url, REFDESK_PRIVATE_HOSTS=origin.host) as client:
        yield client


def cannot_launch():
    raise RuntimeError("geoip mmdb unavailable")


def answer_for_sites(byparr, reply):
    byparr.render = lambda url, _: solved(url, "") if url.startswith(byparr.url + "/") else reply


def launches(byparr):
    return len(byparr.requests_for("/v1"))


async def render(renderer, seconds=55):
    deadline = asyncio.get_running_loop().time() + seconds
    async with asyncio.timeout_at(deadline):
        return await renderer.render(SITE, deadline)


async def error_of(renderer):
    with pytest.raises(RefdeskError) as caught:
        await render(renderer)
    return caught.value


async def health_once_it_is(renderer, status):
    async with asyncio.timeout(20):
        while (health := await renderer.health()).status != status:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return health


def squid_page(name):
    html = f'<body id="{name}">\n<div id="titles">\n<h1>ERROR</h1></div>{article()}</body>'
    return solved(SITE, "<html><head><title>ERROR</title></head>" + html)


def firefox_says(code):
    return not_reached(f'Page.goto: {code}\nCall log:\n  - navigating to "{SITE}"\n')


def flaresolverr_says(message):
    return Reply.json({"status": "error", "message": f"Error: {message}"}, 500)


@pytest.mark.parametrize(("seconds", "timer"), [(2, 1), (9, 3), (30, 15), (55, 30), (120, 60)])
async def test_the_timer_leaves_time_for_the_launch(renderer, byparr, seconds, timer):
    await render(renderer, seconds)
    command = json.loads(byparr.requests[0].body)
    assert (command["max_timeout"], command["maxTimeout"]) == (timer, timer * 1000)


async def test_a_page_that_never_goes_quiet_is_returned(desk, byparr, origin):
    byparr.launch = lambda: time.sleep(0.2)
    byparr.render = lambda url, timer: time.sleep(timer) or solved(url, article("Chatty"))
    page = await succeed(desk, "web_fetch", url=origin.url, render="always", timeout_seconds=6)
    assert "Chatty dig" in page["text"]


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (TIMED_OUT, "timeout", "solving the challenge"),
        (firefox_says("NS_ERROR_NET_RESET"), "unreachable", "NS_ERROR_NET_RESET."),
        (firefox_says("NS_ERROR_PROXY_FORBIDDEN"), "address_refused", "REFDESK_PRIVATE_HOSTS"),
        (firefox_says("SEC_ERROR_UNKNOWN_ISSUER"), "unreachable", "REFDESK_CA_BUNDLE"),
        (firefox_says("NS_ERROR_PROXY_CONNECTION_REFUSED"), "unreachable", "NS_ERROR_PROXY"),
        (firefox_says("Page crashed"), "unreachable", "Page crashed"),
        (CRASHED, "unreachable", "HTTP 500"),
        (flaresolverr_says("net::ERR_NAME_NOT_RESOLVED"), "unreachable", "NAME_NOT_RESOLVED"),
        (squid_page("ERR_ACCESS_DENIED"), "address_refused", "REFDESK_PRIVATE_HOSTS"),
        (squid_page("ERR_CONNECT_FAIL"), "unreachable", "could not reach the site"),
        (squid_page("ERR_DNS_FAIL"), "unreachable", "does not resolve"),
        (squid_page("ERR_CACHE_ACCESS_DENIED"), "unavailable", "HTTPS_PROXY"),
    ],
)
async def test_a_bad_site_is_named_and_leaves_byparr_healthy(renderer, byparr, reply, code, words):
    answer_for_sites(byparr, reply)
    error = await error_of(renderer)
    assert error.code == code
    assert words in error.message
    assert (await renderer.health()).status == "ok"


async def test_an_article_about_squids_page_is_a_page(renderer, byparr):
    quote = '<pre>&lt;body id="ERR_ACCESS_DENIED"&gt;&lt;div id="titles"&gt;</pre>'
    answer_for_sites(byparr, solved(SITE, article() + quote))
    assert b"ERR_ACCESS_DENIED" in (await render(renderer)).body


async def test_a_failed_launch_is_unavailable_with_its_remedy(desk, byparr, origin):
    byparr.launch = cannot_launch
    error = await fail(desk, "web_fetch", url=origin.url, render="always")
    assert error["code"] == "unavailable"
    assert "cannot launch" in error["message"]
    assert "HTTPS_PROXY" in error["message"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (firefox_says("NS_ERROR_UNKNOWN_PROXY_HOST"), "PROXY_SERVER names"),
        (flaresolverr_says("cannot connect to chrome"), "cannot connect to chrome"),
        (Reply("Bad Gateway", 502), "BYPARR_URL"),
        (Reply("<p>Some other server</p>"), "BYPARR_URL"),
    ],
)
async def test_a_fault_that_fails_every_page_is_down(renderer, byparr, reply, words):
    assert (await renderer.launch()).status == "ok"
    byparr.serve("/v1", reply)
    error = await error_of(renderer)
    assert error.code == "unavailable"
    assert words in error.message
    assert (await renderer.health()).status == "down"


async def test_health_learns_of_a_fault_and_its_cure_unaided(renderer, byparr, monkeypatch):
    byparr.launch = cannot_launch
    assert "cannot launch" in (await health_once_it_is(renderer, "down")).detail
    byparr.launch = lambda: None
    monkeypatch.setattr(BETWEEN_TRIALS, 0)
    await health_once_it_is(renderer, "ok")
    assert byparr.urls == []


async def test_a_page_that_loads_ends_the_fault(renderer, byparr):
    byparr.launch = cannot_launch
    await health_once_it_is(renderer, "down")
    byparr.launch = lambda: None
    await render(renderer)
    assert (await renderer.health()).status == "ok"


@pytest.mark.parametrize("is_broken", [False, True])
async def test_polls_launch_no_further_browsers(renderer, byparr, is_broken):
    if is_broken:
        byparr.launch = cannot_launch
    verdicts = await asyncio.gather(renderer.launch(), renderer.launch(), renderer.health())
    before = launches(byparr)
    for _ in range(10):
        assert await renderer.health() == verdicts[0]
    assert launches(byparr) == before == (2 if is_broken else 1)


async def test_a_launch_that_hangs_is_down(renderer, byparr, monkeypatch):
    await renderer.launch()
    monkeypatch.setattr(BETWEEN_TRIALS, 0)
    monkeypatch.setattr("refdesk.extractor.fetch.browsers.byparr._TRIAL_TIMEOUT_SECONDS", 0.1)
    byparr.serve("/v1", Hang())
    with pytest.raises(TimeoutError):
        await render(renderer, 0.1)
    assert "did not launch" in (await health_once_it_is(renderer, "down")).detail


async def test_a_caller_who_leaves_does_not_end_the_trial(renderer, byparr):
    release = threading.Event()
    byparr.launch = lambda: release.wait(30)
    leaver, stayer = asyncio.create_task(renderer.launch()), asyncio.create_task(renderer.launch())
    await eventually(lambda: launches(byparr), 10)
    leaver.cancel()
    release.set()
    assert (await stayer).status == "ok"


@pytest.mark.parametrize(
    "reply",
    [
        CRASHED,
        firefox_says("NS_ERROR_CONNECTION_REFUSED"),
        flaresolverr_says("net::ERR_CONNECTION_REFUSED"),
        squid_page("ERR_ACCESS_DENIED"),
    ],
)
async def test_a_browser_that_cannot_reach_byparrs_own_page_has_launched(renderer, byparr, reply):
    byparr.render = lambda *_: reply
    assert (await renderer.launch()).status == "ok"
    assert launches(byparr)


def patch(folder):
    return subprocess.run([sys.executable, PATCH, folder], capture_output=True, text=True)


def test_our_image_delivers_what_scripts_load_late(origin, tmp_path):
    require("chromium")
    copy = shutil.copy(stand_in.__file__, tmp_path)
    assert patch(tmp_path).returncode == 0
    origin.serve("/late", delayed(2, article("Late")))
    script = "fetch('/late').then(r => r.text()).then(html => document.body.innerHTML = html)"
    url = origin.serve("/", f"<p>Loading</p><script>{script}</script>")
    assert "Late dig" in runpy.run_path(str(copy))["in_chromium"](url, 30).body


@pytest.mark.parametrize("line", ["page_html = await dep.page.content()", "locale=BROWSER_LOCALE"])
def test_our_image_does_not_build_without_the_lines_that_it_changes(tmp_path, line):
    source = Path(stand_in.__file__).read_text()
    (tmp_path / "endpoints.py").write_text(source.replace(line, "changed"))
    done = patch(tmp_path)
    assert done.returncode == 1
    assert line in done.stderr
