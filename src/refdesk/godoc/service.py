"""The Go service: deadlines and queues around documentation and review."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.golang import Doc, DocRequest, GoService, Review, ReviewRequest
from refdesk.common.health import Health
from refdesk.common.settings import Settings
from refdesk.godoc.background import Background
from refdesk.godoc.toolchain import INSTALL_ADVICE, find_go

if TYPE_CHECKING:
    from refdesk.godoc.docs.documenter import Documenter
    from refdesk.godoc.review.reviewer import Reviewer

DEADLINE_SECONDS = 108
_BUSY = "The Go service has too many calls waiting. Try again in a minute."


@asynccontextmanager
async def open_go_service(settings: Settings, project_dir: Path | None) -> AsyncIterator[GoService]:
    """Starts nothing until the first call. Only with a `project_dir` are the user's files read."""
    service = LocalGoService(settings, project_dir)
    try:
        yield service
    finally:
        await service.close()


class LocalGoService:
    def __init__(self, settings: Settings, project_dir: Path | None) -> None:
        self._settings = settings
        self._project_dir = project_dir
        self._background = Background()
        self._parts: tuple[Documenter, Reviewer] | None = None
        self._lookups = Gate(16, 200, _BUSY)
        self._reviews = Gate(16, 100, _BUSY)

    async def document(self, request: DocRequest) -> Doc:
        if self._parts and (remembered := self._parts[0].recall(request)):
            return remembered
        async with _deadline(), self._lookups.enter():
            documenter, _ = await self._start()
            return await documenter.document(request)

    async def review(self, request: ReviewRequest) -> Review:
        async with _deadline(), self._reviews.enter():
            _, reviewer = await self._start()
            return await reviewer.review(request)

    async def health(self) -> Health:
        if find_go() is None:
            return Health(status="unset", detail=f"Go is not installed. {INSTALL_ADVICE}")
        return Health(status="ok")

    async def close(self) -> None:
        await self._background.close()
        if self._parts:
            await self._parts[1].close()

    async def _start(self) -> "tuple[Documenter, Reviewer]":
        return self._parts or await self._background.join("start", self._assemble)

    async def _assemble(self) -> "tuple[Documenter, Reviewer]":
        for name in ("docs.documenter", "review.reviewer"):
            await asyncio.to_thread(importlib.import_module, f"refdesk.godoc.{name}")
        from refdesk.godoc.docs.documenter import Documenter
        from refdesk.godoc.review.reviewer import Reviewer
        from refdesk.godoc.workshop import open_workshop

        workshop = await open_workshop(self._settings, self._project_dir, self._background)
        self._parts = Documenter(workshop), Reviewer(workshop, self._settings)
        return self._parts


@asynccontextmanager
async def _deadline() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            yield
    except TimeoutError:
        message = (
            f"Go did not finish within {DEADLINE_SECONDS} s. A first call builds tools and "
            "downloads modules, and keeps what it finished, so try again."
        )
        raise RefdeskError(Code.TIMEOUT, message) from None
