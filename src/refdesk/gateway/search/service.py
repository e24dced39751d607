"""One search: as many of the provider's pages as it takes, filtered and cached."""

import asyncio
from typing import TYPE_CHECKING

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.settings import Settings
from refdesk.gateway.pages.cache import Cache, cache_key
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.search.failures import ProviderError
from refdesk.gateway.search.models import (
    Hit,
    ProviderPage,
    SearchFilters,
    SearchProvider,
    SearchResult,
)

if TYPE_CHECKING:
    from refdesk.gateway.http.metrics import Metrics

# Results age faster than pages do.
_MAX_TTL_SECONDS = 900
# Some engine is nearly always resting, so results without it are kept too, but not for long.
_PARTIAL_TTL_SECONDS = 60
# Each page is a request to every engine, and engines ban clients that ask too much.
_MAX_PAGES_BEYOND_NEED = 4
_TYPICAL_PAGE_SIZE = 10
_MAX_SITE_OPERATORS = 5


class SearchService:
    def __init__(
        self, provider: SearchProvider, cache: Cache, settings: Settings, metrics: "Metrics"
    ) -> None:
        self._provider = provider
        self._cache = cache
        self._metrics = metrics
        self._timeout_seconds = settings.mcp_timeout
        self._ttl_seconds = min(settings.cache_ttl_seconds, _MAX_TTL_SECONDS)
        self._merger: RequestMerger[ProviderPage] = RequestMerger()
        self._gate = Gate(32, 1000, "Too many searches are waiting. Try again shortly.")

    async def search(self, filters: SearchFilters, count: int, page: int = 1) -> SearchResult:
        """Up to `count` results, from the provider's page number `page` and those after it."""
        pages: list[ProviderPage] = []
        warnings: list[str] = []
        try:
            await self._collect(pages, filters, count, page)
        except RefdeskError as error:
            if not pages:
                raise
            warnings.append(f"Further results are missing. {error.message}")
        hits = _wanted(pages, filters)[:count]
        warnings += [f"Engine failed: {failure}" for one in pages for failure in one.failures]
        warnings += pages[0].remarks
        if pages[0].failures and pages[0].answered and not pages[0].hits:
            warnings.append(
                f"Only {', '.join(pages[0].answered)} answered, and found nothing. "
                "The engines that failed might have results: try again later."
            )
        return SearchResult(
            query=filters.query,
            results=hits,
            answers=pages[0].answers or None,
            suggestions=pages[0].suggestions or None,
            warnings=list(dict.fromkeys(warnings)) or None,
        )

    async def health(self) -> Health:
        return await self._provider.health()

    async def _collect(
        self, pages: list[ProviderPage], filters: SearchFilters, count: int, first: int
    ) -> None:
        """Fills `pages` as it goes, so that what came before a failure is not lost."""
        seen: set[str] = set()
        last = first + count // _TYPICAL_PAGE_SIZE + _MAX_PAGES_BEYOND_NEED
        try:
            async with asyncio.timeout(self._timeout_seconds):
                for number in range(first, last):
                    pages.append(await self._page(filters, number))
                    urls = {hit.url for hit in pages[-1].hits}
                    if urls <= seen or len(_wanted(pages, filters)) >= count:
                        return
                    seen |= urls
        except TimeoutError:
            message = (
                f"{self._provider.name} did not answer within {self._timeout_seconds:g} s. "
                "Try again, or raise MCP_TIMEOUT."
            )
            if not pages and _is_default(filters, first):
                self._provider.record.requests.add(filters.query, message, any_query=False)
            raise RefdeskError(Code.TIMEOUT, message) from None

    async def _page(self, filters: SearchFilters, number: int) -> ProviderPage:
        text = _with_site_operators(filters)
        narrowing = (filters.language, filters.time_range, filters.categories, filters.engines)
        key = cache_key("search", self._provider.name, text, narrowing, number)
        return await self._merger.run(key, lambda: self._load(key, text, filters, number))

    async def _load(self, key: str, text: str, filters: SearchFilters, number: int) -> ProviderPage:
        cached = await self._cache.get(key, ProviderPage) if self._ttl_seconds else None
        self._metrics.cache_lookups.labels("search", "hit" if cached else "miss").inc()
        if cached:
            return cached
        async with self._gate.enter():
            page = await self._ask(text, filters, number)
        # An empty first page may be a block that the provider did not notice.
        if self._ttl_seconds and (page.hits or number > 1):
            longest = _PARTIAL_TTL_SECONDS if page.failures else self._ttl_seconds
            await self._cache.put(key, page, min(self._ttl_seconds, longest))
        return page

    async def _ask(self, text: str, filters: SearchFilters, number: int) -> ProviderPage:
        """The provider's page, unless no engine answered. Records the outcome for `health`."""
        record, is_default = self._provider.record, _is_default(filters, number)
        try:
            page = await self._provider.search(text, filters, number)
        except ProviderError as error:
            if error.any_query or is_default:
                record.requests.add(filters.query, error.message, any_query=error.any_query)
            raise
        record.requests.clear()
        if page.hits or page.answers or page.answered:
            if _has_default_engines(filters):
                record.default_engines.clear()
        # searx does not list resting engines as failures.
        elif page.failures or (is_default and page.answered == []):
            causes = "; ".join(page.failures) or "they are resting, or none is enabled"
            message = f"No search engine answered ({causes}). {self._provider.advice}"
            if is_default:
                record.default_engines.add(filters.query, message, any_query=bool(page.failures))
            message = " ".join([message, *page.remarks])
            raise RefdeskError(Code.UNAVAILABLE, message, {"engines": page.failures})
        return page


def _has_default_engines(filters: SearchFilters) -> bool:
    return not filters.engines and set(filters.categories) <= {"general"}


def _is_default(filters: SearchFilters, page: int) -> bool:
    """Whether the caller chose nothing but the query, so that a failure is not their doing."""
    any_language = filters.language in ("en", "all", "auto")
    return _has_default_engines(filters) and any_language and not filters.time_range and page == 1


def _with_site_operators(filters: SearchFilters) -> str:
    """Web engines then look in the right place. Others would take `site:` for a word to find."""
    on_web_engines = not filters.engines and set(filters.categories) <= {"general", "news"}
    if not on_web_engines or len(filters.include_domains) > _MAX_SITE_OPERATORS:
        return filters.query
    sites = " OR ".join(f"site:{domain}" for domain in filters.include_domains)
    return f"{filters.query} {sites}".strip()


def _wanted(pages: list[ProviderPage], filters: SearchFilters) -> list[Hit]:
    by_url: dict[str, Hit] = {}
    for page in pages:
        for hit in page.hits:
            by_url.setdefault(hit.url, hit)
    return [hit for hit in by_url.values() if filters.admit(hit.url)]
