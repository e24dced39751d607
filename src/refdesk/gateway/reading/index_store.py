"""Indexes of the pages that were asked about lately."""

import anyio
from cachetools import LRUCache

from refdesk.common.document import Document
from refdesk.common.pages import Page
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.reading.index import PageIndex, Source, build_index
from refdesk.gateway.reading.sections import Section

_LIMIT_BYTES = 40_000_000
# Building needs memory of its own, and builds share one core, so taking turns loses no time.
_LARGE_PAGE_CHARS = 2_000_000


class IndexStore:
    """An index depends on nothing but the page's content, so it never goes stale."""

    def __init__(self, limit_bytes: int = _LIMIT_BYTES) -> None:
        # An index that is over the limit takes the whole store, until the next page's is built.
        self._indexes: LRUCache[object, PageIndex] = LRUCache(
            limit_bytes, getsizeof=lambda index: min(index.size_bytes, limit_bytes)
        )
        self._merger: RequestMerger[PageIndex] = RequestMerger()
        # Unlike asyncio's, this one is not tied to the first event loop that waits for it.
        self._large_builds = anyio.Semaphore(1)

    async def source_for(self, page: Page, section: Section) -> Source:
        document = page.document
        # The revision covers only the text, which two pages may share and read differently.
        key = (page.revision, document.metadata.language, len(document.headings))
        index = self._indexes.get(key)
        if index is None:
            index = self._indexes[key] = await self._merger.run(key, lambda: self._build(document))
        blocks = index.blocks_within(section.start, section.end)
        return Source(document, index, range(section.start, section.end), blocks)

    async def _build(self, document: Document) -> PageIndex:
        if len(document.text) < _LARGE_PAGE_CHARS:
            return await build_index(document)
        async with self._large_builds:
            return await build_index(document)


INDEXES = IndexStore()
