"""Adds to an environment only those dependencies that provide certain imports."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from refdesk.common.errors import RefdeskError
from refdesk.pydoc.packages.downloads import Downloads
from refdesk.pydoc.packages.import_names import likely_among
from refdesk.pydoc.packages.markers import declared, needed
from refdesk.pydoc.packages.model import Distribution, Environment
from refdesk.pydoc.packages.modules import provider_among
from refdesk.pydoc.packages.providers import in_project, required
from refdesk.pydoc.packages.versions import Wanted, allows, version_from

_DEEPEST_LEVEL = 4
_MOST_OPENED_IN_A_LEVEL = 40


class Extension:
    """`environment` may be read while `run` is still at work."""

    def __init__(self, downloads: Downloads, base: Environment, imports: Sequence[str]) -> None:
        self._downloads = downloads
        self._base = base
        self._imports = imports
        self._distributions = list(base.distributions)
        self._failures: dict[str, str] = {}
        self._is_finished = False

    async def run(self) -> None:
        project = self._base.project
        if all(each.origin != "index" for each in self._distributions):
            self._keep_providers(filter(None, (in_project(each, project) for each in self._absent)))
        seen: set[str] = {canonicalize_name(each.name) for each in self._distributions}
        parents = list(self._distributions)
        for _ in range(_DEEPEST_LEVEL):
            certain, optional = self._requirements(parents, seen)
            requirements = optional | certain
            await asyncio.gather(*(self._try_likely(each, requirements) for each in self._absent))
            if not self._absent:
                break
            # A name need not tell what it provides, and the provider may be a level further down.
            seen |= certain.keys()
            opened = list(certain.values())[:_MOST_OPENED_IN_A_LEVEL]
            parents = list(filter(None, await asyncio.gather(*map(self._open, opened))))
            self._keep_providers(parents)
        self._is_finished = True

    @property
    def environment(self) -> Environment:
        otherwise = "It is still being downloaded. Try again in a moment."
        if self._is_finished:
            otherwise = "No declared dependency is known to provide it."
        failures = {k: v for k, v in self._base.failures.items() if k not in self._imports}
        failures |= {dotted: self._failures.get(dotted, otherwise) for dotted in self._absent}
        # An installed one's folder holds all the others too, so it must not come before them.
        added = self._distributions[len(self._base.distributions) :]
        added.sort(key=lambda each: each.origin != "index")
        distributions = (*self._base.distributions, *added)
        return replace(self._base, distributions=distributions, failures=failures)

    @property
    def _absent(self) -> list[str]:
        present = (*self._distributions, *self._base.project.own)
        return [dotted for dotted in self._imports if not provider_among(dotted, present)]

    def _requirements(
        self, parents: list[Distribution], seen: set[str]
    ) -> tuple[dict[str, Requirement], dict[str, Requirement]]:
        """Those that always apply, and all that are declared."""

        def by_name(requirements: Iterable[Requirement]) -> dict[str, Requirement]:
            merged: dict[str, Requirement] = {}
            for each in requirements:
                if (name := canonicalize_name(each.name)) not in seen and not each.url:
                    merged.setdefault(name, each)
            return merged

        python = self._base.python_version
        certain = by_name(each for parent in parents for each in needed(parent.requires, python))
        return certain, by_name(each for parent in parents for each in declared(parent.requires))

    async def _try_likely(self, dotted: str, requirements: dict[str, Requirement]) -> None:
        for name in likely_among(dotted, requirements):
            try:
                self._keep_providers(filter(None, [await self._get(requirements[name])]))
            except RefdeskError as error:
                self._failures.setdefault(dotted, error.message)
            if dotted not in self._absent:
                return

    async def _open(self, requirement: Requirement) -> Distribution | None:
        with suppress(RefdeskError):
            return await self._get(requirement)
        return None

    async def _get(self, requirement: Requirement) -> Distribution | None:
        """The project's version, if the requirement allows that."""
        project, python = self._base.project, self._base.python_version
        name, specifier = canonicalize_name(requirement.name), requirement.specifier
        installed = project.installed.get(name)
        is_from_index = any(each.origin == "index" for each in self._distributions[:1])
        if installed and (not is_from_index or project.is_private(name)):
            return installed
        own = required(name, project, python)
        # Beside a version from the index, an installed one would bring its whole folder along.
        version = installed.version if installed else str(own.pin or "")
        if version_from(version) and allows(specifier, version):
            with suppress(RefdeskError):
                pinned = replace(own, specifier=specifier & f"=={version}")
                return await self._downloads.get(name, pinned, project) or installed
            if installed:
                return installed
        return await self._downloads.get(name, Wanted(specifier, None, python), project)

    def _keep_providers(self, distributions: Iterable[Distribution]) -> None:
        for distribution in distributions:
            if any(provider_among(dotted, [distribution]) for dotted in self._absent):
                self._distributions.append(distribution)
