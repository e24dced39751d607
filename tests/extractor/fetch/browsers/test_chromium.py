"""Pages rendered by the installed Chromium."""

import asyncio
import json
import os
import signal
import ssl

import pytest
import trustme

from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Origin, Reply, article, delayed
from tests.support.processes import descendants, eventually, require
from tests.support.shells import SHOW, shell

TOOL = "web_fetch"
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}
LOAD = "fetch('/text').then(r => r.text()).then(show)"


@pytest.fixture(scope="module")
async def client():
    require("chromium")
    async with open_gateway(**LOOPBACK, REFDESK_USER_AGENT="Reader/1") as client:
        yield client


def browsers():
    return {
        pid: words
        for pid, words in descendants(os.getpid()).items()
        if "--remote-debugging-pipe" in words and "--type=" not in words
    }


@pytest.mark.parametrize(
    "script",
    [
        LOAD,
        f"show('<p>Only the menu is here so far.</p>'); setTimeout(() => {LOAD}, 1200)",
        f"{LOAD}; (function poll() {{ fetch('/poll?' + Date.now()); setTimeout(poll, 150) }})()",
        f"{LOAD}; setInterval(() => document.title = root.dataset.now = Date.now(), 20); alert(1)",
        "location = '/text'",
        LOAD.replace("show", "html => root.attachShadow({mode: 'open'}).innerHTML = html"),
    ],
    ids=["slow data", "timer", "polling", "clock and dialog", "forward", "shadow root"],
)
async def test_what_scripts_load_late_is_read(client, origin, script):
    origin.serve("/poll", Reply("{}", headers={"cache-control": "no-store"}))
    origin.serve("/text", delayed(0.7, article("Scripted")))
    page = await succeed(client, TOOL, url=origin.serve("/", shell(script)), fresh=True)
    assert page["via"] == "browser"
    assert "Scripted dig tunnel number 3" in page["text"]
    assert "warnings" not in page
    assert origin.requests_for("/text")[0].headers["user-agent"] == "Reader/1"


@pytest.mark.parametrize(
    ("reply", "words"), [(Hang(), "still loading"), (Reply(status=503), "503")]
)
async def test_a_page_that_lacks_a_part_says_so_and_is_not_reused(
    client, origin, monkeypatch, reply, words
):
    url = origin.serve("/partial", shell(f"{SHOW}; fetch('/more')"))
    origin.serve("/more", reply)
    with monkeypatch.context() as patch:
        if isinstance(reply, Hang):
            patch.setattr("refdesk.extractor.fetch.browsers.chromium.visit._PATIENCE_SECONDS", 3)
        (warning,) = (await succeed(client, TOOL, url=url))["warnings"]
    assert "/more" in warning
    assert words in warning
    origin.serve("/more", "More")
    assert "warnings" not in await succeed(client, TOOL, url=url)


async def test_data_that_is_not_found_is_named(client, origin):
    url = origin.serve("/lists", shell(f"{SHOW}; fetch('/gone.json')"))
    for cached in (False, True):
        page = await succeed(client, TOOL, url=url)
        assert "/gone.json (HTTP 404)" in page["warnings"][0]
        assert page["cached"] is cached


async def test_https_is_rendered_only_with_a_certificate_that_the_browser_trusts(client, tmp_path):
    certificate = trustme.CA().issue_cert("127.0.0.1")
    certificate.configure_cert(tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
    trusting = tmp_path / "chromium"
    trusting.write_text('#!/bin/sh\nexec chromium --ignore-certificate-errors "$@"\n')
    trusting.chmod(0o755)
    site = Origin()
    site.socket = tls.wrap_socket(site.socket, server_side=True, do_handshake_on_connect=False)
    site.serve("/text", article("Scripted"))
    arguments = {"url": site.serve("/", shell(LOAD)).replace("http", "https"), "render": "always"}
    with site:
        assert "import that authority" in (await fail(client, TOOL, **arguments))["message"]
        async with open_gateway(**LOOPBACK, REFDESK_BROWSER=trusting) as other:
            assert "Scripted dig" in (await succeed(other, TOOL, **arguments))["text"]


async def test_a_route_in_the_fragment_chooses_the_page(client, origin):
    name = "location.hash.split('/')[1] || 'Home'"
    script = f"show({json.dumps(article('NAME'))}.replaceAll('NAME', {name}))"
    url = origin.serve("/app", shell(script))
    pages = (await succeed(client, TOOL, urls=[url, f"{url}#/Moles", f"{url}#get-/Voles"]))[
        "results"
    ]
    assert [page["text"].split()[1] for page in pages] == ["Home", "Moles", "Voles"]
    assert pages[1]["final_url"] == f"{url}#/Moles"


async def test_pages_share_no_cookies_or_storage(client, origin):
    report = "fetch(`/seen?${localStorage.a},${document.cookie}`)"
    origin.serve("*", shell(f"{report}; localStorage.a = 1; document.cookie = 'a=1'; {SHOW}"))
    for path in ("/first", "/second"):
        await succeed(client, TOOL, url=origin.url + path)
    assert [request.target for request in origin.requests_for("/seen")] == ["/seen?undefined,"] * 2


async def test_render_always_tells_the_real_status_and_leaves_files_as_they_are(client, origin):
    replies = [
        Reply(article(), 404),
        Reply(status=500),
        Reply("<title>Just a moment...</title><p>Checking.</p>", 403),
        Reply('{"a":  1}', content_type="application/json"),
        Reply("a,b\n", content_type="text/csv", headers={"content-disposition": "attachment"}),
    ]
    urls = [origin.serve(f"/{number}", reply) for number, reply in enumerate(replies)]
    results = (await succeed(client, TOOL, urls=urls, render="always"))["results"]
    found = [result.get("text") or result["error"]["code"] for result in results]
    assert found == ["not_found", "http_error", "blocked", '{"a":  1}', "a,b\n"]
    assert "BYPARR_URL" in results[2]["error"]["message"]


async def test_a_bot_check_is_left_to_byparr(client, origin):
    url = origin.serve("/check", Reply(status=403, headers={"cf-mitigated": "challenge"}))
    assert "BYPARR_URL" in (await fail(client, TOOL, url=url))["message"]
    assert len(origin.requests) == 1


async def test_a_page_that_spins_costs_only_itself(client, origin):
    spinning = origin.serve("/spin", shell("while (true);"))
    assert (await fail(client, TOOL, url=spinning, timeout_seconds=2))["code"] == "timeout"
    await succeed(client, TOOL, url=origin.serve("/after", shell(SHOW)))


async def test_a_tab_that_died_while_it_was_kept_ready_costs_no_page(origin):
    origin.serve("*", shell(SHOW))
    others = browsers().keys()
    async with open_gateway(**LOOPBACK) as client:
        await succeed(client, TOOL, url=f"{origin.url}/1")
        (browser,) = browsers().keys() - others
        await asyncio.sleep(2)
        tabs = [pid for pid, words in descendants(browser).items() if "--type=renderer" in words]
        for pid in tabs:
            os.kill(pid, signal.SIGKILL)
        await asyncio.sleep(1)
        assert tabs and (await succeed(client, TOOL, url=f"{origin.url}/2"))["via"] == "browser"


async def test_it_starts_on_first_need_stays_warm_recovers_and_ends(origin, monkeypatch):
    require("chromium")
    origin.serve("*", shell(SHOW))
    others = browsers().keys()
    async with open_gateway(**LOOPBACK) as client:
        await succeed(client, TOOL, url=origin.serve("/plain", article()))
        assert browsers().keys() == others
        await succeed(client, TOOL, url=f"{origin.url}/1")
        (first,) = browsers().keys() - others
        await succeed(client, TOOL, url=f"{origin.url}/2")
        assert browsers().keys() - others == {first}

        origin.serve("/hang", hang := Hang())
        url = origin.serve("/waits", shell("fetch('/hang')"))
        visit = asyncio.create_task(fail(client, TOOL, url=url))
        await eventually(hang.arrived.is_set)
        os.kill(first, signal.SIGKILL)
        assert "browser stopped" in (await visit)["message"]

        monkeypatch.setattr("refdesk.extractor.fetch.browsers.chromium.renderer._WARM_SECONDS", 0.1)
        await succeed(client, TOOL, url=f"{origin.url}/3")
        await eventually(lambda: browsers().keys() == others, 20)


@pytest.mark.parametrize(("user", "has_sandbox"), [(1000, True), (0, False)])
async def test_only_root_goes_without_the_sandbox(origin, tmp_path, monkeypatch, user, has_sandbox):
    """The program here records how it was started, and then fails as a broken browser would."""
    program = tmp_path / "my browser"
    program.write_text(
        f'#!/bin/sh\n(echo "$@"; env) >"{tmp_path}/seen"\necho libnss3 is missing >&2\n'
    )
    program.chmod(0o755)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("GEMINI_API_KEY", "hunter2")
    async with open_gateway(**LOOPBACK, REFDESK_BROWSER=program) as client:
        error = await fail(client, TOOL, url=origin.serve("/", shell(SHOW)))
    seen = (tmp_path / "seen").read_text()
    assert ("--no-sandbox" not in seen) is has_sandbox
    assert "hunter2" not in seen
    assert error["code"] == "unavailable"
    assert "libnss3 is missing" in error["message"]


@pytest.mark.parametrize(("setting", "code"), [(" None", "blocked"), ("/no/such", "unavailable")])
async def test_without_a_browser_the_setting_is_named(origin, setting, code):
    async with open_gateway(**LOOPBACK, REFDESK_BROWSER=setting) as client:
        error = await fail(client, TOOL, url=origin.serve("/", shell(SHOW)))
    assert error["code"] == code
    assert "REFDESK_BROWSER" in error["message"]
