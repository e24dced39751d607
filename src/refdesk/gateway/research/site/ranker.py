"""Ranks the pages that one call may read: by words, and by the meaning of their titles."""

import asyncio
from contextlib import suppress
from functools import cache
from typing import NamedTuple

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
from refdesk.gateway.research.site.scope import editions_in, without_editions
from refdesk.gateway.research.site.site_map import SiteMap

# A long robots.txt is slow to apply, and the crawler judges any other page when its turn comes.
_MOST_JUDGED = 200
# Dead links are common, so only the loss of one of the very best pages is worth a warning.
_TELLING_PLACES = 3


class LeftOut(NamedTuple):
    """Likely pages that robots.txt forbids or that are lost, and how many others are unread."""

    forbidden: list[str]
    lost: list[str]
    unread: int


class Ranker:
    """`left_out` tells of the last ranking."""

    def __init__(
        self, site: SiteMap, inquiry: Inquiry, robots: Robots, reader: Reader, suggested: list[str]
    ) -> None:
        self.left_out = LeftOut([], [], 0)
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
        if not self._site.has_text_index:
            ranked = _one_edition(ranked, self._site, self._inquiry.query)
        allowed, forbidden, lost = [], [], []
        for place, page in enumerate(ranked):
            checkpoint()
            url = page.entry.url
            if page.key in self._site.lost:
                lost += [url] * bool(page.score and place < _TELLING_PLACES)
            elif place < _MOST_JUDGED and not self._allows(url):
                forbidden += [url] * bool(page.score and place < self._inquiry.wanted)
            else:
                allowed.append(page)
        unread = sum(page.key not in self._site.read for page in allowed)
        self.left_out = LeftOut(forbidden, lost, unread)
        return allowed


def _one_edition(ranked: list[Likely], site: SiteMap, query: str) -> list[Likely]:
    """Without the other versions and languages of a page that is there in the preferred one.

    That is the one that the question names, or else the one that the site opens with.
    """
    editions = {page.key: editions_in(page.entry.url, site.folder) for page in ranked}
    asked = {word for word in query.split() if any(map(str.isdigit, word))}
    named = next((each for each in editions.values() if asked.intersection(each)), None)
    preferred = named or editions_in(site.home, site.folder)
    if all(each == preferred for each in editions.values()):
        return ranked
    paths = {page.key: without_editions(page.entry.url, site.folder) for page in ranked}
    covered = {path for key, path in paths.items() if editions[key] == preferred}
    # A page that only offers the versions to choose from stands for none of them.
    covered -= {without_editions(site.home, site.folder)}
    return [x for x in ranked if editions[x.key] == preferred or paths[x.key] not in covered]
