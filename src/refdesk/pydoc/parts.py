"""Puts the Python service's parts together."""

from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import cache_directory
from refdesk.apis.review.gemini import Gemini
from refdesk.common.settings import Settings
from refdesk.pydoc.absence import Absences
from refdesk.pydoc.docs.documenter import Documenter
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.review.reviewer import Reviewer


class Parts:
    def __init__(
        self, settings: Settings, project_dir: Path | None, gemini: Gemini, background: Background
    ) -> None:
        cache, limit_bytes = cache_directory("python"), settings.refdesk_python_cache_mb * 1_000_000
        self.packages = packages = Packages(cache, limit_bytes, project_dir, background)
        self.reader = reader = Reader(background)
        absences = Absences(packages, reader, background)
        self.documenter = Documenter(packages, reader, absences)
        self.reviewer = Reviewer(packages, reader, absences, gemini, project_dir, background)

    async def aclose(self) -> None:
        await self.reviewer.aclose()
        await self.reader.aclose()
        await self.packages.aclose()
