"""Lists and indexes of packages, from memory, from disk, or from the indexer."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import write_whole
from refdesk.apis.memory_cache import PACKAGE_LISTS, PACKAGE_SYMBOLS, MemoryCache
from refdesk.common.errors import RefdeskError
from refdesk.godoc.packages.api import Index, Package, PackageEntry, Usage
from refdesk.godoc.packages.gomod import read_go_mod
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.project import Pin, Project, ProjectFinder, requirements_of
from refdesk.godoc.toolchain.indexer import Indexer

T = TypeVar("T")
_ENTRIES = TypeAdapter(list[PackageEntry])
_INDEX = TypeAdapter(Index)
_PACKAGE = TypeAdapter(Package)
_USAGE = TypeAdapter(Usage)
# The indexer's memory grows with a batch, and a call that times out keeps the finished batches.
_BATCH_PACKAGES = 50
# How far to follow a type that embeds a type of another module that embeds...
_MAX_DEPENDENCY_DEPTH = 3


class PackageStore:
    def __init__(
        self, indexer: Indexer, modules: Modules, projects: ProjectFinder, background: Background
    ) -> None:
        self.standard = modules.standard
        self._indexer = indexer
        self._modules = modules
        self._projects = projects
        self._background = background
        self._folder = indexer.answers_folder
        self._entries = MemoryCache[Module, list[PackageEntry]](PACKAGE_LISTS)
        self._packages = MemoryCache[tuple[Module, str], Package](
            PACKAGE_SYMBOLS, lambda package: len(package.symbols) + 1
        )
        self._standard_packages: list[Package] = []

    async def entries(self, module: Module) -> list[PackageEntry]:
        """The packages that need no build tags."""
        return [entry for entry in await self.all_entries(module) if not entry.constraint]

    async def all_entries(self, module: Module) -> list[PackageEntry]:
        entries = self._entries.get(module) or self._read(module, "", _ENTRIES)
        if entries is None:
            entries = await self._indexer.ask(
                "packages", _ENTRIES, module=module.path, directory=module.directory
            )
            if not module.path:
                entries = [entry for entry in entries if entry.is_public]
            self._write(module, "", _ENTRIES.dump_json(entries))
        if not module.is_editable:
            self._entries[module] = entries
        return entries

    async def usage(self, module: Module, path: str) -> Usage:
        """How the module uses its own names. Of the standard library, only `path` is read."""
        root, directory = module.path or path, module.directory / ("" if module.path else path)
        usage = await asyncio.to_thread(self._read, module, f"usage of {root}", _USAGE)
        if usage is None:
            usage = await self._indexer.ask("usage", _USAGE, module=root, directory=directory)
            self._write(module, f"usage of {root}", _USAGE.dump_json(usage))
        return usage

    async def standard_packages(self) -> list[Package]:
        async def load() -> list[Package]:
            entries = await self.entries(self.standard)
            return await self.packages(self.standard, [entry.path for entry in entries])

        if not self._standard_packages:
            self._standard_packages = await self._background.join("standard library", load)
        return self._standard_packages

    async def packages(self, module: Module, paths: Sequence[str]) -> list[Package]:
        found = {path: package for path in paths if (package := self._packages.get((module, path)))}
        if absent := [path for path in paths if path not in found]:
            found |= await asyncio.to_thread(self._read_packages, module, absent)
        absent = [path for path in paths if path not in found]
        roots = _own_root(module)
        for start in range(0, len(absent), _BATCH_PACKAGES):
            indexed = await self._index(module, absent[start : start + _BATCH_PACKAGES], roots)
            found |= {package.path: package for package in indexed}
            await asyncio.to_thread(self._write_packages, module, indexed)
        for path, package in found.items():
            if not (module.is_editable or package.is_partial):
                self._packages[module, path] = package
        return [found[path] for path in paths]

    async def with_source(self, module: Module, path: str, name: str) -> Package:
        """The package cut down to one name, exported or not, and to its type's members."""
        (package,) = await self._index(module, [path], _own_root(module), only=name)
        return package

    async def _index(
        self, module: Module, paths: list[str], roots: dict[str, Path], only: str = ""
    ) -> list[Package]:
        """Downloads only the dependencies that lend members to types, and adds them to `roots`."""
        project = self._project_of(module)
        for _ in range(_MAX_DEPENDENCY_DEPTH + 1):
            index = await self._indexer.ask(
                "index", _INDEX, modules=roots, packages=paths, only=only
            )
            pins = {project.pin_for(path) for path in index.missing}
            wanted = [pin for pin in pins if pin and pin.path not in roots]
            dependencies = await asyncio.gather(*map(self._try_pinned, wanted))
            if not any(dependencies):
                break
            roots |= {found.path: found.directory for found in dependencies if found}
        is_partial = {"is_partial": not all(dependencies)}
        return [package.model_copy(update=is_partial) for package in index.packages]

    def _project_of(self, module: Module) -> Project:
        if module.is_editable:
            return self._projects.current()
        return requirements_of(read_go_mod(module.directory / "go.mod"))

    async def _try_pinned(self, pin: Pin) -> Module | None:
        with suppress(RefdeskError):
            return await self._modules.pinned(pin)
        return None

    def _read_packages(self, module: Module, paths: list[str]) -> dict[str, Package]:
        return {path: package for path in paths if (package := self._read(module, path, _PACKAGE))}

    def _write_packages(self, module: Module, packages: Sequence[Package]) -> None:
        for package in packages:
            if not package.is_partial:
                content = _PACKAGE.dump_json(package, exclude_defaults=True)
                self._write(module, package.path, content)

    def _file(self, module: Module, name: str) -> Path:
        # A replacement has the path and version of one module and the source of another.
        source = module.directory if module.path else ""
        key = f"{module.path} {source} {name}".encode()
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:32]}.json"

    def _read(self, module: Module, name: str, shape: TypeAdapter[T]) -> T | None:
        with suppress(OSError, ValidationError):
            return shape.validate_json(self._file(module, name).read_bytes())
        return None

    def _write(self, module: Module, name: str, content: bytes) -> None:
        if not module.is_editable:
            write_whole(self._file(module, name), content)


def _own_root(module: Module) -> dict[str, Path]:
    return {module.path: module.directory} if module.path else {}
