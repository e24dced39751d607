"""Answers a documentation request: a module, a symbol, a search or a list of changes."""

import asyncio

from refdesk.apis.memory_cache import ANSWER_CHARS, MemoryCache
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.language_service import Doc, DocRequest
from refdesk.pydoc.absence import Absences
from refdesk.pydoc.docs.locate import STANDARD, Locator, Place
from refdesk.pydoc.docs.matches import Searcher
from refdesk.pydoc.docs.module_page import module_page, standard_page
from refdesk.pydoc.docs.since import changes_page, earlier_place
from refdesk.pydoc.docs.symbol_page import status_notes, symbol_page
from refdesk.pydoc.docs.symbols import find_name, unread_note
from refdesk.pydoc.docs.target import Target, parse_target
from refdesk.pydoc.packages.model import Project
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.api import Lookup, Symbol
from refdesk.pydoc.reader.client import Reader


class Documenter:
    def __init__(self, packages: Packages, reader: Reader, absences: Absences) -> None:
        self._packages = packages
        self._absences = absences
        self._locator = Locator(packages, reader)
        self._searcher = Searcher()
        self._answers = MemoryCache[DocRequest, Doc](ANSWER_CHARS, lambda doc: len(doc.text) + 2000)
        self._answers_project: Project | None = None

    async def recall(self, request: DocRequest) -> Doc | None:
        await self._project()
        return self._answers.get(request)

    async def document(self, request: DocRequest) -> Doc:
        if request.query and request.since:
            raise RefdeskError(Code.TOOL_ERROR, "Give either 'query' or 'since', not both.")
        target = parse_target(request.package_path, request.symbol_name)
        project = await self._project()
        place = await self._locator.locate(target, project)
        if request.query or request.since:
            doc = await self._broad(place, target, request)
        else:
            doc = await self._named(place, target, request.source)
        is_lasting = not (place.is_editable or place.library.environment.failures)
        if is_lasting and project is self._answers_project:
            self._answers[request] = doc
        return doc

    async def _project(self) -> Project:
        project = await self._packages.project()
        if project is not self._answers_project:
            self._answers.clear()
            self._answers_project = project
        return project

    async def _named(self, place: Place, target: Target, wants_source: bool) -> Doc:
        if not (place.path or target.symbol):
            if place.distribution:
                return _doc(place, place.distribution.name, module_page(place, None, ()))
            return _doc(place, STANDARD, standard_page(place, await place.library.entries("")))
        place, found = await find_name(self._absences, place, target.symbol, wants_source)
        if found.symbol and found.symbol.kind != "module":
            return await _symbol(place, found, found.symbol, wants_source)
        if wants_source:
            place = place.noting(_SOURCE_NEEDS)
        reading = await place.library.read([place.path], members=False)
        entries = await place.library.entries(place.path)
        place = place.noting(unread_note(reading.missing))
        module = next(iter(reading.modules), None)
        return _doc(place, place.path, await asyncio.to_thread(module_page, place, module, entries))

    async def _broad(self, place: Place, target: Target, request: DocRequest) -> Doc:
        found = Lookup()
        if request.source:
            place = place.noting(_SOURCE_NEEDS)
        if place.path or target.symbol:
            place, found = await find_name(self._absences, place, target.symbol, False)
        tops = [place.path]
        if (distribution := place.distribution) and not place.path:
            message = f"{place.release} has no module of its own. Look up one that it requires."
            raise RefdeskError(Code.NOT_FOUND, message)
        if distribution and place.path in distribution.modules and target.name != place.path:
            tops = list(distribution.modules)
        if request.query:
            text = await self._searcher.page(place, tops, found, request.query)
        else:
            earlier = await earlier_place(self._packages, place, request.since)
            text = await changes_page(earlier, place, tops, found)
        return _doc(place, found.module or STANDARD, text)


_SOURCE_NEEDS = "'source' needs a 'symbol_name', and no 'query' or 'since'."


async def _symbol(place: Place, found: Lookup, symbol: Symbol, wants_source: bool) -> Doc:
    place = place.noting(*status_notes(place.path, symbol), unread_note(found.missing))
    if found.is_opaque and not found.missing:
        place = place.noting("Members may be missing, as a base class could not be worked out.")
    if symbol.signature == symbol.own_name and not symbol.doc:
        place = place.noting("It is made as the package runs, and its source does not show how.")
    if wants_source and not symbol.source:
        place = place.noting("No Python source of this name is at hand.")
    return Doc(
        package=found.module,
        version=place.version,
        text=await asyncio.to_thread(symbol_page, place, found, symbol),
        signature=symbol.signature,
        added_in=symbol.added_in,
        deprecated=symbol.deprecated or None,
    )


def _doc(place: Place, package: str, text: str) -> Doc:
    return Doc(package=package, version=place.version, text=text)
