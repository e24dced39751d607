"""Fetches the third-party packages that reviewed code imports, under a go.mod that we write."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from refdesk.apis.memory_cache import DEPENDENCY_GRAPHS, MemoryCache
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import temporary_folder
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.packages.gomod import is_import_path, is_version, providing
from refdesk.godoc.packages.majors import any_version
from refdesk.godoc.packages.modules import Module, Modules, mark_used
from refdesk.godoc.packages.newer_go import newer_go
from refdesk.godoc.packages.project import Pin, Project
from refdesk.godoc.review.stage import write_files
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain

# An import that go.mod does not pin counts as a module of its own.
_MAX_MODULES = 150


@dataclass
class Dependencies:
    """`roots` is for the indexer, `files` for the go command, and `failures` for the caller."""

    files: dict[str, str]
    roots: dict[str, Path] = field(default_factory=dict)
    # The modules that are imported directly.
    modules: dict[str, Module] = field(default_factory=dict)
    # Every third-party package that this machine would build.
    packages: Collection[str] = ()
    failures: dict[str, str] = field(default_factory=dict)
    # Imports that no module provides, each with the module that seems to be meant.
    lacking: dict[str, Module] = field(default_factory=dict)
    # Those of them that may be modules of their own, which the proxy would not say.
    maybe_nested: set[str] = field(default_factory=set)
    # The oldest Go that can build each module.
    go_minors: dict[str, int] = field(default_factory=dict)
    # Why the go command could not build the code although the indexer can check it.
    obstacle: str = ""


@dataclass(frozen=True)
class _Graph:
    files: dict[str, str]
    modules: dict[str, Module]
    packages: frozenset[str]


def go_mod_text(minor: int, requires: dict[str, str], pins: Iterable[Pin] = ()) -> str:
    """Of the pins, only those count that replace a module with a published one."""
    replaced = {
        pin.path: f"replace {pin.path} => {pin.source} {pin.version}\n"
        for pin in pins
        if pin.is_replaced and not pin.directory
        if is_import_path(pin.path) and is_import_path(pin.source) and is_version(pin.version)
    }
    lines = [
        f"require {path} {any_version(path) if path in replaced else version}\n"
        for path, version in sorted(requires.items())
    ]
    return f"module review.invalid\n\ngo 1.{minor}\n{''.join([*lines, *replaced.values()])}"


def importing(paths: Iterable[str]) -> str:
    return "package p\n" + "".join(f'import _ "{path}"\n' for path in sorted(paths))


class Resolver:
    def __init__(self, toolchain: Toolchain, modules: Modules, evictor: Evictor) -> None:
        self._toolchain = toolchain
        self._modules = modules
        self._evictor = evictor
        self._graphs = MemoryCache[tuple[str, str], _Graph](DEPENDENCY_GRAPHS)

    async def resolve(
        self, imports: Collection[str], project: Project, deadline: float
    ) -> Dependencies:
        """Whatever cannot be had by the deadline is left out, and its uses go unverified."""
        found = Dependencies({"go.mod": go_mod_text(self._toolchain.minor, {})})
        # Code that imports a module's internal package is part of that module.
        own = [path.partition("/internal")[0] for path in imports if "/internal/" in f"{path}/"]
        wanted: defaultdict[Pin | str, list[str]] = defaultdict(list)
        for path in sorted(imports):
            pin = project.pin_for(path)
            module = providing(path, [*project.unfollowed, *project.pins])
            if module in project.unfollowed:
                found.failures[path] = f"go.mod replaces {module} with a folder that was not sent"
            elif providing(path, own) and not pin:
                found.failures[path] = "it is internal to a module that go.mod does not require"
            elif pin or not looks_standard(path):
                wanted[pin or path].append(path)
        for position, paths in enumerate(wanted.values()):
            reason = "it was not downloaded in time; call again"
            if position >= _MAX_MODULES:
                reason = f"only {_MAX_MODULES} modules are downloaded"
            found.failures |= dict.fromkeys(paths, reason)
        present: dict[str, Module] = {}

        async def fetch(paths: list[str]) -> None:
            for path in paths:
                if module := await self._fetch(path, project.pin_for(path), found):
                    present[path] = module

        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await asyncio.gather(*map(fetch, list(wanted.values())[:_MAX_MODULES]))
                await self._add_indirect(present, project, found)
        return found

    async def _fetch(self, path: str, pin: Pin | None, found: Dependencies) -> Module | None:
        try:
            module = await (self._modules.pinned(pin) if pin else self._modules.find(path))
            if pin and not _provides(module, path):
                module = await self._nested(path, module, found)
        except RefdeskError as error:
            found.failures[path] = error.message.removesuffix(".")
            return None
        found.roots[module.path] = module.directory
        found.modules[module.path] = module
        found.go_minors[module.path] = module.go_minor
        if newer := newer_go(self._toolchain.minor, found.go_minors):
            found.obstacle = str(newer)
        if not _provides(module, path):
            found.lacking[path] = module
            return None
        found.failures[path] = "none of its files is for this platform and these build tags"
        return module

    async def _nested(self, path: str, outer: Module, found: Dependencies) -> Module:
        """A module inside the required one may hold the package."""
        try:
            nested = await self._modules.find(path)
        except RefdeskError as error:
            # Whatever the proxy would have said, the code does not build with this go.mod.
            if error.code != Code.NOT_FOUND:
                found.maybe_nested.add(path)
            return outer
        return nested if len(nested.path) > len(outer.path) else outer

    async def _add_indirect(
        self, present: dict[str, Module], project: Project, found: Dependencies
    ) -> None:
        # A module that needs a newer Go would stop go from listing the others.
        newest = self._toolchain.minor
        usable = {
            path: each for path, each in present.items() if found.go_minors[each.path] <= newest
        }
        if not usable:
            return
        requires = {module.path: module.version for module in usable.values()}
        pins, source = project.pins.values(), importing(usable)
        graph = await self._graph(go_mod_text(newest, requires, pins), source)
        # Only the requirements that matter are passed on: one that cannot be had would stop go.
        pinned = {
            path: pin.version
            for path, module in graph.modules.items()
            if (pin := project.pins.get(path)) and not (pin.is_replaced or pin.directory)
            if pin.version != module.version and path not in requires
        }
        if pinned:
            exact = await self._graph(go_mod_text(newest, requires | pinned, pins), source)
            graph = exact if exact.modules else graph
        found.files, found.packages = graph.files, graph.packages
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
        command = ("list", "-mod=mod", "-e", "-deps", "-json=ImportPath,Module,Error", ".")
        result = await self._toolchain.go(*command, directory=folder, online=True)
        packages = list(result.objects())
        modules = {
            module["Path"]: Module(module["Path"], module["Version"], Path(module["Dir"]))
            for package in packages
            if "Version" in (module := package.get("Module", {})) and "Dir" in module
        }
        written = (folder / "go.mod", folder / "go.sum")
        files = {path.name: path.read_text() for path in written if path.exists()}
        # A package for another platform has an error too, but its module is there.
        is_complete = not result.status and not any(
            "Error" in package and "Dir" not in package.get("Module", {}) for package in packages
        )
        built = frozenset(
            package["ImportPath"]
            for package in packages
            if "Version" in package.get("Module", {}) and "Error" not in package
        )
        return _Graph(files, modules, built), is_complete


def _provides(module: Module, import_path: str) -> bool:
    folder = module.directory / import_path.removeprefix(module.path).lstrip("/")
    return module.holds(import_path) and any(folder.glob("*.go"))
