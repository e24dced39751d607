"""Crawls a site that has no index of its text, likeliest pages first."""

import asyncio
import re
from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import chain, zip_longest

from refdesk.common.folders import page_key
from refdesk.gateway.research.inquiry import Inquiry
from refdesk.gateway.research.site.allowance import Allowance
from refdesk.gateway.research.site.likelihood import Likely
from refdesk.gateway.research.site.site_map import SiteMap
from refdesk.gateway.research.site.visits import Visits

_PAGES_IN_WAVE = 8
_MOST_HUBS = 8
_SETTLING_COVER = 0.9
# One slow page does not hold up the crawl for more than this share of the call's time.
_WAVE_SHARE = 0.15
_HUB_TITLE = re.compile(
    r"(?:\w+ ){0,3}index(?: of [\w ]{1,20})?|(?:table of )?contents|site ?map"
    r"|all \w+|quick.?reference",
    re.I,
)
_HUB_ADDRESS = re.compile(r"[\w-]index$|[/_-](?:toc|contents|sitemap)$|/(?:api-)?index-full$", re.I)


class Exploration:
    """Each wave reads the best pages that are known, and the best that are only named so far."""

    def __init__(
        self, site: SiteMap, visits: Visits, allowance: Allowance, inquiry: Inquiry
    ) -> None:
        self._site = site
        self._visits = visits
        self._allowance = allowance
        self._inquiry = inquiry
        self._hubs: dict[str, asyncio.Task[None]] = {}

    async def run(self, rank: Callable[[], Awaitable[list[Likely]]], until: float) -> list[Likely]:
        """`rank` brings the map up to date, and ranks it. Gives the last ranking."""
        site, clock = self._site, asyncio.get_running_loop().time
        try:
            while True:
                ranked = await rank()
                self._visits.forget_all_but(
                    x.key for x in self._read(ranked)[: 2 * self._inquiry.wanted]
                )
                if (
                    site.has_text_index
                    or clock() >= until
                    or not (wave := self._start_wave(ranked))
                ):
                    return ranked
                await self._inquiry.report(
                    f"Read {len(site.read)} of {len(site.entries)} known pages"
                )
                seconds = min(_WAVE_SHARE * self._inquiry.seconds, until - clock())
                delays = len(wave) * self._allowance.delay_seconds
                await asyncio.wait(wave, timeout=min(seconds + delays, until - clock()))
        finally:
            for task in self._hubs.values():
                task.cancel()

    def _read(self, ranked: list[Likely]) -> list[Likely]:
        return [page for page in ranked if page.key in self._site.read]

    def _start_wave(self, ranked: list[Likely]) -> list[asyncio.Task[object]]:
        site, visits, wanted = self._site, self._visits, self._inquiry.wanted
        room = min(_PAGES_IN_WAVE, self._allowance.left)
        if room and (hubs := self._next_hubs(ranked)[:room]):
            self._hubs |= {x.key: asyncio.create_task(visits.list_links(x.entry.url)) for x in hubs}
            return [self._hubs[hub.key] for hub in hubs]
        untried = [page for page in ranked if page.key not in visits.tried]
        due = [page for page in ranked[:wanted] if page.score and page.key not in visits.tried]
        read = self._read(ranked)
        is_settled = any(x.cover > _SETTLING_COVER and x.has_names for x in read[:1])
        new = (
            []
            if is_settled and not due
            else _varied([x for x in untried if x.key not in site.read], room)
        )
        pages = {x.key: x for x in chain(*zip_longest(due, new)) if x}
        return [visits.start(page.entry.url) for page in list(pages.values())[:room]]

    def _next_hubs(self, ranked: list[Likely]) -> list[Likely]:
        """The site's own lists, such as an index of terms, name many pages in one request."""
        site = self._site
        if site.has_name_index or site.is_listed_by_api or site.is_explored:
            return []
        top = page_key(site.folder)
        hubs = [
            page
            for page in ranked
            if page.key == top
            or _HUB_TITLE.fullmatch(page.entry.title)
            or _HUB_ADDRESS.search(page.key)
            if page.key not in site.listed and page.key not in self._hubs
        ]
        return sorted(hubs, key=lambda x: x.key.count("/"))[: _MOST_HUBS - len(self._hubs)]


def _varied(pages: list[Likely], most: int) -> list[Likely]:
    """Where the words give no lead: near the top first, and few of a series such as a calendar."""
    matching = [page for page in pages[:most] if page.score]
    if len(matching) == most:
        return matching
    seen: Counter[str] = Counter()

    def remoteness(page: Likely) -> tuple[int, int]:
        seen[shape := re.sub(r"\d+|=[^&]*", "0", page.key)] += 1
        return seen[shape] + ("?" in page.key), page.key.count("/")

    return [*matching, *sorted(pages[len(matching) :], key=remoteness)][:most]
