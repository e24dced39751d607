"""Answers a `query`: gathers the packages to search, and lists the best matches."""

import asyncio
from collections.abc import Hashable
from typing import NamedTuple

from refdesk.apis.docs.search import SearchIndex, listing
from refdesk.apis.memory_cache import SEARCHED_SYMBOLS, MemoryCache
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
from refdesk.godoc.docs.search import LANGUAGE_NAME, WEIGHTS, candidates
from refdesk.godoc.packages.api import Package, Usage, is_within
from refdesk.godoc.packages.gomod import read_go_mod
from refdesk.godoc.packages.majors import path_for_major
from refdesk.godoc.packages.modules import Modules
from refdesk.godoc.packages.project import Pin, ProjectFinder, requirements_of
from refdesk.godoc.packages.store import PackageStore


class _Choice(NamedTuple):
    """The packages of one module to search, with notes on those that are left out."""

    place: Place
    paths: tuple[str, ...]
    usage: Usage | None
    notes: list[str]


class Searcher:
    def __init__(self, store: PackageStore, modules: Modules, projects: ProjectFinder) -> None:
        self._store = store
        self._modules = modules
        self._projects = projects
        self._indexes = MemoryCache[Hashable, SearchIndex](SEARCHED_SYMBOLS, len)

    async def page(self, place: Place, owner: str, query: str) -> str:
        """An `owner` limits the search to that type's members."""
        places = [place]
        for pin in [] if owner else self._nested_modules(place):
            try:
                places.append(await self._whole(pin))
                place = place.noting(f"The module {pin.path} {pin.version} was searched too.")
            except RefdeskError:
                place = place.noting(f"The module {pin.path} could not be downloaded to search.")
        choices = [await self._choose(each, query) for each in places]
        key = (place.path, owner, *((each.place.module, each.paths) for each in choices))
        index = self._indexes.get(key) or await self._build(choices, place.path, owner)
        if index and not any(each.module.is_editable for each in places):
            self._indexes[key] = index
        notes = [note for choice in choices for note in choice.notes]
        body = listing(await asyncio.to_thread(index.search, LANGUAGE_NAME.sub("", query)))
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

    async def _choose(self, place: Place, query: str) -> _Choice:
        if place.path == STANDARD:
            return _Choice(place, (), None, [])
        # How the standard library uses itself is not how people use it.
        usage = await self._store.usage(place.module, place.path) if place.module.path else None
        entries = listed_entries(place)
        newest = newest_versions(entries, place.path)
        chosen = within_budget(newest, usage or Usage(), place.path, query)
        notes = [
            left_out("as other versions of packages that were searched", entries, newest),
            left_out(TOO_LARGE, newest, chosen),
        ]
        return _Choice(place, tuple(sorted(entry.path for entry in chosen)), usage, notes)

    async def _build(self, choices: list[_Choice], home: str, owner: str) -> SearchIndex:
        packages: list[tuple[Package, Usage | None]] = []
        for place, paths, usage, _ in choices:
            if place.path == STANDARD:
                read = await self._store.standard_packages()
            else:
                read = await self._store.packages(place.module, paths)
            packages += [(package, usage) for package in read]
        weighed = ((each, symbol_uses(usage, each) if usage else {}) for each, usage in packages)
        return await asyncio.to_thread(SearchIndex, candidates(weighed, home, owner), WEIGHTS)
