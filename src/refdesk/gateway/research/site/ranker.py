"""Ranks the pages that one call may read: by words, and by the meaning of their titles."""

import asyncio
from contextlib import suppress
from functools import cache

from refdesk.common.threads import checkpoint, in_thread
from refdesk.gateway.reading.reader import Reader
from refdesk.gateway.research.inquiry import Inquiry
from refdesk.gateway.research.site.likelihood import (
    Likely,
    rank_pages,
    titles_to_compare,
    with_meaning,
)
from refdesk.gateway.research.site.robots import Robots
from refdesk.gateway.research.site.site_map import SiteMap

# A long robots.txt is slow to apply, and the crawler judges any other page when its turn comes.
_MOST_JUDGED = 200


class Ranker:
    """`forbidden` counts the best pages of the last ranking that robots.txt took out."""

    def __init__(
        self, site: SiteMap, inquiry: Inquiry, robots: Robots, reader: Reader, suggested: list[str]
    ) -> None:
        self.forbidden = 0
        self._site = site
        self._inquiry = inquiry
        self._allows = cache(robots.allow)
        self._reader = reader
        self._suggested = suggested
        self._similarities: dict[str, float] = {}

    async def rank(self) -> list[Likely]:
        ranked = await in_thread(self._by_words)
        return with_meaning(ranked, self._similarities) if self._similarities else ranked

    async def compare_titles(self, ranked: list[Likely]) -> None:
        """Has the embedding model read the best titles, for the rankings that follow."""
        query = self._inquiry.query
        if titles := titles_to_compare(self._site, query, ranked):
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._inquiry.deadline):
                    found = await self._reader.title_similarities(query, [*titles.values()])
                    self._similarities = dict(zip(titles, found or (), strict=False))

    def _by_words(self) -> list[Likely]:
        ranked = rank_pages(self._site, self._inquiry.query, self._suggested)
        filters = self._inquiry.filters
        if filters.include_domains or filters.exclude_domains:
            ranked = [page for page in ranked if filters.admit(page.entry.url)]
        allowed, self.forbidden = [], 0
        for place, page in enumerate(ranked[:_MOST_JUDGED]):
            checkpoint()
            if self._allows(page.entry.url):
                allowed.append(page)
            elif page.score and place < self._inquiry.wanted:
                self.forbidden += 1
        return allowed + ranked[_MOST_JUDGED:]
