"""The extractor service: what its fetches share, and how healthy that is."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.pages import (
    BeforeLarge,
    BrowserLaunch,
    ExtractorStatus,
    Page,
    PageRequest,
    Reach,
    at_once,
)
from refdesk.common.settings import Settings
from refdesk.common.sites import Documentation, DocumentationRequest, ListingReply, ListingRequest
from refdesk.extractor.fetch.browsers import Browser
from refdesk.extractor.fetch.browsers.byparr import open_byparr
from refdesk.extractor.fetch.browsers.chromium import open_chromium
from refdesk.extractor.fetch.guard import AddressGuard
from refdesk.extractor.fetch.traffic import Traffic
from refdesk.extractor.fetch.transport import GuardedTransport
from refdesk.extractor.listing_fetch import fetch_listing
from refdesk.extractor.page_fetch import Means, PageFetch
from refdesk.extractor.pool.supervisor import WorkerPool
from refdesk.extractor.sites.calls import ApiMeans
from refdesk.extractor.sites.pauses import ApiPauses
from refdesk.extractor.sites.reader import SiteReader

_log = logging.getLogger(__name__)

_MAX_WAITING = 1000


class LocalExtractor:
    def __init__(
        self,
        settings: Settings,
        guard: AddressGuard,
        transport: GuardedTransport,
        browser: Browser | None,
        workers: WorkerPool,
    ) -> None:
        self._traffic = Traffic(settings, _MAX_WAITING)
        user_agent, token = settings.refdesk_user_agent, settings.refdesk_github_token
        for_apis = ApiMeans(transport, self._traffic, workers, ApiPauses(), user_agent, token)
        self._sites = SiteReader(for_apis, guard.digest)
        self._guard = guard
        self._reach = Reach(digest=self._sites.reach)
        remedy = (
            "unset REFDESK_BROWSER" if settings.browser_is_off else "install Chrome or Chromium"
        )
        self._no_browser = f"Set BYPARR_URL, or {remedy}"
        self._browser = browser
        self._workers = workers
        self._means = Means(
            transport=transport,
            traffic=self._traffic,
            workers=workers,
            sites=self._sites,
            browser=browser,
            no_browser_advice=self._no_browser,
            user_agent=user_agent,
            reach=self._sites.usual_reach,
        )

    async def fetch(self, request: PageRequest, before_large: BeforeLarge = at_once) -> Page | None:
        with _surprises_as_errors(request.url):
            return await PageFetch(self._means, request, before_large).run()

    async def list_pages(self, request: ListingRequest) -> ListingReply:
        with _surprises_as_errors(request.file.url):
            return await fetch_listing(self._means, self._guard, request)

    async def documentation(self, request: DocumentationRequest) -> Documentation | None:
        with _surprises_as_errors(request.site):
            return await self._sites.documentation(request)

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


@contextmanager
def _surprises_as_errors(url: str) -> Iterator[None]:
    """Sites send anything at all, and a surprise from one must not fail a whole batch."""
    try:
        yield
    except RefdeskError:
        raise
    except Exception as error:
        _log.exception("fetch crashed", extra={"url": url})
        message = "refdesk hit an internal error on this page; its log has the details."
        raise RefdeskError(Code.UNREACHABLE, message) from error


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
