"""The pages of a site that one call reads, each at most once, and what they add to its map."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.folders import address_in, page_key
from refdesk.common.listing import Entry, Listing, SiteFile
from refdesk.common.pages import Crawl
from refdesk.common.threads import in_thread
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.research.site.crawler import Crawler, is_lasting
from refdesk.gateway.research.site.files import expect_files
from refdesk.gateway.research.site.site_map import SiteMap


class Visits:
    """The map changes only in `learn`, so that it can be ranked while pages load."""

    def __init__(self, site: SiteMap, crawler: Crawler, first: tuple[str, Fetched] | None) -> None:
        """`first` is a page that has been read already, with its address."""
        self._site = site
        self._crawler = crawler
        self._tasks: dict[str, asyncio.Task[Fetched | RefdeskError]] = {}
        self._listings: list[tuple[str, Listing]] = []
        self._gone: list[str] = []
        self._lost: set[str] = set()
        self._addresses: dict[str, str] = {}
        self.tried: set[str] = set()
        self.hubs: dict[str, asyncio.Task[None]] = {}
        self.has_learned = False
        if first:
            self._tasks[page_key(first[0])] = asyncio.create_task(asyncio.sleep(0, first[1]))
            self.tried.add(page_key(first[0]))

    def address_of(self, url: str) -> str:
        """Where the page turned out to be."""
        return self._addresses.get(url, url)

    def start(self, url: str) -> asyncio.Task[Fetched | RefdeskError]:
        if (key := page_key(url)) not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._read(url))
            self.tried.add(key)
        return self._tasks[key]

    @asynccontextmanager
    async def open(self, url: str) -> AsyncIterator[Fetched]:
        if isinstance(outcome := await self.start(url), RefdeskError):
            raise outcome
        yield outcome

    def list_links(self, url: str) -> asyncio.Task[None]:
        """For a page that is only wanted for its links, which is quicker than converting it."""
        task = self.hubs[page_key(url)] = asyncio.create_task(self._list_links(url))
        return task

    async def learn(self) -> None:
        """Puts what has arrived into the map."""
        site, listings, gone = self._site, self._listings, self._gone
        self._listings, self._gone = [], []
        self.has_learned |= not self._lost <= site.lost
        site.lost |= self._lost
        for url in gone:
            site.remove(url)
        for url, listing in listings:
            site.listed.add(page_key(url))
            if listing.own:
                site.add_read(replace(listing.own, url=url))
            if not site.is_listed_by_api:
                site.is_cut |= listing.is_cut
                expect_files(site, Listing(indexes=listing.indexes))
        if listings and not site.is_listed_by_api:
            await in_thread(site.add, [x for _, listing in listings for x in listing.entries])
        self.has_learned |= bool(listings or gone)

    def forget_all_but(self, keys: Iterable[str]) -> None:
        """A crawl passes many pages, which may be large."""
        for key in self._tasks.keys() - keys:
            if self._tasks[key].done() and isinstance(self._tasks[key].result(), Fetched):
                del self._tasks[key]

    def close(self) -> None:
        for task in [*self._tasks.values(), *self.hubs.values()]:
            task.cancel()

    async def _list_links(self, url: str) -> None:
        site = self._site
        try:
            listing = await self._crawler.list_pages(
                SiteFile(url, "links"), site.folder, site.language
            )
        except RefdeskError as error:
            if error.code is Code.NOT_FOUND:
                self._gone.append(url)
            elif is_lasting(error):
                self._listings.append((url, Listing()))
        else:
            self._listings.append((url, listing))

    async def _read(self, url: str) -> Fetched | RefdeskError:
        site = self._site
        try:
            address, fetched = await self._crawler.read(url, self._crawl_for, site.is_listed_by_api)
            # The browser follows redirects by itself, and so did the fetch of a cached copy.
            self._check_inside(fetched.page.final_url)
        except RefdeskError as error:
            if error.code is Code.NOT_FOUND or isinstance(error, _Outside):
                self._lost.add(page_key(url))
            elif error.code is Code.UNSUPPORTED_CONTENT:
                self._gone.append(url)
            return error
        self._addresses[url] = address
        if page_key(address) != page_key(url):
            self._gone.append(url)
            moved = replace(site.entries.get(page_key(url)) or Entry(url), url=address)
            self._listings.append((url, Listing(entries=(moved,))))
            self._tasks.setdefault(page_key(address), self._tasks[page_key(url)])
            self.tried.add(page_key(address))
        if listing := fetched.page.listing:
            self._listings.append((address, listing))
        return fetched

    def _crawl_for(self, url: str) -> Crawl:
        site = self._site
        self._check_inside(url)
        is_known = site.has_text_index or page_key(url) in site.read
        return Crawl() if is_known else Crawl(links_in=site.folder, language=site.language)

    def _check_inside(self, url: str) -> None:
        if not (self._site.is_listed_by_api or address_in(self._site.folder, url)):
            raise _Outside(Code.SKIPPED, f"Skipped: it leads out of {self._site.folder}")


class _Outside(RefdeskError):
    pass
