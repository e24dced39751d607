"""The Go service: deadlines and queues around documentation and review."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from refdesk.apis.background import Background
from refdesk.apis.deadline import deadline
from refdesk.apis.review.gemini import Gemini
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.language_service import Doc, DocRequest, Review, ReviewRequest
from refdesk.common.settings import Settings
from refdesk.godoc.docs.documenter import Documenter
from refdesk.godoc.health import GoHealth
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.preparation import Preparation
from refdesk.godoc.review.analyzers import Analyzers
from refdesk.godoc.review.dependencies import Resolver
from refdesk.godoc.review.reviewer import Reviewer
from refdesk.godoc.review.type_check import TypeChecker
from refdesk.godoc.review.versions import Versions
from refdesk.godoc.toolchain.cache_folder import CacheDeleted, cache_directory, check_storage
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import BrokenGo, GoStamp, go_stamp, open_toolchain
from refdesk.godoc.toolchain.indexer import Indexer
from refdesk.godoc.toolchain.linter import Linter

T = TypeVar("T")
_BUSY = "The Go service has too many calls waiting. Try again in a minute."


@dataclass(frozen=True)
class _Parts:
    go: GoStamp | None
    documenter: Documenter
    reviewer: Reviewer
    preparation: Preparation


class LocalGoService:
    def __init__(self, settings: Settings, project_dir: Path | None) -> None:
        self._settings = settings
        self._project_dir = project_dir
        self._background = Background()
        self._gemini = Gemini(settings)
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

    async def check_model(self) -> Health:
        return await self._gemini.check()

    async def preparation(self) -> Preparation:
        """Its steps have no deadline."""
        return (await self._start()).preparation

    async def aclose(self) -> None:
        await self._background.close()
        await self._gemini.close()

    async def _call(self, gate: Gate, work: Callable[[_Parts], Awaitable[T]]) -> T:
        try:
            async with deadline("Go", "builds tools and downloads modules"), gate.enter():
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
        await self._call(self._lookups, lambda parts: parts.reviewer.checker.try_indexer())

    async def _start(self) -> _Parts:
        if self._parts and self._parts.go == go_stamp():
            return self._parts
        return await self._background.join("start", self._assemble)

    async def _assemble(self) -> _Parts:
        """Runs again when Go is replaced, since all the parts know one version of it."""
        go, background = go_stamp(), self._background
        toolchain = await open_toolchain(trusts_user=self._project_dir is not None)
        indexer = Indexer(toolchain, background)
        evictor = Evictor(toolchain, background, self._settings.refdesk_go_cache_mb * 1_000_000)
        modules, projects = Modules(toolchain, evictor), ProjectFinder(self._project_dir)
        store = PackageStore(indexer, modules, projects, background)
        resolver = Resolver(toolchain, modules, evictor)
        analyzers = Analyzers(toolchain, Linter(toolchain, background), evictor, background)
        reviewer = Reviewer(
            toolchain=toolchain,
            project_dir=self._project_dir,
            checker=TypeChecker(indexer, resolver, toolchain.minor),
            analyzers=analyzers,
            versions=Versions(modules, store, background),
            gemini=self._gemini,
            store=store,
        )
        preparation = Preparation(
            toolchain, indexer, store, resolver, analyzers, projects.current()
        )
        documenter = Documenter(toolchain, store, modules, projects)
        self._parts = _Parts(go, documenter, reviewer, preparation)
        return self._parts


def open_go_service(settings: Settings, project_dir: Path | None) -> aclosing[LocalGoService]:
    """Starts nothing until the first call. Only with a `project_dir` are the user's files read."""
    return aclosing(LocalGoService(settings, project_dir))
