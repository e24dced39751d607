"""Answers a `query`: gathers the packages to search, and lists the best matches."""

import asyncio

from refdesk.common.errors import RefdeskError
from refdesk.godoc.docs import render
from refdesk.godoc.docs.locate import STANDARD, Place
from refdesk.godoc.docs.popularity import symbol_uses
from refdesk.godoc.docs.scope import (
    TOO_LARGE,
    left_out,
    listed_entries,
    newest_versions,
    within_budget,
)
from refdesk.godoc.docs.search import Hit, SearchIndex
from refdesk.godoc.memory_cache import SEARCH_INDEXES, MemoryCache
from refdesk.godoc.packages.api import Package, Usage, is_within
from refdesk.godoc.packages.gomod import read_go_mod
from refdesk.godoc.packages.majors import path_for_major
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.project import Pin, ProjectFinder, requirements_of
from refdesk.godoc.packages.store import PackageStore

_RESULTS = 10
_COPIES_NAMED = 3


class Searcher:
    def __init__(self, store: PackageStore, modules: Modules, projects: ProjectFinder) -> None:
        self._store = store
        self._modules = modules
        self._projects = projects
        self._indexes = MemoryCache[tuple[str, tuple[Module, ...]], tuple[SearchIndex, list[str]]](
            SEARCH_INDEXES
        )

    async def page(self, place: Place, owner: str, query: str) -> str:
        """An `owner` limits the search to that type's members."""
        places = [place]
        for pin in [] if owner else self._nested_modules(place):
            try:
                places.append(await self._whole(pin))
                place = place.noting(f"The module {pin.path} {pin.version} was searched too.")
            except RefdeskError:
                place = place.noting(f"The module {pin.path} could not be downloaded to search.")
        key = (place.path, tuple(each.module for each in places))
        known = None if owner else self._indexes.get(key)
        index, notes = known or await self._build(places, owner)
        if not owner and not any(each.module.is_editable for each in places):
            self._indexes[key] = index, notes
        hits = await asyncio.to_thread(index.search, query, _RESULTS)
        body = (
            "\n".join(map(_line, hits)) or "Nothing matches. Try other words, or a wider package."
        )
        return render.page(f"Matches in {place.path}, best first", place.noting(*notes), body)

    def _nested_modules(self, place: Place) -> list[Pin]:
        """Those below the path that the module requires. To a reader, they are its packages."""
        module = place.module
        if not module.path:
            return []
        required = requirements_of(read_go_mod(module.directory / "go.mod")).pins
        in_project = self._projects.current().pins
        return [
            in_project.get(path, pin)
            for path, pin in required.items()
            if is_within(path, place.path)
            and path_for_major(path, 1) != path_for_major(module.path, 1)
        ]

    async def _whole(self, pin: Pin) -> Place:
        module = await self._modules.pinned(pin)
        return Place(module, module.path, "", tuple(await self._store.all_entries(module)))

    async def _build(self, places: list[Place], owner: str) -> tuple[SearchIndex, list[str]]:
        """The index, and notes on what it leaves out."""
        packages: list[tuple[Package, Usage | None]] = []
        notes = []
        for place in places:
            if place.path == STANDARD:
                packages += [(package, None) for package in await self._store.standard_packages()]
                continue
            # How the standard library uses itself is not how people use it.
            usage = await self._store.usage(place.module, place.path) if place.module.path else None
            entries = listed_entries(place)
            newest = newest_versions(entries, place.path)
            chosen = within_budget(newest, usage or Usage(), place.path)
            notes += [
                left_out("as other versions of packages that were searched", entries, newest),
                left_out(TOO_LARGE, newest, chosen),
            ]
            read = await self._store.packages(place.module, sorted(each.path for each in chosen))
            packages += [(package, usage) for package in read]
        weighed = ((each, symbol_uses(usage, each) if usage else {}) for each, usage in packages)
        return await asyncio.to_thread(SearchIndex, weighed, places[0].path, owner), notes


def _line(hit: Hit) -> str:
    line = render.item(hit.symbol, f"{hit.path}.{hit.symbol.name}:")
    if not hit.copies:
        return line
    names = ", ".join(name.removeprefix(f"{hit.path}.") for name in hit.copies[:_COPIES_NAMED])
    more = len(hit.copies) - _COPIES_NAMED
    return f"{line} Likewise {names}{f' and {more} more' if more > 0 else ''}."
