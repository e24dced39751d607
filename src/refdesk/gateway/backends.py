"""Everything that tools work with."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from refdesk.common.health import Health
from refdesk.common.language_service import LanguageService
from refdesk.common.pages import Extractor
from refdesk.common.settings import Settings
from refdesk.gateway.pages.cache import Cache
from refdesk.gateway.pages.store import PageStore
from refdesk.gateway.reading.reader import Reader
from refdesk.gateway.search.service import SearchService

if TYPE_CHECKING:
    from refdesk.gateway.http.metrics import Metrics


@dataclass(frozen=True)
class Backends:
    settings: Settings
    search: SearchService
    pages: PageStore
    reader: Reader
    go: LanguageService
    python: LanguageService
    extractor: Extractor
    cache: Cache
    metrics: "Metrics"
    # The folder whose project a review may read. Over HTTP there is none.
    project_dir: Path | None

    async def health(self) -> dict[str, Health]:
        searxng, redis, extractor, godoc, pydoc = await asyncio.gather(
            self.search.health(),
            self.cache.health(),
            self.extractor.status(),
            self.go.health(),
            self.python.health(),
        )
        return {
            "searxng": searxng,
            "redis": redis,
            "extractor": extractor.extractor,
            "byparr": extractor.byparr,
            "godoc": godoc,
            "pydoc": pydoc,
        }
