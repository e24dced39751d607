"""A stand-in for Byparr 3.0.4 on Chromium, with its wire format, its order of work and its faults.

services/byparr/patch.py applies to this file as it does to Byparr, so the lines that it changes
are spelt as they are there.
"""

import asyncio
import base64
import hashlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from tests.support.origin import Origin, Reply

BROWSER_LOCALE = os.environ.get("BROWSER_LOCALE")
GEOIP_URL = "https://downloads.example/geoip"
# What any exception becomes, a failed launch among them. The cause is only in the log.
CRASHED = Reply("Internal Server Error", 500, "text/plain; charset=utf-8")
TIMED_OUT = Reply.json({"detail": "Timed out while loading the page or solving the challenge"}, 408)


def solved(url, response, content_type="text/html", status=200, headers=None):
    now = int(time.time() * 1000)
    solution = {
        "url": url,
        "status": status,
        "headers": headers or {},
        "cookies": [],
        "userAgent": "Mozilla/5.0",
        "response": response,
        "contentType": content_type,
    }
    envelope = {"status": "ok", "message": "Success", "version": "3.0.4"}
    return Reply.json(envelope | {"solution": solution, "startTimestamp": now, "endTimestamp": now})


def not_reached(error):
    return Reply.json({"detail": f"Could not reach the target: {error}"}, 502)


def in_chromium(url, timeout_seconds):
    return asyncio.run(_in_new_browser(url, timeout_seconds))


async def _in_new_browser(url, timeout_seconds):
    from playwright.async_api import Error, TimeoutError

    async with _launch(
        proxy=os.environ.get("PROXY_SERVER"),
        locale=BROWSER_LOCALE or "auto",
    ) as page:
        if not _proxy_resolves():
            # Firefox's word for it. Chromium's depends on how the look-up fails.
            return not_reached("Page.goto: NS_ERROR_UNKNOWN_PROXY_HOST")
        dep = SimpleNamespace(page=page)
        timer = time.monotonic() + timeout_seconds
        try:
            return await _navigate(url, dep, timer)
        except TimeoutError:
            return TIMED_OUT
        except Error as error:
            return not_reached(error)


def _proxy_resolves():
    host = urlsplit(os.environ.get("PROXY_SERVER", "")).hostname
    with suppress(OSError):
        return not host or bool(socket.gethostbyname(host))
    return False


async def _navigate(url, dep, timer):
    """The status is always 200, and the headers are those of the first page."""
    first = await dep.page.goto(url, timeout=_milliseconds_left(timer))
    if await dep.page.title() != "Just a moment...":
        page_html = await dep.page.content()
        await _wait_for_networkidle(dep, timer)
    else:
        cleared = "document.title != 'Just a moment...'"
        await dep.page.wait_for_function(cleared, timeout=_milliseconds_left(timer))
        await _wait_for_networkidle(dep, timer)
        page_html = await dep.page.content()
    return solved(dep.page.url, page_html, headers=first.headers)


async def _wait_for_networkidle(dep, timer):
    from playwright.async_api import TimeoutError

    with suppress(TimeoutError):
        await dep.page.wait_for_load_state("networkidle", timeout=_milliseconds_left(timer))


def _milliseconds_left(timer):
    return max((timer - time.monotonic()) * 1000, 1)


@asynccontextmanager
async def _launch(proxy, locale, timezone="auto"):
    from playwright.async_api import async_playwright

    if proxy and timezone == "auto":
        _download_geoip()
    elif proxy and locale == "auto":
        with suppress(OSError):
            _download_geoip()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            proxy={"server": proxy} if proxy else None,
            args=_trust_as_firefox_would(),
        )
        try:
            yield await browser.new_page()
        finally:
            await browser.close()


def _download_geoip():
    """It goes by the usual proxy variables, and not by PROXY_SERVER."""
    copy = Path(tempfile.gettempdir()) / "geoip.mmdb"
    if not copy.exists():
        with urllib.request.urlopen(GEOIP_URL, timeout=10) as response:
            copy.write_bytes(response.read())


def _trust_as_firefox_would():
    """Firefox ignores SSL_CERT_FILE, and adds the first certificate of each file in its policy."""
    policy = Path(os.environ.get("PLAYWRIGHT_FIREFOX_POLICIES_JSON", ""))
    if not policy.is_file():
        return []
    digests = []
    for path in json.loads(policy.read_text())["policies"]["Certificates"]["Install"]:
        pem = subprocess.check_output(["openssl", "x509", "-pubkey", "-noout", "-in", path])
        key = base64.b64decode(b"".join(pem.splitlines()[1:-1]))
        digests.append(base64.b64encode(hashlib.sha256(key).digest()).decode())
    return ["--ignore-certificate-errors-spki-list=" + ",".join(digests)]


class Byparr(Origin):
    """`render(url, timeout_seconds)` gives the Reply, and a test may replace it.

    `launch()` comes first, outside the timer, and a test may make it slow or make it raise.
    `urls` are the pages that were asked for, apart from Byparr's own.
    """

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__(host, port)
        self.render = in_chromium
        self.launch = lambda: None
        self.urls = []
        self._spoilt = set()
        self.serve("/v1", self._solve)
        self.serve("/docs", "<title>FastAPI - Swagger UI</title>")
        self.serve("/docs/oauth2-redirect", "<title>Swagger UI: OAuth2 Redirect</title>")

    def answer(self, request):
        """Uvicorn drops a connection after a crash, without warning in the reply."""
        if request.connection in self._spoilt:
            raise ConnectionResetError
        reply = super().answer(request)
        if reply is CRASHED:
            self._spoilt.add(request.connection)
        return reply

    def _solve(self, request):
        command = json.loads(request.body)
        timeout = command.get("maxTimeout", command.get("max_timeout", 60))
        if not command["url"].startswith(self.url + "/"):
            self.urls.append(command["url"])
        try:
            self.launch()
            if request.headers["content-type"] == "application/json":
                return self.render(command["url"], timeout if timeout < 1000 else timeout // 1000)
            if self.render is in_chromium:
                in_chromium(self.url + "/docs", 1)
            return Reply.json({"detail": [{"type": "model_attributes_type", "loc": ["body"]}]}, 422)
        except Exception as error:
            print(f"Exception in ASGI application: {error!r}", flush=True)
            return CRASHED


if __name__ == "__main__":
    with Byparr("0.0.0.0", 8191):
        threading.Event().wait()
