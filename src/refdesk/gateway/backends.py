"""Everything that tools work with."""

import asyncio
from dataclasses import dataclass

from refdesk.common.golang import GoService
from refdesk.common.health import Health
from refdesk.common.pages import Extractor
from refdesk.common.settings import Settings
from refdesk.gateway.http.metrics import Metrics
from refdesk.gateway.pages.cache import Cache
from refdesk.gateway.pages.store import PageStore
from refdesk.gateway.reading.reader import Reader
from refdesk.gateway.search.service import SearchService


@dataclass(frozen=True)
class Backends:
    settings: Settings
    search: SearchService
    pages: PageStore
    reader: Reader
    go: GoService
    extractor: Extractor
    cache: Cache
    metrics: Metrics

    async def health(self) -> dict[str, Health]:
        searxng, redis, extractor, godoc = await asyncio.gather(
            self.search.health(), self.cache.health(), self.extractor.status(), self.go.health()
        )
        return {
            "searxng": searxng,
            "redis": redis,
            "extractor": extractor.extractor,
            "byparr": extractor.byparr,
            "godoc": godoc,
        }
