"""All that documentation and review ask about projects and distributions."""

import asyncio
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import Sweeper
from refdesk.apis.memory_cache import DEPENDENCY_GRAPHS, RELEASE_LISTS, MemoryCache
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.cache import sweep, touch
from refdesk.pydoc.packages.catalog import Catalog
from refdesk.pydoc.packages.downloads import Downloads
from refdesk.pydoc.packages.extension import Extension
from refdesk.pydoc.packages.installed import with_readme
from refdesk.pydoc.packages.links import link
from refdesk.pydoc.packages.model import Distribution, Environment, Project
from refdesk.pydoc.packages.projects import Projects
from refdesk.pydoc.packages.providers import explained, in_project, named_in_project, on_index
from refdesk.pydoc.packages.resolution import Resolution
from refdesk.pydoc.packages.versions import Wanted, finals, parse_wanted, version_from

_NO_PROJECT = Project()
_NAME = re.compile(r"\w[\w-]*(?:\.[\w-]+)*")
_LONGEST_NAME_CHARS = 300
# These leave a call the time to answer with what is there.
_RESOLVING_SECONDS = 18
_EXTENDING_SECONDS = 10


class Packages:
    def __init__(
        self,
        cache: Path,
        limit_bytes: int,
        project_dir: Path | None,
        background: Background,
        variables: Mapping[str, str] = os.environ,
    ) -> None:
        self._cache = cache
        self._background = background
        self._sweeper = Sweeper(background, lambda: sweep(cache, limit_bytes))
        self._projects = Projects(project_dir, variables) if project_dir else None
        self._catalog = Catalog(variables, background)
        self._downloads = Downloads(cache, self._catalog, background, self.sweep_soon)
        # Each value holds its project, so that no other can come to have the `id` in its key.
        self._found = MemoryCache[Hashable, tuple[Distribution, Project]](RELEASE_LISTS)
        self._resolved = MemoryCache[Hashable, Environment](DEPENDENCY_GRAPHS)

    async def project(self, folder: Path | None = None) -> Project:
        """The same object for as long as nothing in it has changed."""
        return await self._projects.around(folder) if self._projects else _NO_PROJECT

    async def releases(self, name: str, project: Project | None = None) -> list[str]:
        """A distribution's final, unyanked versions, oldest first. None of the project's own."""
        name, project = canonicalize_name(name.strip()), project or await self.project()
        if project.is_private(name):
            return []
        return [str(each.version) for each in finals(await self._catalog.releases(name, project))]

    async def find(self, name: str, version: str, project: Project) -> Distribution:
        """`name` is an import or a distribution, and may go on with the dotted name of a symbol."""
        key = name, version, id(project)
        if (known := self._found.get(key)) and _is_present(known[0]):
            return known[0]
        found = await self._find(name.strip(), version.strip(), project)
        if found.metadata_file:
            found = await asyncio.to_thread(with_readme, found)
        self._found[key] = found, project
        return found

    async def extend(
        self,
        environment: Environment,
        imports: Iterable[str],
        patience_seconds: float = _EXTENDING_SECONDS,
    ) -> Environment:
        """Adds the declared dependencies that provide these imports. The rest are `failures`."""
        extension = Extension(self._downloads, environment, _valid(imports))
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_seconds):
                await extension.run()
        return extension.environment

    async def resolve(
        self,
        imports: Iterable[str],
        project: Project,
        python_version: str,
        patience_seconds: float = _RESOLVING_SECONDS,
    ) -> Environment:
        """The providers of the imports and all that they need. What is late is among `failures`."""
        names = _valid(imports)
        key = tuple(names), python_version, _identity(project)
        if (known := self._resolved.get(key)) and all(map(_is_present, known.distributions)):
            return replace(known, project=project)
        resolution = Resolution(self._downloads, names, project, python_version)
        work = self._background.start(f"python resolution {id(resolution)}", resolution.run)
        await asyncio.wait([work], timeout=patience_seconds)
        environment = resolution.environment
        if work.done():
            work.result()
            if not environment.failures:
                self._resolved[key] = environment
        return environment

    async def site_packages(self, environment: Environment) -> Path:
        """A folder of links to the distributions. One that was evicted is fetched again."""
        for each in environment.distributions:
            if not _is_present(each):
                wanted = Wanted(SpecifierSet(f"=={each.version}"), None, environment.python_version)
                await self._downloads.get(canonicalize_name(each.name), wanted, environment.project)
        folder, is_new = await asyncio.to_thread(link, self._cache, environment.distributions)
        if is_new:
            self.sweep_soon()
        return folder

    def sweep_soon(self) -> None:
        """To be called by whoever has added to the cache."""
        self._sweeper.sweep_soon()

    async def aclose(self) -> None:
        await self._catalog.aclose()

    async def _find(self, name: str, version: str, project: Project) -> Distribution:
        if len(name) > _LONGEST_NAME_CHARS or not _NAME.fullmatch(name):
            message = f"{name[:80]!r} is not the name of a module or of a distribution."
            raise RefdeskError(Code.TOOL_ERROR, f"{message} Give one such as yaml or PyYAML.")
        wanted = parse_wanted(version)
        at_hand = (
            in_project(name, project)
            or in_project(name, project, any_case=True)
            or named_in_project(name, project)
        )
        if at_hand and not version:
            return explained(at_hand, project, "")
        if at_hand:
            present = version_from(at_hand.version)
            if wanted.pin and present and wanted.is_met_exactly_by(present):
                return at_hand
            if found := await self._downloads.get(canonicalize_name(at_hand.name), wanted, project):
                return found
            message = f"{at_hand.name} is not on the package index. Leave the version out to read "
            raise RefdeskError(Code.NOT_FOUND, f"{message}the project's, {at_hand.version}.")
        if version:
            return await on_index(self._downloads, name, wanted, project, "")
        found = await on_index(self._downloads, name, None, project, project.python_version)
        is_free = project.python_version and canonicalize_name(found.name) not in _bounded(project)
        versions = await self.releases(found.name, project) if is_free else []
        return explained(found, project, versions[-1] if versions else "")


def _is_present(distribution: Distribution) -> bool:
    """Also keeps it from being evicted for a while."""
    return distribution.origin != "index" or touch(distribution.root.parent)


def _valid(imports: Iterable[str]) -> list[str]:
    return sorted({name for name in imports if name})


def _bounded(project: Project) -> set[str]:
    return {name for name, requirement in project.requirements.items() if requirement.specifier}


def _identity(project: Project) -> Hashable:
    """A review's project is made anew from the requirements that it was sent."""
    installed = frozenset(map(id, project.installed.values()))
    requirements = frozenset(project.requirements.values())
    private = project.own_names, project.unlisted, tuple(each.modules for each in project.own)
    return installed, requirements, private, project.indexes
