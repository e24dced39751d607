"""Decides which package of which module a target means."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from refdesk.apis.suggestions import misspelt, nearest, not_found
from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.docs.target import Target
from refdesk.godoc.packages.api import PackageEntry, is_within, looks_standard
from refdesk.godoc.packages.gomod import go_minor, prefixes, read_go_mod
from refdesk.godoc.packages.majors import MAJOR_SUFFIX
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.newer_go import newer_go
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.packages.store import PackageStore

STANDARD = "std"


@dataclass(frozen=True)
class Place:
    """`entries` are the package at `path`, if there is one, and those below it.

    `doubt` is a sentence, when what is missing here may be there in a newer Go.
    """

    module: Module
    path: str
    symbol: str
    entries: tuple[PackageEntry, ...]
    notes: tuple[str, ...] = ()
    doubt: str = ""

    @property
    def is_package(self) -> bool:
        return any(entry.path == self.path for entry in self.entries)

    def noting(self, *notes: str) -> "Place":
        return replace(self, notes=(*self.notes, *notes))


def short_name(import_path: str) -> str:
    return MAJOR_SUFFIX.sub("", import_path).rpartition("/")[2].lower()


class Locator:
    def __init__(
        self, store: PackageStore, modules: Modules, projects: ProjectFinder, installed_minor: int
    ) -> None:
        self._store = store
        self._modules = modules
        self._projects = projects
        self._installed_minor = installed_minor

    async def locate(self, target: Target) -> Place:
        pin = self._projects.current().pin_for(target.path)
        if pin and (not target.version or looks_standard(target.path)):
            module = await self._modules.pinned(pin)
            # Otherwise the path may name a nested module, or another major version.
            if module.holds(target.path) or looks_standard(target.path):
                place = await self._within(module, target)
                return place.noting("This is the version that your project uses.")
        head, _, symbol = target.path.partition(".")
        if "/" not in target.path and symbol and await self._standard_named(head):
            target = Target(head, target.version, ".".join(filter(None, (symbol, target.symbol))))
        if looks_standard(target.path):
            return await self._without_host(target)
        if pin and pin.directory and not target.version and not _names_major(target.path, pin.path):
            return await self._within(await self._modules.pinned(pin), target)
        return await self._published(target)

    async def _published(self, target: Target) -> Place:
        try:
            module = await self._modules.find(target.path, target.version or "latest")
        except RefdeskError as error:
            corrected = await self._respelled(target) if error.code is Code.NOT_FOUND else None
            if corrected is None:
                raise
            return (await self._published(corrected)).noting(f"The path is {corrected.path}.")
        declared = read_go_mod(module.directory / "go.mod").module
        place = await self._within(module, target)
        if declared and declared != module.path:
            return place.noting(f"The module calls itself {declared}: import it by that path.")
        return place

    async def _respelled(self, target: Target) -> Target | None:
        """Adds the /v2 that a version 2 needs, or tries the path in lower case."""
        major = re.match(r"v([2-9]|[1-9]\d+)\b", target.version)
        if major and not re.search(rf"[./]{major[0]}(/|$)", target.path):
            paths = prefixes(target.path)[-5:-1]
            queries = [(f"{path}/{major[0]}", target.version) for path in paths]
            for path, release in zip(paths, await self._modules.ask(queries), strict=False):
                if not release.error:
                    return replace(target, path=release.path + target.path.removeprefix(path))
        if target.path != target.path.lower():
            return replace(target, path=target.path.lower())
        return None

    async def _within(self, module: Module, target: Target) -> Place:
        entries = await self._store.all_entries(module)
        paths = [entry.path for entry in entries]
        same = [path for path in paths if path.lower() == target.path.lower()]
        path = same[0] if len(same) == 1 else target.path
        if below := tuple(entry for entry in entries if is_within(entry.path, path)):
            return Place(module, path, target.symbol, below, doubt=self._doubt(module, target))
        relative = {
            entry.path.removeprefix(module.path): entry.path for entry in entries if entry.is_public
        }
        wanted = target.path.removeprefix(module.path)
        guesses = [key for key in relative if short_name(key) == short_name(wanted)]
        guesses += misspelt(wanted, relative, 2) or nearest(wanted, relative, 3)
        raise not_found(
            f"{module.path or 'The standard library of'} {module.version} has no package {path}.",
            [relative[key] for key in dict.fromkeys(guesses)][:5],
            f"Look up {module.path} for a list of its packages.",
            "" if module.path else self._doubt(module, target),
        )

    async def _without_host(self, target: Target) -> Place:
        standard = self._store.standard
        entries = await self._store.all_entries(standard)
        wanted = target.path.lower()
        if wanted == STANDARD:
            doubt = self._doubt(standard, target)
            return Place(standard, STANDARD, target.symbol, tuple(entries), doubt=doubt)
        if any(is_within(entry.path, wanted) for entry in entries):
            return await self._within(standard, replace(target, path=wanted))
        candidates = await self._standard_named(wanted) or await self._project_named(wanted)
        places = [await self.locate(replace(target, path=path)) for path in candidates[:8]]
        if len(places) > 1 and target.symbol:
            exact = [place for place in places if await self._has_symbol(place, str)]
            alike = [place for place in places if await self._has_symbol(place, str.lower)]
            places = exact or alike or places
        if len(places) == 1:
            return places[0].noting(f"Taking {target.path} to mean {places[0].path}.")
        if places:
            raise not_found(f"Several packages are called {target.path}.", candidates, "")
        by_name = {short_name(entry.path): entry.path for entry in entries}
        by_name |= {entry.path: entry.path for entry in entries}
        guesses = [name for name in [short_name(wanted)] if name in by_name]
        guesses += misspelt(wanted, by_name, 1 + len(wanted) // 6)
        raise not_found(
            f"The standard library of {standard.version} has no package {target.path}.",
            list(dict.fromkeys(by_name[guess] for guess in guesses))[:5],
            "For any other package, give its whole import path, such as github.com/google/uuid.",
            self._doubt(standard, target),
        )

    def _doubt(self, module: Module, target: Target) -> str:
        if module.path:
            newer = newer_go(self._installed_minor, {"This module": module.go_minor})
            return f"{newer}, so declarations in newer syntax may be missing." if newer else ""
        asked = {
            "Your project": self._projects.current().go_minor,
            "This call": go_minor(target.version) or 0,
        }
        newer = newer_go(self._installed_minor, asked)
        return f"{newer}, so newer names may exist: see https://pkg.go.dev/std." if newer else ""

    async def _standard_named(self, name: str) -> list[str]:
        """An experiment, such as encoding/json/v2, makes no short name ambiguous."""
        entries = await self._store.all_entries(self._store.standard)
        plain = _named(name, [entry.path for entry in entries if not entry.constraint])
        return plain or _named(name, [entry.path for entry in entries])

    async def _project_named(self, name: str) -> list[str]:
        project = self._projects.current()
        paths = [path for path in project.pins if path not in project.own_modules]
        for path in project.own_modules:
            module = await self._modules.pinned(project.pins[path])
            paths += [entry.path for entry in await self._store.entries(module)]
        return _named(name, paths)

    async def _has_symbol(self, place: Place, fold: Callable[[str], str]) -> bool:
        packages = await self._store.packages(place.module, [place.path] * place.is_package)
        return any(fold(name) == fold(place.symbol) for p in packages for name in p.by_name)


def _named(name: str, paths: list[str]) -> list[str]:
    wanted = name.lower()
    return [p for p in paths if short_name(p) == wanted or p.lower().endswith(f"/{wanted}")]


def _names_major(import_path: str, module_path: str) -> bool:
    return bool(re.match(r"/v\d+(/|$)", import_path.removeprefix(module_path)))
