"""Answers a question from pages: by words, and then by meaning if those do not settle it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from cachetools import LRUCache
from pydantic import BaseModel, ConfigDict

from refdesk.common.pages import Page
from refdesk.common.threads import in_thread
from refdesk.gateway.pages.cache import Cache, cache_key
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.reading.model import Model
from refdesk.text.answers import Answer, answer_from
from refdesk.text.index import Index, Source, chunk_chars_for
from refdesk.text.passages import Measure
from refdesk.text.ranking import Candidate, by_words, shortlist, with_meaning

if TYPE_CHECKING:
    from refdesk.text.embedding import Embedder

_LIMIT_BYTES = 40_000_000
_LARGE_PAGE_CHARS = 2_000_000
# A gist is about 450 characters of a page, and takes the model 5 to 15 ms.
GISTS_IN_CALL = 200
_FEWEST_GISTS = 30
_MOST_TITLES = 5000


class _Vectors(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    by_gist: dict[int, bytes]


class Reader:
    """Keeps the indexes of the pages that were asked about lately, which never go stale."""

    def __init__(
        self, model: Model, cache: Cache, ttl_seconds: int, limit_bytes: int = _LIMIT_BYTES
    ) -> None:
        self.model = model
        self._cache = cache
        self._ttl_seconds = ttl_seconds
        # An index that is over the limit takes the whole store, until the next page's is built.
        self._indexes: LRUCache[str, Index] = LRUCache(
            limit_bytes, getsizeof=lambda index: min(index.size_bytes, limit_bytes)
        )
        self._titles: LRUCache[str, bytes] = LRUCache(_MOST_TITLES)
        self._merger: RequestMerger[Index] = RequestMerger()
        # These leave a thread free for quick work.
        self._large_builds, self._embeddings = asyncio.Semaphore(1), asyncio.Semaphore(2)

    async def answer(
        self,
        query: str,
        parts: Sequence[tuple[Page, range]],
        budget: int,
        measure: Measure,
        model_deadline: float,
        most_gists: int = GISTS_IN_CALL,
    ) -> Answer:
        """`parts` are pages with the offsets that may be quoted.

        At `model_deadline`, by the loop's clock, ranking by words has to do.
        """
        pages = [page for page, _ in parts]
        sources = [Source(x.document, await self._index(x, budget), span) for x, span in parts]
        candidates = await in_thread(by_words, query, sources)
        if gists := shortlist(query, candidates, sources, max(most_gists, _FEWEST_GISTS)):
            with suppress(TimeoutError):
                async with asyncio.timeout_at(model_deadline):
                    candidates = await self._add_meaning(query, candidates, gists, sources, pages)
        return await in_thread(answer_from, candidates, sources, budget, measure)

    async def title_similarities(self, query: str, titles: Sequence[str]) -> list[float] | None:
        """How near in meaning each title is to `query`, or None if there is no model."""
        if not (embedder := await self.model.embedder()):
            return None
        vectors = {title: self._titles[title] for title in titles if title in self._titles}
        async with self._embeddings:
            await in_thread(embedder.embed_titles, titles, vectors)
        self._titles.update(vectors)
        return await in_thread(embedder.similarities, query, [vectors[title] for title in titles])

    async def _index(self, page: Page, budget: int) -> Index:
        async def build() -> Index:
            if len(page.document.text) < _LARGE_PAGE_CHARS:
                return await in_thread(Index, page.document, size)
            async with self._large_builds:
                return await in_thread(Index, page.document, size)

        size = chunk_chars_for(page.document, budget)
        key = _key("index", page, size)
        if (index := self._indexes.get(key)) is None:
            index = self._indexes[key] = await self._merger.run(key, build)
        return index

    async def _add_meaning(
        self,
        query: str,
        candidates: list[Candidate],
        gists: list[tuple[int, int]],
        sources: list[Source],
        pages: list[Page],
    ) -> list[Candidate]:
        if not (embedder := await self.model.embedder()):
            return candidates
        async with asyncio.TaskGroup() as group:
            for number, (source, page) in enumerate(zip(sources, pages, strict=True)):
                own = [gist for n, gist in gists if n == number]
                group.create_task(self._embed(embedder, source, page, own))
        vectors = [sources[number].indexed.vectors[gist] for number, gist in gists]
        similarities = await in_thread(embedder.similarities, query, vectors)
        return with_meaning(candidates, sources, dict(zip(gists, similarities, strict=True)))

    async def _embed(
        self, embedder: "Embedder", source: Source, page: Page, gists: list[int]
    ) -> None:
        """Embeddings are also cached, for other gateways and for when the index has gone."""
        vectors = source.indexed.vectors
        key = _key("vectors", page, source.indexed.chunk_chars, embedder.name)
        is_cached = self._ttl_seconds and not page.freshness.no_store
        if is_cached and gists - vectors.keys() and (kept := await self._cache.get(key, _Vectors)):
            vectors.update(kept.by_gist)
        if gists - vectors.keys():
            async with self._embeddings:
                await in_thread(embedder.embed_gists, source, gists)
            if is_cached:
                await self._cache.put(key, _Vectors(by_gist=vectors.copy()), self._ttl_seconds)


def _key(kind: str, page: Page, *more: object) -> str:
    """The revision covers only the text, which two pages may share and read differently."""
    document = page.document
    shape = (document.metadata.language, document.syntax, len(document.headings))
    return cache_key(kind, page.revision, *shape, *more)
