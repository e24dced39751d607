"""The Python service: deadlines and queues around documentation and review."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from refdesk.apis.background import Background
from refdesk.apis.deadline import deadline
from refdesk.apis.review.gemini import Gemini
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.language_service import Doc, DocRequest, Review, ReviewRequest
from refdesk.common.preparation import Step
from refdesk.common.settings import Settings
from refdesk.pydoc.health import PythonHealth, check_cache, require_programs

if TYPE_CHECKING:
    from refdesk.pydoc.parts import Parts

T = TypeVar("T")
_BUSY = "The Python service has too many calls waiting. Try again in a minute."


class LocalPythonService:
    def __init__(self, settings: Settings, project_dir: Path | None) -> None:
        self._settings = settings
        self._project_dir = project_dir
        self._background = Background()
        self._gemini = Gemini(settings)
        self._parts: Parts | None = None
        self._health = PythonHealth(self._background)
        self._lookups = Gate(16, 200, _BUSY)
        self._reviews = Gate(16, 100, _BUSY)

    async def document(self, request: DocRequest) -> Doc:
        if self._parts and (remembered := await self._parts.documenter.recall(request)):
            return remembered
        return await self._call(self._lookups, lambda parts: parts.documenter.document(request))

    async def review(self, request: ReviewRequest) -> Review:
        return await self._call(self._reviews, lambda parts: parts.reviewer.review(request))

    async def health(self) -> Health:
        return await self._health.current()

    async def check_model(self) -> Health:
        return await self._gemini.check()

    async def preparation(self) -> list[Step]:
        """Its steps have no deadline."""
        return await (await self._start()).preparation()

    async def aclose(self) -> None:
        await self._background.close()
        if self._parts:
            await self._parts.aclose()
        await self._gemini.close()

    async def _call(self, gate: Gate, work: Callable[["Parts"], Awaitable[T]]) -> T:
        try:
            async with deadline("The Python service", "downloads packages"), gate.enter():
                return await work(await self._start())
        except OSError as error:
            check_cache()
            message = f"The Python service could not use a file or program: {error}. Call again."
            raise RefdeskError(Code.UNAVAILABLE, message) from error

    async def _start(self) -> "Parts":
        return self._parts or await self._background.join("start", self._assemble)

    async def _assemble(self) -> "Parts":
        await asyncio.to_thread(require_programs)
        # Imported on first use, so that a user of other languages does not wait for it.
        module = await asyncio.to_thread(importlib.import_module, "refdesk.pydoc.parts")
        parts: Parts = module.Parts(
            self._settings, self._project_dir, self._gemini, self._background
        )
        self._parts = parts
        return parts


def open_python_service(
    settings: Settings, project_dir: Path | None
) -> aclosing[LocalPythonService]:
    """Starts nothing until the first call. Only with a `project_dir` are the user's files read."""
    return aclosing(LocalPythonService(settings, project_dir))
