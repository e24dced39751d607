"""Loads one page in a tab, waits until its scripts have filled it, and takes its HTML."""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from typing import Self

from playwright.async_api import Error, Page
from pydantic import BaseModel, ValidationError

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Freshness
from refdesk.extractor.fetch.body import MAX_PAGE_BYTES, check_size
from refdesk.extractor.fetch.browsers.chromium.proxy import Proxy
from refdesk.extractor.fetch.browsers.chromium.requests import Requests
from refdesk.extractor.fetch.freshness import freshness_of, retry_after_seconds
from refdesk.extractor.fetch.response import SiteResponse, is_challenge
from refdesk.extractor.media import says_html

# Looking at a large page takes long, so it is done less often.
_POLL_SECONDS, _SLOWEST_POLL_SECONDS = 0.025, 0.1
_QUIET_SECONDS = 0.4
# A page that is empty, or says that it is loading, may await what we cannot see, such as a socket.
_UNFILLED_SECONDS = 4
# A page that never goes quiet is taken as it is, this long after it first showed something.
_PATIENCE_SECONDS = 8
_LONGEST_WAIT_SECONDS = 30
# Of a short deadline, this much is left for taking the page and converting it.
_RESERVE_SHARE = 0.25
# Clocks and counters change a page's text by less.
_NOTABLE_CHARS = 40
_UNFINISHED = "The page was still changing, or said that it was loading, when it was read."


class _Progress(BaseModel):
    chars: int
    unfilled: bool
    busy: bool


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Visit:
    def __init__(self, page: Page, proxy: Proxy) -> None:
        self._page = page
        self._requests = Requests(page, proxy)
        self._crash = asyncio.Event()
        page.on("crash", lambda _: self._crash.set())

    @classmethod
    async def open(cls, page: Page, proxy: Proxy) -> Self:
        await page.add_init_script(_script("watch.js"))
        return cls(page, proxy)

    @property
    def has_crashed(self) -> bool:
        return self._page.is_closed() or self._crash.is_set()

    async def read(self, url: str, deadline: float) -> SiteResponse | None:
        """None if the URL is a file and no HTML page."""
        try:
            await self._page.goto(url, wait_until="commit", timeout=0)
        except Error:
            if not self._requests.response and not self._requests.failure:
                raise
        seconds_left = deadline - asyncio.get_running_loop().time()
        is_finished = await self._settle(seconds_left * (1 - _RESERVE_SHARE))
        if self._requests.failure:
            raise self._requests.failure
        response = self._requests.response
        if response is None or (response.ok and not self._is_html()):
            return None
        warnings = self._requests.warnings() or ([] if is_finished else [_UNFINISHED])
        html = await self._html() if self._is_html() else ""
        freshness = freshness_of(response.status, response.headers)
        if not is_finished or self._requests.may_do_better_later():
            freshness = freshness.stricter(Freshness(max_age_seconds=0))
        return SiteResponse(
            url=self._page.url if response.ok else response.url,
            status=response.status,
            content_type="text/html; charset=utf-8",
            body=html.encode(errors="replace"),
            challenged=is_challenge(response.headers),
            retry_after_seconds=retry_after_seconds(response.headers),
            freshness=freshness,
            warnings=tuple(warnings),
        )

    async def _settle(self, seconds: float) -> bool:
        """Waits until nothing more is on its way, and says whether that moment came."""
        started = changed = filled = time.monotonic()
        chars, script = 0, _script("progress.js")
        while not self._requests.failure and self._has_page():
            asked = time.monotonic()
            state = await self._progress(script)
            now = time.monotonic()
            if abs(state.chars - chars) >= _NOTABLE_CHARS:
                chars, changed = state.chars, now
            quiet_seconds = now - max(changed, self._requests.last_activity)
            is_quiet = quiet_seconds >= (_UNFILLED_SECONDS if state.unfilled else _QUIET_SECONDS)
            if is_quiet and not state.busy and not self._requests.pending:
                return not state.unfilled
            if state.unfilled:
                filled = now
            if now >= min(
                filled + _PATIENCE_SECONDS, started + min(seconds, _LONGEST_WAIT_SECONDS)
            ):
                return False
            await asyncio.sleep(min(_POLL_SECONDS + now - asked, _SLOWEST_POLL_SECONDS))
        return True

    def _has_page(self) -> bool:
        response = self._requests.response
        return response is not None and (self._is_html() or 300 <= response.status < 400)

    def _is_html(self) -> bool:
        response = self._requests.response
        headers = response.headers if response else {}
        is_download = headers.get("content-disposition", "").lower().startswith("attachment")
        return says_html(headers.get("content-type", "text/html")) and not is_download

    async def _html(self) -> str:
        html = await self._page.evaluate(_script("html.js"), MAX_PAGE_BYTES + 1)
        if not isinstance(html, str):
            message = "The page's scripts kept the browser from reading it. Use another source."
            raise RefdeskError(Code.BLOCKED, message)
        check_size(len(html.encode(errors="replace")), is_pdf=False)
        return html

    async def _progress(self, script: str) -> _Progress:
        with suppress(Error, ValidationError):
            return _Progress.model_validate(await self._page.evaluate(script))
        if self.has_crashed:
            raise Error("it crashed, or ran out of memory")
        # One document is replacing another.
        return _Progress(chars=0, unfilled=True, busy=True)
