"""One URL in, one finished page out: directly if possible, through the browser if need be."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Literal

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.pages import ExtractorStatus, Page, PageRequest
from refdesk.common.settings import Settings
from refdesk.extractor.browser import Browser
from refdesk.extractor.byparr import open_byparr
from refdesk.extractor.download import Download
from refdesk.extractor.guard import AddressGuard
from refdesk.extractor.rewrites import direct_url
from refdesk.extractor.source import Source
from refdesk.extractor.transport import GuardedTransport
from refdesk.extractor.workers import Conversion, Workers

_log = logging.getLogger(__name__)

_MAX_WAITING = 1000
_OBSTACLES = {
    "challenge": "The site answers with a bot check",
    "shell": "The page is empty until its scripts run",
}


@dataclass(frozen=True)
class _NeedsBrowser:
    url: str
    reason: str


class LocalExtractor:
    def __init__(
        self, transport: GuardedTransport, browser: Browser | None, workers: Workers, gate: Gate
    ) -> None:
        self._transport = transport
        self._browser = browser
        self._workers = workers
        self._gate = gate

    async def fetch(self, request: PageRequest) -> Page | None:
        arrival = asyncio.get_running_loop().time()
        seconds = request.timeout_seconds
        try:
            async with asyncio.timeout(seconds) as deadline:
                if request.render == "always":
                    need = _NeedsBrowser(request.url, "render: always asks for a browser")
                else:
                    # The slot is given back before the slow browser, which has its own queue.
                    async with self._gate.enter():
                        outcome = await self._fetch_directly(request)
                    if not isinstance(outcome, _NeedsBrowser):
                        return outcome
                    need = outcome
                seconds = request.browser_timeout_seconds
                deadline.reschedule(arrival + seconds)
                return await self._fetch_in_browser(need, request, arrival + seconds)
        except TimeoutError:
            message = f"The page was not ready within {seconds:g} s. Raise timeout_seconds."
            raise RefdeskError(Code.TIMEOUT, message) from None
        except RefdeskError:
            raise
        except Exception as error:
            # Sites send anything at all, and a surprise from one must not fail a whole batch.
            _log.exception("fetch crashed", extra={"url": request.url})
            message = "refdesk hit an internal error on this page; its log has the details."
            raise RefdeskError(Code.UNREACHABLE, message) from error

    async def status(self) -> ExtractorStatus:
        gates = [self._gate]
        byparr = Health(status="unset", detail="BYPARR_URL is unset, so there is no browser.")
        if self._browser:
            gates.append(self._browser.gate)
            byparr = await self._browser.renderer.health()
        return ExtractorStatus(
            extractor=Health(status="ok", replicas=1),
            byparr=byparr,
            running=sum(gate.running for gate in gates),
            waiting=sum(gate.waiting for gate in gates),
        )

    async def _fetch_directly(self, request: PageRequest) -> Page | _NeedsBrowser | None:
        download = Download(self._transport, request.style, request.validators)
        url = direct_url(request.url)
        while source := await download.get(url):
            if source.challenged:
                return _NeedsBrowser(source.url, _OBSTACLES["challenge"])
            conversion = await self._convert(source, request)
            obstacle = conversion.obstacle
            if obstacle is None:
                return _finish(source, conversion, "direct")
            if obstacle.kind != "forward":
                return _NeedsBrowser(source.url, _OBSTACLES[obstacle.kind])
            url = download.redirect(source.url, obstacle.location)
        return None

    async def _fetch_in_browser(
        self, need: _NeedsBrowser, request: PageRequest, deadline: float
    ) -> Page:
        if request.render == "never":
            raise RefdeskError(Code.BLOCKED, f"{need.reason}. Try again without render: never.")
        if not self._browser:
            raise RefdeskError(
                Code.UNAVAILABLE if request.render == "always" else Code.BLOCKED,
                f"{need.reason}, and there is no browser. Set BYPARR_URL, or use another source.",
            )
        source = await self._browser.get(need.url, deadline)
        conversion = await self._convert(source, request)
        if conversion.obstacle and conversion.obstacle.kind in _OBSTACLES:
            reason = _OBSTACLES[conversion.obstacle.kind]
            message = f"{reason}, and the browser got no further. Use another source."
            raise RefdeskError(Code.BLOCKED, message)
        return _finish(source, conversion, "browser")

    async def _convert(self, source: Source, request: PageRequest) -> Conversion:
        """An error status is raised, unless it comes with a bot check."""
        if not source.body:
            source.raise_for_status()
        conversion = await self._workers.convert(source, request.style)
        if not conversion.obstacle or conversion.obstacle.kind != "challenge":
            source.raise_for_status()
        return conversion


def _finish(source: Source, conversion: Conversion, via: Literal["direct", "browser"]) -> Page:
    document = conversion.document
    if not (document.text.strip() or document.raw_html or document.warnings):
        may_need_scripts = via == "direct" and "html" in source.content_type.lower()
        advice = "Try render: always." if may_need_scripts else "Use another source."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, f"The page has no text. {advice}")
    return Page(
        final_url=source.url,
        status=source.status,
        via=via,
        revision=conversion.revision,
        document=document,
        validators=source.validators,
        no_store=source.no_store,
    )


@asynccontextmanager
async def open_extractor(settings: Settings) -> AsyncIterator[LocalExtractor]:
    guard = AddressGuard(settings.refdesk_private_hosts)
    overload = "Too many pages are waiting. Try again shortly, or add extractors."
    async with AsyncExitStack() as stack:
        workers = await stack.enter_async_context(aclosing(Workers(settings.refdesk_workers)))
        await workers.warm_up()
        transport = await stack.enter_async_context(GuardedTransport(guard))
        browser = None
        if settings.byparr_url:
            byparr = await stack.enter_async_context(open_byparr(settings.byparr_url))
            browser = Browser(byparr, guard, settings.max_browser_requests)
        gate = Gate(settings.max_concurrent_requests, _MAX_WAITING, overload)
        yield LocalExtractor(transport, browser, workers, gate)
