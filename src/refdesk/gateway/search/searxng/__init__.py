"""Searches through SearXNG, or the older searx."""

import asyncio
import math
from contextlib import suppress
from time import monotonic

import httpx

from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.health import Health
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.search.failures import ProviderError, SearchRecord
from refdesk.gateway.search.models import ProviderPage, SearchFilters
from refdesk.gateway.search.searxng.catalog import Catalog, failed_engines, remarks
from refdesk.gateway.search.searxng.health import SearxngHealth
from refdesk.gateway.search.searxng.query import parameters
from refdesk.gateway.search.searxng.reply import read_page, unavailable

_MAX_REPLY_BYTES = 10_000_000
_CATALOG_TIMEOUT_SECONDS = 2
_CATALOG_TTL_SECONDS = 60


class Searxng:
    name = "SearXNG"
    advice = "Try again later, or name other engines. If it lasts, check SearXNG's network and log."

    def __init__(self, client: httpx.AsyncClient) -> None:
        self.record = SearchRecord()
        self._client = client
        self._health = SearxngHealth(client, self.record)
        self._catalog: Catalog | None = None
        self._catalog_read_at = -math.inf
        self._catalog_reads: RequestMerger[None] = RequestMerger()

    async def search(self, text: str, filters: SearchFilters, page: int) -> ProviderPage:
        try:
            found = read_page(*await self._get("/search", parameters(text, filters, page)))
        except httpx.RequestError as error:
            # The health check sees this for itself, and sees at once when it is over.
            message = unavailable(f"cannot be reached ({describe(error)})").message
            raise RefdeskError(Code.UNAVAILABLE, message) from error
        except ProviderError:
            self._health.probe_again()
            raise
        if found.answered is None and found.failures and not found.hits:
            found.answered = await self._presumed_answered(filters, found)
        if filters.engines or filters.categories or filters.time_range:
            found.remarks += remarks(await self._read_catalog(), filters, found)
        return found

    async def health(self) -> Health:
        return await self._health.check()

    async def _presumed_answered(
        self, filters: SearchFilters, found: ProviderPage
    ) -> list[str] | None:
        """For when a proxy has removed the header that names the engines that answered."""
        if not (catalog := await self._read_catalog()):
            return None
        failed = failed_engines(found)
        return [
            engine.name
            for engine in catalog.chosen(filters)
            # Those without pages include converters and translators, which skip most queries.
            if engine.paging
            and engine.name not in failed
            and (engine.time_range_support or not filters.time_range)
        ]

    async def _read_catalog(self) -> Catalog | None:
        """The last one that could be read, if any. A search does not depend on it."""
        if monotonic() - self._catalog_read_at > _CATALOG_TTL_SECONDS:
            await self._catalog_reads.run("/config", self._refresh_catalog)
        return self._catalog

    async def _refresh_catalog(self) -> None:
        with suppress(httpx.RequestError, ProviderError, TimeoutError, ValueError):
            async with asyncio.timeout(_CATALOG_TIMEOUT_SECONDS):
                _, body = await self._get("/config", {})
            self._catalog = Catalog.model_validate_json(body)
        self._catalog_read_at = monotonic()

    async def _get(self, path: str, query: dict[str, str]) -> tuple[httpx.Response, bytes]:
        # The reasons in `unresponsive_engines` follow this header.
        headers = {"accept-language": "en"}
        body = bytearray()
        async with self._client.stream("GET", path, params=query, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise ProviderError(
                        f"SearXNG's reply is over the limit of {_MAX_REPLY_BYTES // 10**6} MB. "
                        "Try other words, or name fewer engines.",
                        code=Code.TOO_LARGE,
                    )
        return response, bytes(body)
