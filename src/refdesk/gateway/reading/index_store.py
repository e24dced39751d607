"""Indexes of the pages that were asked about lately."""

from cachetools import LRUCache

from refdesk.common.pages import Page
from refdesk.gateway.flights import Flights
from refdesk.gateway.reading.index import PageIndex, Source, build_index
from refdesk.gateway.reading.sections import Section

_LIMIT_BYTES = 20_000_000


class IndexStore:
    """An index depends on nothing but the page's content, so it never goes stale."""

    def __init__(self, limit_bytes: int = _LIMIT_BYTES) -> None:
        self._indexes: LRUCache[object, PageIndex] = LRUCache(
            limit_bytes, getsizeof=lambda index: index.size_bytes
        )
        self._flights: Flights[PageIndex] = Flights()

    async def source_for(self, page: Page, section: Section) -> Source:
        document = page.document
        # The revision covers only the text, which two pages may share and read differently.
        key = (page.revision, document.metadata.language, len(document.headings))
        index = self._indexes.get(key)
        if index is None:
            index = await self._flights.join(key, lambda: build_index(document))
            if index.size_bytes <= self._indexes.maxsize:
                self._indexes[key] = index
        blocks = index.blocks_within(section.start, section.end)
        return Source(document, index, range(section.start, section.end), blocks)


INDEXES = IndexStore()
