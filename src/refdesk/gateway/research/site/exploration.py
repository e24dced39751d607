"""Crawls a site that has no index of its text, in waves."""

import asyncio

from refdesk.common.threads import in_thread
from refdesk.gateway.research.inquiry import Inquiry
from refdesk.gateway.research.site.crawler import Crawler
from refdesk.gateway.research.site.files import list_pending
from refdesk.gateway.research.site.frontier import next_hubs, next_pages
from refdesk.gateway.research.site.likelihood import Likely
from refdesk.gateway.research.site.ranker import Ranker
from refdesk.gateway.research.site.site_map import SiteMap
from refdesk.gateway.research.site.visits import Visits

_FIRST_REQUESTS, _LATER_REQUESTS = 30, 10
_LATER_FILES = 2
_PAGES_IN_WAVE = 12
# Shares of the call's time. The rest is for the last pages, and for ranking their passages.
_CRAWL_SHARE = 0.7
# A slow page holds up the crawl for no longer than this, and may still arrive later.
_WAVE_SHARE = 0.15


async def explore(
    site: SiteMap, inquiry: Inquiry, crawler: Crawler, visits: Visits, ranker: Ranker
) -> list[Likely]:
    """Every page that is known at the end, best first."""
    if site.has_text_index:
        return await ranker.rank()
    allowance, clock = crawler.allowance, asyncio.get_running_loop().time
    until = inquiry.deadline - (1 - _CRAWL_SHARE) * inquiry.seconds
    allowance.plan(allowance.used + _LATER_REQUESTS if site.is_explored else _FIRST_REQUESTS)
    # A later question has only one wave, which must already follow the meaning of titles.
    if has_compared := site.is_explored:
        await list_pending(site, crawler, _LATER_FILES)
        await ranker.compare_titles(await ranker.rank())
    while True:
        ranked = await ranker.rank()
        if site.has_text_index or clock() >= until:
            return ranked
        read = [page.key for page in ranked if page.key in site.read]
        visits.forget_all_but(read[: 2 * inquiry.wanted])
        room, tried = min(_PAGES_IN_WAVE, allowance.left), set(visits.tried)
        hubs = await in_thread(next_hubs, site, ranked, set(visits.hubs), room)
        pages = (
            [] if hubs else await in_thread(next_pages, site, ranked, tried, inquiry.wanted, room)
        )
        wave: list[asyncio.Task[object]] = [
            *map(visits.list_links, hubs),
            *map(visits.start, pages),
        ]
        if not wave:
            return ranked
        seconds = _WAVE_SHARE * inquiry.seconds + len(wave) * allowance.delay_seconds
        wave_end = min(clock() + seconds, until)
        await inquiry.report(f"Read {len(site.read)} of {len(site.entries)} known pages")
        if pages and not has_compared:
            has_compared = True
            await ranker.compare_titles(ranked)
        await asyncio.wait(wave, timeout=wave_end - clock())
        known_files = len(site.files)
        await visits.learn()
        # A page has named a generator's index, which is first in the queue.
        if len(site.files) > known_files:
            await list_pending(site, crawler, 1)
