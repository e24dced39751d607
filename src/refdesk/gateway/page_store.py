"""Finished pages: from the cache when it has them, otherwise from an extractor."""

import time

from pydantic import BaseModel

from refdesk.common.pages import Extractor, Page, PageRequest
from refdesk.common.settings import Settings
from refdesk.common.urls import normalize_url
from refdesk.gateway.cache import Cache, cache_key
from refdesk.gateway.fetch_options import Fetched, FetchOptions
from refdesk.gateway.flights import Flights
from refdesk.gateway.metrics import Metrics

_CONTINUATION_SECONDS = 300
_REVALIDATION_SECONDS = 24 * 3600


class _Copy(BaseModel):
    page: Page
    fresh_until: float


class PageStore:
    def __init__(
        self, extractor: Extractor, cache: Cache, settings: Settings, metrics: Metrics
    ) -> None:
        self._extractor = extractor
        self._cache = cache
        self._settings = settings
        self._ttl_seconds = settings.cache_ttl_seconds
        self._metrics = metrics
        self._flights: Flights[Fetched] = Flights()

    async def get(self, url: str, options: FetchOptions) -> Fetched:
        """`url` must be one that `normalize_url` accepts. Raises `RefdeskError`."""
        url = normalize_url(url)
        # The cache lookup is inside the flight, so that no caller can slip between a fetch's
        # end and its storing.
        return await self._flights.join((url, options), lambda: self._load(url, options))

    async def keep_for_continuation(self, fetched: Fetched) -> None:
        """Call this on handing out part of a page, so that the rest comes from the same copy."""
        if fetched.page.no_store and not fetched.cached and self._ttl_seconds:
            copy = _Copy(page=fetched.page, fresh_until=time.time() + _CONTINUATION_SECONDS)
            await self._cache.put(fetched.key, copy, _CONTINUATION_SECONDS)

    async def _load(self, url: str, options: FetchOptions) -> Fetched:
        # `render` is not in the key: a browser's copy replaces a direct one that fell short.
        key = cache_key("page", url, options.style)
        copy = await self._usable_copy(key, options)
        if copy and copy.fresh_until > time.time():
            self._metrics.cache_lookups.labels("page", "hit").inc()
            return Fetched(copy.page, True, key)
        request = PageRequest(
            url=url,
            style=options.style,
            render=options.render,
            timeout_seconds=options.timeout_seconds or self._settings.mcp_timeout,
            browser_timeout_seconds=options.timeout_seconds or self._settings.browser_timeout,
            validators=copy.page.validators if copy else None,
        )
        page = await self._extractor.fetch(request)
        if page:
            self._metrics.pages_fetched.labels(page.via).inc()
            fetched = Fetched(page, False, key)
        else:
            assert copy, "only a request with validators can find the page unchanged"
            fetched = Fetched(copy.page, True, key)
        self._metrics.cache_lookups.labels("page", "miss" if page else "revalidated").inc()
        await self._store(key, fetched.page)
        return fetched

    async def _usable_copy(self, key: str, options: FetchOptions) -> _Copy | None:
        if options.fresh or not self._ttl_seconds:
            return None
        copy = await self._cache.get(key, _Copy)
        unwanted_route = {"always": "direct", "never": "browser"}.get(options.render)
        return copy if copy and copy.page.via != unwanted_route else None

    async def _store(self, key: str, page: Page) -> None:
        if not self._ttl_seconds:
            return
        if page.no_store:
            await self._cache.delete(key)
            return
        copy = _Copy(page=page, fresh_until=time.time() + self._ttl_seconds)
        kept_stale_seconds = _REVALIDATION_SECONDS if page.validators else 0
        await self._cache.put(key, copy, self._ttl_seconds + kept_stale_seconds)
