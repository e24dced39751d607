"""Searches from this process with the ddgs library, for when there is no SearXNG."""

import asyncio

from refdesk.common.health import Health
from refdesk.gateway.search.failures import SearchRecord
from refdesk.gateway.search.models import ProviderPage, SearchFilters

_IN_USE = "SEARXNG_URL is unset, so the ddgs library searches."


class EmbeddedSearch:
    name = "The embedded search"
    advice = "Check the network and try again later, or set SEARXNG_URL to a SearXNG server."

    def __init__(self) -> None:
        self.record = SearchRecord()

    async def search(self, text: str, filters: SearchFilters, page: int) -> ProviderPage:
        return await asyncio.to_thread(_search, text, filters, page)

    async def health(self) -> Health:
        """Only real searches tell, because any probe would be a query to a public engine."""
        if problem := self.record.problem():
            return Health(status="down", detail=f"{_IN_USE} {problem}")
        return Health(status="unset", detail=_IN_USE)


def _search(text: str, filters: SearchFilters, page: int) -> ProviderPage:
    from refdesk.gateway.search import ddgs_engines  # noqa: PLC0415 - ddgs takes 8 MB.

    return ddgs_engines.search(text, filters, page)
