"""Puts the Python service's parts together."""

from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import cache_directory
from refdesk.apis.review.gemini import Gemini
from refdesk.common.preparation import Step
from refdesk.common.settings import Settings
from refdesk.pydoc.absence import Absences
from refdesk.pydoc.docs.documenter import Documenter
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.preparation import preparation
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.reader.readings import Readings
from refdesk.pydoc.review.reviewer import Reviewer


class Parts:
    def __init__(
        self, settings: Settings, project_dir: Path | None, gemini: Gemini, background: Background
    ) -> None:
        cache, limit_bytes = cache_directory("python"), settings.refdesk_python_cache_mb * 1_000_000
        self.packages = packages = Packages(cache, limit_bytes, project_dir, background)
        self.reader = reader = Reader(background, Readings(cache / "standard"))
        absences = Absences(packages, reader, background)
        self.documenter = Documenter(packages, reader, absences)
        self.reviewer = Reviewer(packages, reader, absences, gemini, project_dir, background)

    async def preparation(self) -> list[Step]:
        return await preparation(self.packages, self.reader)

    async def aclose(self) -> None:
        await self.reviewer.aclose()
        await self.reader.aclose()
        await self.packages.aclose()
