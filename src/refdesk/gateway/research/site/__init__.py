"""Finds and reads the pages of one site that are likeliest to answer a question."""

import asyncio
from contextlib import closing

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.folders import page_key
from refdesk.common.listing import Entry
from refdesk.common.threads import checkpoint, in_thread
from refdesk.gateway.backends import Backends
from refdesk.gateway.research.gathering import Gathering, Outcome, Reading
from refdesk.gateway.research.inquiry import Found, Inquiry
from refdesk.gateway.research.site.allowance import MOST_REQUESTS, Spent
from refdesk.gateway.research.site.crawler import Crawler
from refdesk.gateway.research.site.discovery import Opened, open_site
from refdesk.gateway.research.site.exploration import Exploration
from refdesk.gateway.research.site.files import list_pending
from refdesk.gateway.research.site.gaps import gaps_in
from refdesk.gateway.research.site.likelihood import Likely, rank_pages
from refdesk.gateway.research.site.memory import Memory
from refdesk.gateway.research.site.robots import Robots
from refdesk.gateway.research.site.suggestions import may_tell_engine, suggested_pages
from refdesk.gateway.research.site.visits import Visits

_FIRST_CRAWL_REQUESTS, _LATER_CRAWL_REQUESTS = 36, 10
_LATER_FILES = 2
# The rest of the time is for the last pages, and for ranking their passages.
_CRAWL_SHARE = 0.7
_MOST_CANDIDATES = 30
# Judging an address by robots.txt is slow, and only the first of a ranking are ever asked for.
_MOST_JUDGED = 2000


async def read_site(backends: Backends, inquiry: Inquiry, name: str) -> Found:
    """`name` is the `site` argument."""
    reach = await backends.extractor.reach()
    memory = Memory(backends.cache, backends.settings.cache_ttl_seconds, reach.digest)
    crawler = Crawler(backends.extractor, backends.pages, memory, inquiry.options, inquiry.deadline)
    try:
        async with asyncio.timeout_at(inquiry.deadline):
            opened = await open_site(name, crawler, memory, inquiry.report)
            site = opened.site
            robots = Robots("") if site.is_listed_by_api else await crawler.robots(site.folder)
    except TimeoutError:
        message = f"The site did not answer within {inquiry.seconds:g} s. Raise timeout_seconds."
        raise RefdeskError(Code.TIMEOUT, message) from None
    with closing(Visits(site, crawler)) as visits:
        search = _SiteSearch(opened, inquiry, crawler, visits, robots)
        found = await search.run(backends)
    if search.has_learned:
        await memory.put(site, site.folder, site.age_seconds)
    return found


class _SiteSearch:
    def __init__(
        self, opened: Opened, inquiry: Inquiry, crawler: Crawler, visits: Visits, robots: Robots
    ) -> None:
        self._site = opened.site
        self._warnings = opened.warnings
        self._inquiry = inquiry
        self._crawler = crawler
        self._visits = visits
        self._robots = robots
        self._suggested: list[str] = []
        self._forbidden = 0
        self.has_learned = False
        if opened.first:
            visits.keep(*opened.first)

    async def run(self, backends: Backends) -> Found:
        site, inquiry, allowance = self._site, self._inquiry, self._crawler.allowance
        if not site.has_text_index:
            later = allowance.used + _LATER_CRAWL_REQUESTS
            allowance.planned = (
                min(later, MOST_REQUESTS) if site.is_explored else _FIRST_CRAWL_REQUESTS
            )
        if not site.is_listed_by_api and may_tell_engine(site.folder, backends.settings):
            entries = await suggested_pages(backends.search, inquiry.filters, site.folder)
            site.add(entries)
            self._suggested = [page_key(entry.url) for entry in entries]
        if site.is_explored and site.pending:
            await list_pending(site, self._crawler, _LATER_FILES)
            self.has_learned = True
        until = inquiry.deadline - (1 - _CRAWL_SHARE) * inquiry.seconds
        ranked = await Exploration(site, self._visits, allowance, inquiry).run(self._rank, until)
        candidates = [page.entry for page in ranked[:_MOST_CANDIDATES] if page.score]
        outcomes = await self._gather(candidates or [page.entry for page in ranked[:1]])
        self.has_learned |= await self._visits.learn() or not site.is_explored
        site.is_explored = True
        read = [url for url, outcome in outcomes.items() if isinstance(outcome, Reading)]
        warnings = [*self._warnings, *gaps_in(site, read, self._forbidden, allowance.delay_seconds)]
        if not outcomes:
            warnings.append(f"No page of {site.folder} could be read for this question.")
        titles = dict.fromkeys(outcomes, "") | {
            self._visits.address_of(x.url): x.title for x in candidates
        }
        return Found(outcomes, titles, warnings)

    async def _gather(self, candidates: list[Entry]) -> dict[str, Outcome]:
        inquiry, visits = self._inquiry, self._visits
        await inquiry.report(f"Reading the best of {len(self._site.entries)} pages")
        gathering = Gathering(
            visits.open, inquiry.query, [x.url for x in candidates], inquiry.wanted
        )
        outcomes: dict[str, Outcome] = {}
        for url, outcome in (await gathering.run(inquiry.deadline, inquiry.report)).items():
            if not isinstance(outcome, Spent):
                outcomes.setdefault(visits.address_of(url), outcome)
        return outcomes

    async def _rank(self) -> list[Likely]:
        """Brings the map up to date first. A page may have named an index that was not known."""
        known_files = len(self._site.files)
        self.has_learned |= await self._visits.learn()
        if len(self._site.files) > known_files:
            self._site.pending.reverse()
            await list_pending(self._site, self._crawler, 1)
        return await in_thread(self._permitted)

    def _permitted(self) -> list[Likely]:
        ranked = rank_pages(self._site, self._inquiry.query, self._suggested)
        filters = self._inquiry.filters
        if filters.include_domains or filters.exclude_domains:
            ranked = [page for page in ranked if filters.admit(page.entry.url)]
        permitted, self._forbidden = [], 0
        for place, page in enumerate(ranked):
            checkpoint()
            if place >= _MOST_JUDGED or self._robots.allow(page.entry.url):
                permitted.append(page)
            elif page.score and place < self._inquiry.wanted:
                self._forbidden += 1
        return permitted
