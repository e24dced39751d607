"""Chooses one version of each distribution that some imports need, directly or not."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.downloads import Downloads
from refdesk.pydoc.packages.markers import needed, pinned_version, supports
from refdesk.pydoc.packages.model import Distribution, Environment, Project
from refdesk.pydoc.packages.modules import provider_among
from refdesk.pydoc.packages.providers import in_project, on_index, required
from refdesk.pydoc.packages.releases import Release
from refdesk.pydoc.packages.versions import ANY, Wanted, allows, choose, finals, version_from

MOST_DISTRIBUTIONS = 300
_MOST_IMPORTS = 200
_MOST_ROUNDS = 30
_MOST_STEPS_BACK = 10
_UNFINISHED = "It is still being downloaded. Try again in a moment."


@dataclass(frozen=True)
class _Demand:
    requirement: Requirement
    # The normalised name of the distribution that makes it.
    by: str


class Resolution:
    """`environment` may be read while `run` is still at work."""

    def __init__(
        self, downloads: Downloads, imports: Sequence[str], project: Project, python_version: str
    ) -> None:
        self._downloads = downloads
        self._imports = imports
        self._project = project
        self._python = python_version
        self._providers: dict[str, str] = {}
        self._chosen: dict[str, Distribution] = {}
        self._failures: dict[str, str] = {}
        self._ceilings: dict[str, SpecifierSet] = {}
        self._settled: dict[str, SpecifierSet] = {}
        self._steps_back: set[tuple[str, str, str]] = set()
        self._is_finished = False

    async def run(self) -> None:
        await asyncio.gather(*map(self._find_provider, self._imports[:_MOST_IMPORTS]))
        for _ in range(_MOST_ROUNDS):
            demands = self._demands()
            unsettled = [name for name in demands if self._is_unsettled(name, demands[name])]
            if unsettled:
                await asyncio.gather(*(self._choose(name, demands[name]) for name in unsettled))
            elif not await self._step_back(demands):
                break
        self._is_finished = True

    @property
    def environment(self) -> Environment:
        demands = self._demands()
        chosen = [self._chosen[name] for name in demands if name in self._chosen]
        otherwise = "There are too many to look up." if self._is_finished else _UNFINISHED
        absent = [name for name in demands if name not in self._chosen]
        failures = {name: self._failures.get(name, otherwise) for name in absent}
        for dotted in self._imports:
            if not provider_among(dotted, [*chosen, *self._project.own]):
                found = self._chosen.get(self._providers.get(dotted, ""))
                lacking = found and f"{found.name} {found.version} has no module {dotted}."
                failures[dotted] = self._failures.get(dotted) or lacking or otherwise
        notes = [
            f"{self._title(demand.by)} requires {name}{demand.requirement.specifier}, but was "
            f"checked with {self._title(name)}."
            for name, demand in self._conflicts(demands)
        ]
        return Environment(self._python, self._project, tuple(chosen), failures, tuple(notes))

    async def _find_provider(self, dotted: str) -> None:
        found = in_project(dotted, self._project)
        if found in self._project.own:
            return
        try:
            found = found or await on_index(
                self._downloads, dotted, None, self._project, self._python
            )
        except RefdeskError as error:
            self._failures[dotted] = error.message
            return
        name = canonicalize_name(found.name)
        # One without modules may stand for others, of which one provides the import.
        if provider_among(dotted, [found]) or not found.modules:
            self._providers[dotted] = name
            self._chosen[name] = self._project.installed.get(name, found)
        else:
            self._failures[dotted] = f"{found.name} {found.version} has no module {dotted}."

    def _demands(self) -> dict[str, list[_Demand]]:
        """All that is needed as things stand, the providers of the imports first."""
        names = [self._providers[each] for each in self._imports if each in self._providers]
        demands: dict[str, list[_Demand]] = {name: [] for name in names}
        extras: dict[str, frozenset[str]] = defaultdict(frozenset)
        pending = list(demands)
        for name in pending:
            if name not in self._chosen:
                continue
            own = self._project.requirements.get(name)
            wanted = extras[name].union(own.extras if own else ())
            for requirement in needed(self._chosen[name].requires, self._python, wanted):
                other = canonicalize_name(requirement.name)
                is_new = other not in demands or not requirement.extras <= extras[other]
                if other in self._project.own_names and other not in self._project.installed:
                    continue
                demands.setdefault(other, []).append(_Demand(requirement, name))
                extras[other] |= requirement.extras
                if is_new and len(pending) < MOST_DISTRIBUTIONS:
                    pending.append(other)
        return dict(list(demands.items())[:MOST_DISTRIBUTIONS])

    def _specifiers(self, name: str, demands: list[_Demand]) -> list[SpecifierSet]:
        """The project's comes first."""
        own = required(name, self._project, "").specifier & self._ceilings.get(name, ANY)
        return [own, *(demand.requirement.specifier for demand in demands)]

    def _is_unsettled(self, name: str, demands: list[_Demand]) -> bool:
        specifier, chosen = _joined(self._specifiers(name, demands)), self._chosen.get(name)
        if chosen and (chosen.origin != "index" or allows(specifier, chosen.version)):
            return False
        return self._settled.get(name) != specifier

    async def _choose(self, name: str, demands: list[_Demand]) -> None:
        specifiers = self._specifiers(name, demands)
        self._settled[name] = _joined(specifiers)
        try:
            found = self._project.installed.get(name)
            if not found and any(demand.requirement.url for demand in demands):
                raise RefdeskError(Code.NOT_FOUND, "It is required from a URL, which is not read.")
            if not found:
                wanted = await self._compromise(name, specifiers)
                found = await self._downloads.get(name, wanted, self._project)
            if not found:
                raise RefdeskError(Code.NOT_FOUND, f"{name} is not on the package index.")
            self._chosen[name] = found
        except RefdeskError as error:
            self._failures[name] = error.message

    async def _compromise(self, name: str, specifiers: list[SpecifierSet]) -> Wanted:
        """Meets the project's, and then those that want the oldest, since others can step back."""
        kept = specifiers[0]
        pins = {pinned_version(each) for each in specifiers} - {""}
        if pinned_version(kept):
            return Wanted(kept, None, self._python)
        if len(pins) == 1 and allows(_joined(specifiers), min(pins)):
            return Wanted(_joined(specifiers), None, self._python)
        releases = await self._downloads.catalog.releases(name, self._project)
        newest = {each: choose(releases, Wanted(each)) for each in specifiers[1:]}
        possible = {each: release.version for each, release in newest.items() if release}
        for specifier in sorted(possible, key=possible.__getitem__):
            if choose(releases, Wanted(kept & specifier)):
                kept &= specifier
        return Wanted(kept, None, self._python)

    def _conflicts(self, demands: dict[str, list[_Demand]]) -> list[tuple[str, _Demand]]:
        """What is installed together is taken to work together."""
        return [
            (name, demand)
            for name, chosen in self._chosen.items()
            for demand in dict.fromkeys(demands.get(name, ()))
            if "index" in (chosen.origin, self._chosen[demand.by].origin)
            and not allows(demand.requirement.specifier, chosen.version)
        ]

    async def _step_back(self, demands: dict[str, list[_Demand]]) -> bool:
        """Looks for an older release of one that asks for too new a version of another."""
        for name, demand in self._conflicts(demands):
            parent, own = self._chosen[demand.by], required(demand.by, self._project, "")
            attempt = demand.by, parent.version, name
            is_fixed = parent.origin != "index" or own.pin or attempt in self._steps_back
            if is_fixed or len(self._steps_back) >= _MOST_STEPS_BACK:
                continue
            self._steps_back.add(attempt)
            allowed = own.specifier & SpecifierSet(f"<{parent.version.partition('+')[0]}")
            try:
                older = await self._newest_accepting(demand.by, allowed, name)
            except RefdeskError:
                continue
            if older:
                self._ceilings[demand.by] = SpecifierSet(f"<={older.version.public}")
                return True
        return False

    async def _newest_accepting(
        self, name: str, allowed: SpecifierSet, other: str
    ) -> Release | None:
        """Bisects, since what a distribution asks of another rises from release to release."""
        catalog, version = self._downloads.catalog, self._chosen[other].version
        releases = [
            release
            for release in finals(await catalog.releases(name, self._project))
            if release.version in allowed and supports(release.requires_python, self._python)
        ]
        known = (release.version for release in await catalog.releases(other, self._project))
        present = version_from(version)
        earlier = [str(each) for each in known if present and each < present]
        low, high, best = 0, len(releases), None
        while low < high:
            release = releases[middle := (low + high) // 2]
            requires = needed(await self._downloads.requires(release, self._project), self._python)
            asked = _joined(x.specifier for x in requires if canonicalize_name(x.name) == other)
            if allows(asked, version):
                low, best = middle + 1, release
            elif any(allows(asked, each) for each in earlier):
                low = middle + 1
            else:
                high = middle
        return best

    def _title(self, name: str) -> str:
        return f"{self._chosen[name].name} {self._chosen[name].version}"


def _joined(specifiers: Iterable[SpecifierSet]) -> SpecifierSet:
    return SpecifierSet([each for specifier in specifiers for each in specifier])
