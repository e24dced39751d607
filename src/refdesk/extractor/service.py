"""One URL in, one finished page out: directly if possible, through the browser if need be."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.pages import (
    BeforeLarge,
    BrowserLaunch,
    ExtractorStatus,
    Freshness,
    Page,
    PageRequest,
    Reach,
    at_once,
)
from refdesk.common.settings import Settings
from refdesk.extractor.fetch.browsers import Browser
from refdesk.extractor.fetch.browsers.byparr import open_byparr
from refdesk.extractor.fetch.browsers.chromium import open_chromium
from refdesk.extractor.fetch.download import Download
from refdesk.extractor.fetch.guard import AddressGuard
from refdesk.extractor.fetch.queues import Waits
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.fetch.traffic import Traffic
from refdesk.extractor.fetch.transport import GuardedTransport
from refdesk.extractor.media import says_html
from refdesk.extractor.obstacles import Obstacle
from refdesk.extractor.pool.supervisor import Conversion, WorkerPool
from refdesk.extractor.sites.github import direct_url

_log = logging.getLogger(__name__)

_MAX_WAITING = 1000
_Reason = Literal["challenge", "shell", "always"]
_REASONS: dict[_Reason, str] = {
    "challenge": "The site answers with a bot check",
    "shell": "The page is empty until its scripts run",
    "always": "render: always asks for a browser",
}
_NEEDS_BYPARR = "Only Byparr can pass one: set BYPARR_URL, or use another source."


@dataclass(frozen=True)
class _NeedsBrowser:
    url: str
    reason: _Reason
    freshness: Freshness = field(default_factory=Freshness)


@dataclass(frozen=True)
class _Job:
    request: PageRequest
    before_large: BeforeLarge
    waits: Waits = field(default_factory=Waits)


class LocalExtractor:
    def __init__(
        self,
        settings: Settings,
        guard: AddressGuard,
        transport: GuardedTransport,
        browser: Browser | None,
        workers: WorkerPool,
    ) -> None:
        self._user_agent = settings.refdesk_user_agent
        self._traffic = Traffic(settings, _MAX_WAITING)
        self._reach = Reach(digest=guard.digest)
        remedy = (
            "unset REFDESK_BROWSER" if settings.browser_is_off else "install Chrome or Chromium"
        )
        self._no_browser = f"Set BYPARR_URL, or {remedy}"
        self._transport = transport
        self._browser = browser
        self._workers = workers

    async def fetch(self, request: PageRequest, before_large: BeforeLarge = at_once) -> Page | None:
        arrival = asyncio.get_running_loop().time()
        job, seconds = _Job(request, before_large), request.timeout_seconds
        try:
            async with asyncio.timeout(seconds) as deadline:
                if request.render == "always":
                    need = _NeedsBrowser(request.url, "always")
                else:
                    outcome = await self._fetch_directly(job)
                    if not isinstance(outcome, _NeedsBrowser):
                        return outcome
                    need = outcome
                seconds = request.browser_timeout_seconds
                deadline.reschedule(arrival + seconds)
                return await self._fetch_in_browser(need, job, arrival + seconds)
        except TimeoutError:
            raise job.waits.timeout(seconds) from None
        except RefdeskError:
            raise
        except Exception as error:
            # Sites send anything at all, and a surprise from one must not fail a whole batch.
            _log.exception("fetch crashed", extra={"url": request.url})
            message = "refdesk hit an internal error on this page; its log has the details."
            raise RefdeskError(Code.UNREACHABLE, message) from error

    async def reach(self) -> Reach:
        return self._reach

    async def status(self) -> ExtractorStatus:
        workers, browser = await asyncio.gather(self._workers.health(), self._browser_health())
        running, waiting = self._traffic.running, self._traffic.waiting
        return ExtractorStatus(extractor=workers, byparr=browser, running=running, waiting=waiting)

    async def launch_browser(self) -> BrowserLaunch:
        if not self._browser:
            return BrowserLaunch(browser="Byparr", health=await self._browser_health())
        return BrowserLaunch(
            browser=self._browser.name, health=await self._browser.renderer.launch()
        )

    async def _browser_health(self) -> Health:
        if self._browser:
            return await self._browser.renderer.health()
        return Health(status="unset", detail=f"There is no browser. {self._no_browser}.")

    async def _fetch_directly(self, job: _Job) -> Page | _NeedsBrowser | None:
        request = job.request
        download = Download(self._transport, request.style, request.validators, self._user_agent)
        url = direct_url(request.url)
        while True:
            async with self._traffic.turn(url, job.waits) as turn:
                response = await download.get(url, turn.before_large)
                if response is None:
                    return None
                await turn.answered(response)
                if response.location:
                    url = download.redirect(url, response.location)
                    continue
                if response.challenged:
                    return _NeedsBrowser(url, "challenge")
                conversion = await self._convert(response, job)
            obstacle = conversion.obstacle
            if obstacle is None:
                return self._finish(response, conversion, "direct")
            if obstacle.kind == "challenge":
                # A bot check's headers say nothing of the page behind it.
                return _NeedsBrowser(url, "challenge")
            if obstacle.kind == "shell":
                return _NeedsBrowser(url, "shell", response.freshness)
            url = download.redirect(url, obstacle.location)

    async def _fetch_in_browser(
        self, need: _NeedsBrowser, job: _Job, deadline: float
    ) -> Page | None:
        browser = self._browser_for(need.reason, job.request)
        async with self._traffic.turn(need.url, job.waits, in_browser=True) as turn:
            response = await browser.get(need.url, job.request.route, deadline)
            if response:
                await turn.answered(response)
        if response is None:
            # A browser would only wrap a PDF or a text in a viewer.
            outcome = await self._fetch_directly(job)
            if isinstance(outcome, _NeedsBrowser):
                message = f"{_REASONS[outcome.reason]}, and the browser got a file in its place."
                raise RefdeskError(Code.BLOCKED, f"{message} Use another source.")
            return outcome
        conversion = await self._convert(response, job)
        obstacle = conversion.obstacle.kind if conversion.obstacle else None
        if obstacle in ("challenge", "shell"):
            needs_byparr = obstacle == "challenge" and not browser.passes_bot_checks
            advice = _NEEDS_BYPARR if needs_byparr else "Use another source."
            message = f"{_REASONS[obstacle]}, and the browser got no further."
            raise RefdeskError(Code.BLOCKED, " ".join([message, *response.warnings, advice]))
        response = replace(response, freshness=response.freshness.stricter(need.freshness))
        return self._finish(response, conversion, "browser")

    def _browser_for(self, reason: _Reason, request: PageRequest) -> Browser:
        why = _REASONS[reason]
        if request.render == "never":
            raise RefdeskError(Code.BLOCKED, f"{why}. Try again without render: never.")
        if reason == "challenge" and not (self._browser and self._browser.passes_bot_checks):
            raise RefdeskError(Code.BLOCKED, f"{why}. {_NEEDS_BYPARR}")
        if not self._browser:
            raise RefdeskError(
                Code.UNAVAILABLE if reason == "always" else Code.BLOCKED,
                f"{why}, and there is no browser. {self._no_browser}, or use another source.",
            )
        return self._browser

    async def _convert(self, response: SiteResponse, job: _Job) -> Conversion:
        """An error status is raised, unless it comes with a bot check."""
        if not response.body:
            response.raise_for_status()
        conversion = await self._workers.convert(
            response, job.request.style, job.waits, job.before_large
        )
        if response.challenged:
            conversion.obstacle = Obstacle("challenge")
        if conversion.obstacle != Obstacle("challenge"):
            response.raise_for_status()
        return conversion

    def _finish(
        self, response: SiteResponse, conversion: Conversion, via: Literal["direct", "browser"]
    ) -> Page:
        document = conversion.document
        if not (document.text.strip() or document.raw_html or document.warnings):
            may_need_scripts = via == "direct" and says_html(response.content_type)
            advice = "Try render: always." if may_need_scripts else "Use another source."
            message = " ".join(["The page has no text.", *response.warnings, advice])
            raise RefdeskError(Code.UNSUPPORTED_CONTENT, message)
        return Page(
            final_url=response.url,
            status=response.status,
            via=via,
            revision=conversion.revision,
            document=replace(document, warnings=response.warnings + document.warnings),
            validators=response.validators,
            freshness=response.freshness,
            reach=self._reach.digest,
        )


@asynccontextmanager
async def open_extractor(settings: Settings) -> AsyncIterator[LocalExtractor]:
    guard = AddressGuard(settings.refdesk_private_hosts)
    async with AsyncExitStack() as stack:
        workers = await stack.enter_async_context(aclosing(WorkerPool(settings.refdesk_workers)))
        await workers.warm_up()
        transport = await stack.enter_async_context(GuardedTransport(guard))
        browser = None
        if settings.byparr_url:
            byparr = await stack.enter_async_context(open_byparr(settings.byparr_url))
            browser = Browser("Byparr", byparr, transport)
        elif chromium := await stack.enter_async_context(open_chromium(settings, transport)):
            browser = Browser("Chromium", chromium, transport)
        yield LocalExtractor(settings, guard, transport, browser, workers)
