"""Every request that one call makes to a site: counted, judged by robots.txt, and in its folder."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urljoin

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.listing import Listing, SiteFile
from refdesk.common.pages import MOST_REQUESTS_IN_STEP, Crawl, Extractor
from refdesk.common.sites import (
    MOST_DOCUMENTATION_REQUESTS,
    Documentation,
    DocumentationRequest,
    ListingReply,
    ListingRequest,
)
from refdesk.common.threads import in_thread
from refdesk.common.urls import named
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.pages.store import Fetched, FetchOptions, PageStore
from refdesk.gateway.research.site.allowance import Allowance
from refdesk.gateway.research.site.memory import Memory
from refdesk.gateway.research.site.robots import Robots

_MOST_REDIRECTS = 5
# A page in the browser loads its scripts and styles too, which Byparr does not count for us.
_REQUESTS_IN_RENDERING = 9
# Links can do without these files, so they are not waited for as long.
_SPARE_FILE_SECONDS = 4


class Crawler:
    def __init__(
        self,
        extractor: Extractor,
        pages: PageStore,
        memory: Memory,
        options: FetchOptions,
        deadline: float,
    ) -> None:
        self.allowance = Allowance(deadline)
        self.files_tried: set[tuple[SiteFile, ...]] = set()
        self._extractor = extractor
        self._pages = pages
        self._memory = memory
        self._options = options
        self._deadline = deadline
        self._robots: dict[str, Robots] = {}
        self._merger: RequestMerger[Robots] = RequestMerger()

    async def documentation(self, site: str) -> Documentation | None:
        made = MOST_DOCUMENTATION_REQUESTS
        await self.allowance.reserve(made)
        try:
            request = DocumentationRequest(site=site, timeout_seconds=self._seconds_left() / 2)
            found = await self._extractor.documentation(request)
            made = found.requests if found else 0
            return found
        except RefdeskError as error:
            raise _without_count(error) from error
        finally:
            self.allowance.settle(MOST_DOCUMENTATION_REQUESTS, made)

    async def robots(self, url: str) -> Robots:
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            robots = await self._merger.run(address, lambda: self._load_robots(address))
            self._robots[address] = robots
            self.allowance.space_out(robots.delay_seconds)
        return self._robots[address]

    async def list_pages(self, file: SiteFile, folder: str, language: str) -> Listing:
        for _ in range(_MOST_REDIRECTS + 1):
            await self._check(file.url)
            reply = await self._list(file, folder, language)
            if not reply.location:
                return reply.listing
            file = replace(file, url=reply.location)
        raise _too_many_redirects()

    async def read(
        self, url: str, crawl_for: Callable[[str], Crawl], is_listed_by_api: bool = False
    ) -> tuple[str, Fetched]:
        """The address that served the page, and the page.

        `crawl_for` is asked before each step of a redirect, and raises to refuse it.
        """
        for _ in range(_MOST_REDIRECTS + 1):
            crawl = crawl_for(url)
            if not is_listed_by_api:
                await self._check(url)
            try:
                return url, await self._step(url, crawl)
            except RefdeskError as error:
                if not (url := (error.details or {}).get("location", "")):
                    raise
        raise _too_many_redirects()

    async def _list(self, file: SiteFile, folder: str = "", language: str = "") -> ListingReply:
        await self.allowance.reserve(1)
        # The other half of the time is for the pages.
        seconds = self._seconds_left() / 2
        if file.kind in ("llms", "sitemap"):
            seconds = min(seconds, _SPARE_FILE_SECONDS)
        try:
            return await self._extractor.list_pages(
                ListingRequest(file=file, folder=folder, language=language, timeout_seconds=seconds)
            )
        except RefdeskError as error:
            self._heed(error)
            raise
        finally:
            self.allowance.settle(1, 1)

    async def _step(self, url: str, crawl: Crawl) -> Fetched:
        most = MOST_REQUESTS_IN_STEP + _REQUESTS_IN_RENDERING * crawl.may_render
        is_reserved, made = False, most

        async def reserve() -> None:
            nonlocal is_reserved
            # The plan has paid for finding that the page needs the browser.
            await self.allowance.reserve(most, is_planned=not crawl.may_render)
            is_reserved = True

        options = replace(self._options, crawl=crawl, before_fetch=reserve)
        try:
            async with self._pages.open(url, options) as fetched:
                made = most if crawl.may_render else fetched.requests
                return fetched
        except RefdeskError as error:
            if "requests" not in (details := error.details or {}):
                raise
            made = most if crawl.may_render else details["requests"]
            self._heed(error)
            if not details.get("needs_browser"):
                raise _without_count(error) from error
        finally:
            if is_reserved:
                self.allowance.settle(most, made)
        return await self._step(url, crawl.model_copy(update={"may_render": True}))

    async def _check(self, url: str) -> None:
        if not (await self.robots(url)).allow(url):
            message = f"The site's robots.txt does not let crawlers read {named(url)}"
            raise RefdeskError(Code.BLOCKED, f"{message}. web_fetch can read a page that you name.")

    async def _load_robots(self, address: str) -> Robots:
        if not (reply := await self._memory.get(ListingReply, address)):
            reply = last = await self._list(SiteFile(address, "robots"))
            for _ in range(_MOST_REDIRECTS):
                if last.location:
                    last = await self._list(SiteFile(last.location, "robots"))
            reply = reply.model_copy(update={"listing": last.listing})
            await self._memory.put(reply, address)
        return await in_thread(Robots, reply.listing.rules, reply.is_private)

    def _heed(self, error: RefdeskError) -> None:
        if (error.details or {}).get("status") == 429:
            self.allowance.stop()

    def _seconds_left(self) -> float:
        return max(self._deadline - asyncio.get_running_loop().time(), 0.01)


def is_lasting(error: RefdeskError) -> bool:
    """Whether asking again soon would fail in the same way."""
    status = (error.details or {}).get("status", 0)
    passing = (Code.TIMEOUT, Code.UNREACHABLE, Code.UNAVAILABLE, Code.SKIPPED)
    return error.code not in passing and status != 429 and status < 500


def _without_count(error: RefdeskError) -> RefdeskError:
    details = {name: x for name, x in (error.details or {}).items() if name != "requests"}
    return RefdeskError(error.code, error.message, details)


def _too_many_redirects() -> RefdeskError:
    message = f"The URL redirects more than the limit of {_MOST_REDIRECTS} times."
    return RefdeskError(Code.HTTP_ERROR, message)
