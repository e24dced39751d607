"""Reads modules in an environment, and fetches the dependencies that they turn out to need."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.api import Lookup, Module, ModuleEntry, Reading, Sources
from refdesk.pydoc.reader.client import Reader

ResultT = TypeVar("ResultT", Lookup, Reading)
# A base class may come from a dependency, whose own base comes from another.
_MOST_ROUNDS = 4


def sources_of(environment: Environment) -> Sources:
    project = environment.project
    is_projects_python = environment.python_version == project.python_version
    return Sources(
        roots=environment.roots,
        python_version=environment.python_version,
        standard_source=project.standard_source if is_projects_python else None,
    )


class Library:
    """Serves one call. Its `environment` grows as dependencies are fetched."""

    def __init__(self, packages: Packages, reader: Reader, environment: Environment) -> None:
        self.environment = environment
        self._packages = packages
        self._reader = reader
        self._sought: set[str] = set()

    def over(self, environment: Environment) -> "Library":
        return Library(self._packages, self._reader, environment)

    def standard(self) -> "Library":
        """The standard library alone, which can be read from the cache."""
        project = replace(self.environment.project, source_roots=())
        return self.over(Environment(self.environment.python_version, project))

    async def look_up(self, dotted: str, with_source: bool = False) -> Lookup:
        return await self._whole(lambda where: self._reader.look_up(where, dotted, with_source))

    async def probe(self, dotted: str) -> Lookup:
        """As `look_up`, but quicker, since it lists no members."""
        return await self._whole(lambda where: self._reader.look_up(where, dotted, False, False))

    async def read(self, modules: Sequence[str], members: bool) -> Reading:
        return await self._whole(lambda where: self._reader.read(where, modules, members))

    async def skim(self, modules: Sequence[str]) -> tuple[Module, ...]:
        """Their names, without members, and without fetching anything."""
        return (await self._reader.read(sources_of(self.environment), modules, False)).modules

    async def entries(self, top: str) -> tuple[ModuleEntry, ...]:
        return await self._reader.entries(sources_of(self.environment), top)

    async def _whole(self, ask: Callable[[Sources], Awaitable[ResultT]]) -> ResultT:
        for _ in range(_MOST_ROUNDS):
            asked_in = self.environment
            result = await ask(sources_of(asked_in))
            if wanted := set(result.missing) - self._sought:
                self._sought |= wanted
                self.environment = await self._packages.extend(self.environment, sorted(wanted))
            if not result.missing or self.environment.roots == asked_in.roots:
                break
        return result
