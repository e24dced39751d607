"""Builds and compiles ahead of time what a first lookup and a first review would."""

import asyncio
from itertools import islice

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.go_folders import packages_under
from refdesk.common.preparation import Step
from refdesk.godoc.packages.project import Project
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.analyzers import Analyzers
from refdesk.godoc.review.dependencies import Resolver, go_mod_text
from refdesk.godoc.review.stage import IMPORTS
from refdesk.godoc.toolchain.go import Toolchain
from refdesk.godoc.toolchain.indexer import Indexer

_NOT_IMPORTABLE = ("builtin", "runtime/cgo", "runtime/race", "syscall/js")
_MOST_FOLDERS = 2000
_DOWNLOAD_SECONDS = 600
_BUILDING = "Building the tools, which takes a minute or two"


class Preparation:
    def __init__(
        self,
        toolchain: Toolchain,
        indexer: Indexer,
        store: PackageStore,
        resolver: Resolver,
        analyzers: Analyzers,
        project: Project,
    ) -> None:
        self._toolchain = toolchain
        self._indexer = indexer
        self._store = store
        self._resolver = resolver
        self._analyzers = analyzers
        self._project = project

    def soonest_first(self) -> list[Step]:
        """For a running server, whose first calls may come at any step."""
        return [
            Step("Indexing the standard library", self._store.standard_packages),
            Step("Compiling the project's standard imports", self._compile_standard_imports),
            Step(_BUILDING, self.build_programs),
            Step("Compiling the project's imports", self._compile_imports),
        ]

    def everything(self) -> list[Step]:
        steps = [
            Step(_BUILDING, self._build_and_tidy),
            Step("Indexing the standard library", self._store.standard_packages),
            Step("Analysing the standard library", self._compile_standard_library),
        ]
        if self._project.own_modules:
            steps.append(Step("Compiling the project's imports", self._compile_imports))
        return steps

    async def build_programs(self) -> bool:
        """Says whether the linter had to be built."""
        await self._indexer.optimise()
        return await self._analyzers.linter.build_if_absent()

    async def _build_and_tidy(self) -> None:
        if await self.build_programs():
            # What it was built from is several times the size of all that reviews need.
            await self._toolchain.go("clean", "-cache", "-modcache")

    async def _compile_standard_library(self) -> None:
        await self._compile_standard(await self._standard_paths())

    async def _compile_standard_imports(self) -> None:
        await self._compile_standard(await self._imports() & await self._standard_paths())

    async def _compile_standard(self, paths: set[str]) -> None:
        files = {"go.mod": go_mod_text(self._toolchain.minor, {})}
        if complaint := await self._analyzers.prepare(paths, files):
            raise RefdeskError(Code.UNAVAILABLE, f"The analyzers did not run: {complaint}")

    async def _compile_imports(self) -> None:
        """Only the modules that go.mod pins are fetched, and a failure is left to a review."""
        await self._compile_standard_imports()
        pins = {path: self._project.pin_for(path) for path in await self._imports()}
        published = [path for path, pin in pins.items() if pin and not pin.directory]
        deadline = asyncio.get_running_loop().time() + _DOWNLOAD_SECONDS
        dependencies = await self._resolver.resolve(published, self._project, deadline)
        if usable := [path for path in published if path in dependencies.packages]:
            await self._analyzers.prepare(usable, dependencies.files)

    async def _standard_paths(self) -> set[str]:
        entries = await self._store.entries(self._store.standard)
        return {entry.path for entry in entries}.difference(_NOT_IMPORTABLE)

    async def _imports(self) -> set[str]:
        roots = (self._project.pins[module].directory for module in self._project.own_modules)
        folders = (folder for root in roots if root for folder in packages_under(root))
        reviewed = await asyncio.to_thread(lambda: list(islice(folders, _MOST_FOLDERS)))
        return (await self._indexer.ask("imports", IMPORTS, reviewed=reviewed)).usual
