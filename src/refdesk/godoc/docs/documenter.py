"""Answers a documentation request: a package, a symbol, a search or a list of changes."""

import asyncio
import re
from dataclasses import replace

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Doc, DocRequest
from refdesk.godoc.docs import render
from refdesk.godoc.docs.advisories import Advisories
from refdesk.godoc.docs.changes import module_changes, standard_changes
from refdesk.godoc.docs.locate import STANDARD, Locator, Place
from refdesk.godoc.docs.search import SearchIndex
from refdesk.godoc.docs.symbols import find_symbol
from refdesk.godoc.docs.target import parse_target, parse_version
from refdesk.godoc.memory_cache import ANSWER_CHARS, SEARCH_INDEXES, MemoryCache
from refdesk.godoc.packages.api import Package, is_within
from refdesk.godoc.packages.gomod import go_minor
from refdesk.godoc.packages.majors import major_of, path_for_major
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.go import Toolchain

_MAX_PACKAGES = 300
_SEARCH_RESULTS = 10


class Documenter:
    def __init__(
        self, toolchain: Toolchain, store: PackageStore, modules: Modules, projects: ProjectFinder
    ) -> None:
        self._toolchain = toolchain
        self._store = store
        self._modules = modules
        self._projects = projects
        self._locator = Locator(store, modules, projects, toolchain.minor)
        self._advisories = Advisories(modules)
        self._answers = MemoryCache[DocRequest, Doc](ANSWER_CHARS, lambda doc: len(doc.text) + 2000)
        self._answers_project = projects.current()
        self._search_indexes = MemoryCache[tuple[Module, str], SearchIndex](SEARCH_INDEXES)

    def recall(self, request: DocRequest) -> Doc | None:
        project = self._projects.current()
        if project is not self._answers_project:
            self._answers.clear()
            self._answers_project = project
        return self._answers.get(request)

    async def document(self, request: DocRequest) -> Doc:
        if request.query and request.since:
            raise RefdeskError(Code.TOOL_ERROR, "Give either 'query' or 'since', not both.")
        project = self._projects.current()
        target = parse_target(request.package_path, request.symbol_name)
        if target.path.lower() == STANDARD and (
            target.symbol or not (request.query or request.since)
        ):
            message = (
                "'std' takes 'query' or 'since', and no symbol. Or name a package, such as os."
            )
            raise RefdeskError(Code.TOOL_ERROR, message)
        place = await self._locator.locate(target)
        place = place.noting(*await self._advisories.about(place.module))
        if not place.module.path and target.version not in ("", "latest", place.module.version):
            place = place.noting(
                f"Only {place.module.version} is installed: mind the added-in dates."
            )
        if request.query:
            doc = await self._search(place, request.query)
        elif request.since:
            doc = await self._changes(place, request.since)
        else:
            doc = await self._describe(place)
        if not place.module.is_editable and project is self._answers_project:
            self._answers[request] = doc
        return doc

    async def _describe(self, place: Place) -> Doc:
        if not place.symbol:
            packages = await self._store.packages(place.module, [place.path] * place.is_package)
            return _doc(place, render.package_page(place, packages[0] if packages else None))
        package, symbol = await find_symbol(self._store, place)
        return _doc(place, render.symbol_page(place, package, symbol)).model_copy(
            update={
                "signature": symbol.signature,
                "added_in": symbol.added_in,
                "deprecated": symbol.deprecated or None,
            }
        )

    async def _search(self, place: Place, query: str) -> Doc:
        place, owner = await self._scope(place)
        index = None if owner else self._search_indexes.get((place.module, place.path))
        if index is None:
            index = await asyncio.to_thread(
                SearchIndex, await self._packages(place), place.path, owner
            )
            if not owner and not place.module.is_editable:
                self._search_indexes[place.module, place.path] = index
        hits = await asyncio.to_thread(index.search, query, _SEARCH_RESULTS)
        lines = [render.item(symbol, f"{path}.{symbol.name}:") for path, symbol in hits]
        body = "\n".join(lines) or "Nothing matches. Try other words, or a wider package."
        return _doc(place, render.page(f"Matches in {place.path}, best first", place, body))

    async def _changes(self, place: Place, since: str) -> Doc:
        place, only = await self._scope(place)
        if place.module.path:
            before = await self._earlier(place.module, parse_version(since))
            start = before.version
            if _numbers(start) > _numbers(place.module.version) > ():
                message = f"{start} is later than {place.module.version}. Add @latest to the path."
                raise RefdeskError(Code.TOOL_ERROR, message)
            path = before.path + place.path.removeprefix(place.module.path)
            entries = [e for e in await self._store.entries(before) if is_within(e.path, path)]
            earlier = Place(
                before, path, "", tuple(e for e in entries if not only or e.path == path)
            )
            old, new = await asyncio.gather(self._by_subpath(earlier), self._by_subpath(place))
            if len(new) == _MAX_PACKAGES:
                old = {key: package for key, package in old.items() if key <= max(new)}
            sections = module_changes(old, new, only)
        else:
            minor = go_minor(since)
            if minor is None:
                message = "For the standard library, 'since' is a Go version such as 1.22."
                raise RefdeskError(Code.TOOL_ERROR, message)
            start = f"go1.{minor}"
            sections = standard_changes(await self._packages(place), minor, only)
            if minor >= self._toolchain.minor:
                place = place.noting(f"Releases after {place.module.version} are not known here.")
            if not (self._toolchain.root / "api").is_dir():
                place = place.noting("This Go has no api folder, so deprecations cannot be dated.")
        title = f"Changes in {place.path} after {start}"
        return _doc(place, render.page(title, place, *(sections or ["The API has not changed."])))

    async def _earlier(self, module: Module, version: str) -> Module:
        is_semantic = version.startswith("v") and "+incompatible" not in version + module.version
        path = path_for_major(module.path, major_of(version)) if is_semantic else module.path
        return await self._modules.find(path, version)

    async def _scope(self, place: Place) -> tuple[Place, str]:
        """What to cover: a package and those below it, or one symbol and its members."""
        if place.symbol:
            _, symbol = await find_symbol(self._store, place)
            entries = tuple(entry for entry in place.entries if entry.path == place.path)
            return replace(place, entries=entries), symbol.name
        if len(_paths(place)) == _MAX_PACKAGES:
            place = place.noting(f"Only {_MAX_PACKAGES} packages were read. Name a sub-package.")
        return place, ""

    async def _packages(self, place: Place) -> list[Package]:
        if place.path == STANDARD:
            return await self._store.standard_packages()
        return await self._store.packages(place.module, _paths(place))

    async def _by_subpath(self, place: Place) -> dict[str, Package]:
        packages = await self._packages(place)
        return {package.path.removeprefix(place.module.path): package for package in packages}


def _paths(place: Place) -> list[str]:
    paths = sorted(
        entry.path
        for entry in place.entries
        if entry.is_public or entry.path == place.path or place.module.is_editable
    )
    return paths[:_MAX_PACKAGES]


def _numbers(version: str) -> tuple[int, ...]:
    """Empty for a project's own source, which has no version."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _doc(place: Place, text: str) -> Doc:
    return Doc(package=place.path, version=place.module.version, text=text)
