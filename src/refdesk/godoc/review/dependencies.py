"""Fetches the third-party packages that reviewed code imports, under a go.mod that we write."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from refdesk.common.errors import RefdeskError
from refdesk.common.processes import temporary_folder
from refdesk.godoc.memory_cache import DEPENDENCY_GRAPHS, MemoryCache
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.packages.gomod import GoMod, is_import_path, providing
from refdesk.godoc.packages.modules import Module, Modules, mark_used
from refdesk.godoc.packages.newer_go import newer_go
from refdesk.godoc.packages.project import Pin, Project, ProjectFinder, requirements_of
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain

_MAX_IMPORTS = 60


@dataclass
class Dependencies:
    """`roots` is for the indexer, `files` for the go command, and `failures` for the caller."""

    files: dict[str, str]
    roots: dict[str, Path] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    # The oldest Go that can build each module.
    go_minors: dict[str, int] = field(default_factory=dict)
    # Why the go command could not build the code although the indexer can check it.
    obstacle: str = ""

    def version_of(self, import_path: str) -> str:
        module = providing(import_path, self.versions)
        return f"{module} {self.versions[module]}" if module else ""


@dataclass(frozen=True)
class _Graph:
    files: dict[str, str]
    modules: dict[str, Module]


def go_mod_text(minor: int, requires: dict[str, str]) -> str:
    lines = [f"require {path} {version}\n" for path, version in sorted(requires.items())]
    return f"module review\n\ngo 1.{minor}\n{''.join(lines)}"


def importing(paths: Iterable[str]) -> str:
    return "package p\n" + "".join(f'import _ "{path}"\n' for path in paths)


class Resolver:
    def __init__(
        self, toolchain: Toolchain, modules: Modules, projects: ProjectFinder, evictor: Evictor
    ) -> None:
        self._toolchain = toolchain
        self._modules = modules
        self._projects = projects
        self._evictor = evictor
        self._graphs = MemoryCache[tuple[str, str], _Graph](DEPENDENCY_GRAPHS)

    async def resolve(
        self, imports: list[str], go_mod: GoMod, minor: int, deadline: float
    ) -> Dependencies:
        """Whatever cannot be had by the deadline is left out, and its uses go unverified."""
        found = Dependencies({"go.mod": go_mod_text(minor, {})})
        project = self._project(go_mod)
        # Code that imports a module's internal package is part of that module.
        own = [
            go_mod.module,
            *(path.partition("/internal")[0] for path in imports if "/internal/" in f"{path}/"),
        ]
        wanted = []
        for path in filter(is_import_path, dict.fromkeys(imports)):
            pin = project.pin_for(path)
            owner = providing(path, own)
            if owner and not (pin and len(pin.path) >= len(owner)):
                found.failures[path] = "it is part of the code's own module"
            elif pin or not looks_standard(path):
                found.failures[path] = "it was not downloaded in time; call again"
                wanted.append(path)
        for path in wanted[_MAX_IMPORTS:]:
            found.failures[path] = f"only {_MAX_IMPORTS} imports are downloaded"
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                fetches = (
                    self._fetch(path, project.pin_for(path), found)
                    for path in wanted[:_MAX_IMPORTS]
                )
                modules = dict(zip(wanted, await asyncio.gather(*fetches), strict=False))
                if present := {path: module for path, module in modules.items() if module}:
                    await self._add_indirect(present, project, minor, found)
        return found

    def _project(self, go_mod: GoMod) -> Project:
        """The project that the server runs in counts, unless go_mod describes another."""
        local = self._projects.current()
        if go_mod == GoMod():
            return local
        pins = requirements_of(go_mod).pins
        if go_mod.module in local.own_modules:
            pins |= {path: pin for path, pin in local.pins.items() if pin.directory}
        return Project(pins)

    async def _fetch(self, path: str, pin: Pin | None, found: Dependencies) -> Module | None:
        try:
            module = await (self._modules.pinned(pin) if pin else self._modules.find(path))
            if not module.holds(path) and pin and not pin.directory:
                with suppress(RefdeskError):
                    nested = await self._modules.find(path)
                    module = nested if nested.path != module.path else module
        except RefdeskError as error:
            found.failures[path] = error.message.removesuffix(".")
            return None
        found.failures[path] = f"{module.path} {module.version} has no such package"
        found.roots[module.path] = module.directory
        found.versions[module.path] = module.version
        found.go_minors[module.path] = module.go_minor
        if newer := newer_go(self._toolchain.minor, found.go_minors):
            found.obstacle = str(newer)
        elif module.is_editable or (pin and pin.source != pin.path):
            found.obstacle = f"{path} is local or replaced source"
        return module if module.holds(path) else None

    async def _add_indirect(
        self, present: dict[str, Module], project: Project, minor: int, found: Dependencies
    ) -> None:
        # A module that needs a newer Go would stop go from listing the others.
        newest = self._toolchain.minor
        published = {
            path: module
            for path, module in present.items()
            if not module.is_editable and found.go_minors[module.path] <= newest
        }
        if not published:
            return
        requires = {module.path: module.version for module in published.values()}
        graph = await self._graph(go_mod_text(minor, requires), importing(published))
        # Only the requirements that matter are passed on: one that cannot be had would stop go.
        pinned = {
            path: pin.version
            for path, module in graph.modules.items()
            if (pin := project.pins.get(path)) and pin.source == path and not pin.directory
            if pin.version != module.version and path not in requires
        }
        if pinned:
            exact = await self._graph(go_mod_text(minor, requires | pinned), importing(published))
            graph = exact if exact.modules else graph
        found.files = graph.files
        found.roots = {
            path: module.directory for path, module in graph.modules.items()
        } | found.roots

    async def _graph(self, go_mod: str, source: str) -> _Graph:
        graph = self._graphs.get((go_mod, source))
        if graph is None or not all(module.directory.is_dir() for module in graph.modules.values()):
            with temporary_folder() as folder:
                graph, is_complete = await self._list(folder, go_mod, source)
            self._evictor.sweep_soon()
            if is_complete:
                self._graphs[go_mod, source] = graph
        for module in graph.modules.values():
            mark_used(module.directory)
        return graph

    async def _list(self, folder: Path, go_mod: str, source: str) -> tuple[_Graph, bool]:
        write_files(folder, {"go.mod": go_mod, "code.go": source})
        command = ("list", "-mod=mod", "-e", "-deps", "-json=Module,Error", ".")
        result = await self._toolchain.go(*command, directory=folder, online=True)
        packages = list(result.objects())
        modules = {
            module["Path"]: Module(module["Path"], module["Version"], Path(module["Dir"]))
            for package in packages
            if "Version" in (module := package.get("Module", {})) and "Dir" in module
        }
        written = (folder / "go.mod", folder / "go.sum")
        files = {path.name: path.read_text() for path in written if path.exists()}
        is_complete = not result.status and not any("Error" in package for package in packages)
        return _Graph(files, modules), is_complete


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).write_bytes(text.encode(errors="replace"))
