"""The Go service: deadlines and queues around documentation and review."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.golang import Doc, DocRequest, GoService, Review, ReviewRequest
from refdesk.common.health import Health
from refdesk.common.settings import Settings
from refdesk.godoc.background import Background
from refdesk.godoc.health import GoHealth
from refdesk.godoc.toolchain.cache_folder import CacheDeleted, cache_directory, check_storage
from refdesk.godoc.toolchain.go import BrokenGo, GoStamp, go_stamp

if TYPE_CHECKING:
    from refdesk.godoc.docs.documenter import Documenter
    from refdesk.godoc.review.reviewer import Reviewer

T = TypeVar("T")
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


@dataclass(frozen=True)
class _Parts:
    go: GoStamp | None
    documenter: "Documenter"
    reviewer: "Reviewer"


class LocalGoService:
    def __init__(self, settings: Settings, project_dir: Path | None) -> None:
        self._settings = settings
        self._project_dir = project_dir
        self._background = Background()
        self._parts: _Parts | None = None
        self._health = GoHealth(self._background, self._try_out)
        self._lookups = Gate(16, 200, _BUSY)
        self._reviews = Gate(16, 100, _BUSY)

    async def document(self, request: DocRequest) -> Doc:
        if self._parts and (remembered := self._parts.documenter.recall(request)):
            return remembered
        return await self._call(self._lookups, lambda parts: parts.documenter.document(request))

    async def review(self, request: ReviewRequest) -> Review:
        return await self._call(self._reviews, lambda parts: parts.reviewer.review(request))

    async def health(self) -> Health:
        return await self._health.current()

    async def close(self) -> None:
        await self._background.close()
        if self._parts:
            await self._parts.reviewer.close()

    async def _call(self, gate: Gate, work: Callable[[_Parts], Awaitable[T]]) -> T:
        try:
            async with _deadline(), gate.enter():
                with suppress(CacheDeleted):
                    return await work(await self._start())
                return await work(await self._start())
        except BrokenGo as error:
            self._health.record_failure(error)
            raise
        except OSError as error:
            check_storage(cache_directory())
            message = f"The Go service could not use a file or program: {error}. Call again."
            raise RefdeskError(Code.UNAVAILABLE, message) from error

    async def _try_out(self) -> None:
        await self._call(self._lookups, lambda parts: parts.reviewer.try_indexer())

    async def _start(self) -> _Parts:
        if self._parts and self._parts.go == go_stamp():
            return self._parts
        return await self._background.join("start", self._assemble)

    async def _assemble(self) -> _Parts:
        for name in ("docs.documenter", "review.reviewer"):
            await asyncio.to_thread(importlib.import_module, f"refdesk.godoc.{name}")
        from refdesk.godoc.docs.documenter import Documenter
        from refdesk.godoc.review.reviewer import Reviewer
        from refdesk.godoc.workshop import open_workshop

        go, outdated = go_stamp(), self._parts
        workshop = await open_workshop(self._settings, self._project_dir, self._background)
        self._parts = _Parts(go, Documenter(workshop), Reviewer(workshop, self._settings))
        if outdated:
            await outdated.reviewer.close()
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
