"""Answers a documentation request: a package, a symbol, a search or a list of changes."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from refdesk.apis.docs.readme import read_readme
from refdesk.apis.docs.render import is_long
from refdesk.apis.memory_cache import ANSWER_CHARS, MemoryCache
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.language_service import Doc, DocRequest
from refdesk.godoc.docs.advisories import Advisories
from refdesk.godoc.docs.locate import STANDARD, Locator, Place
from refdesk.godoc.docs.matches import Searcher
from refdesk.godoc.docs.package_page import package_page
from refdesk.godoc.docs.since import VersionComparer
from refdesk.godoc.docs.symbol_page import symbol_page
from refdesk.godoc.docs.symbols import find_symbol, unexported_note
from refdesk.godoc.docs.target import parse_target
from refdesk.godoc.packages.api import Usage
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.go import Toolchain


class Documenter:
    def __init__(
        self, toolchain: Toolchain, store: PackageStore, modules: Modules, projects: ProjectFinder
    ) -> None:
        self._store = store
        self._projects = projects
        self._locator = Locator(store, modules, projects, toolchain.minor)
        self._advisories = Advisories(modules)
        self._searcher = Searcher(store, modules, projects)
        self._comparer = VersionComparer(toolchain, store, modules)
        self._answers = MemoryCache[DocRequest, Doc](ANSWER_CHARS, lambda doc: len(doc.text) + 2000)
        self._answers_project = projects.current()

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
        if request.source and (request.query or request.since or not place.symbol):
            place = place.noting("'source' needs a 'symbol_name', and no 'query' or 'since'.")
        if request.query:
            doc = _doc(place, await self._searcher.page(*await self._scope(place), request.query))
        elif request.since:
            doc = _doc(place, await self._comparer.page(*await self._scope(place), request.since))
        elif place.symbol:
            doc = await self._symbol(place, request.source)
        else:
            doc = await self._overview(place)
        if not place.module.is_editable and project is self._answers_project:
            self._answers[request] = doc
        return doc

    async def _overview(self, place: Place) -> Doc:
        module = place.module
        packages = await self._store.packages(module, [place.path] * place.is_package)
        package = packages[0] if packages else None
        readme = []
        if module.path:
            folder = module.directory / place.path.removeprefix(module.path).lstrip("/")
            readme = await asyncio.to_thread(read_readme, folder)
            if package and package.is_command and not (package.doc or readme):
                readme = await asyncio.to_thread(read_readme, module.directory)
        return await self._summarised(place, partial(package_page, place, package, readme))

    async def _symbol(self, place: Place, wants_source: bool) -> Doc:
        package, symbol = await find_symbol(self._store, place)
        if not symbol.is_exported and package.path != "builtin":
            place = place.noting(await unexported_note(self._store, place, symbol))
        if wants_source and not symbol.source:
            again = await self._store.with_source(place.module, place.path, symbol.name)
            symbol = again.by_name.get(symbol.name, symbol)
            place = place if symbol.source else place.noting("This name has no Go source.")
        elif not wants_source:
            symbol = symbol.model_copy(update={"source": None})
        doc = await self._summarised(place, partial(symbol_page, place, package, symbol))
        return doc.model_copy(
            update={
                "signature": symbol.signature,
                "added_in": symbol.added_in,
                "deprecated": symbol.deprecated or None,
            }
        )

    async def _summarised(self, place: Place, page: Callable[[Usage | None], str]) -> Doc:
        """Counting uses means reading the whole module, so only a long answer pays for it."""
        text = await asyncio.to_thread(page, None)
        if is_long([text]):
            text = await asyncio.to_thread(page, await self._store.usage(place.module, place.path))
        return _doc(place, text)

    async def _scope(self, place: Place) -> tuple[Place, str]:
        """What to cover: a package and those below it, or one symbol and its members."""
        if not place.symbol:
            return place, ""
        _, symbol = await find_symbol(self._store, place, exported_only=True)
        entries = tuple(entry for entry in place.entries if entry.path == place.path)
        return replace(place, entries=entries), symbol.name


def _doc(place: Place, text: str) -> Doc:
    return Doc(package=place.path, version=place.module.version, text=text)
