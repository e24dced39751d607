"""Answers a `since`: finds the two versions, and the packages to compare."""

import asyncio
import re

from refdesk.apis.docs.changes import PackageChanges, report
from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.docs import render
from refdesk.godoc.docs.changes import compare, new_package, removed_package, standard_changes
from refdesk.godoc.docs.locate import STANDARD, Place
from refdesk.godoc.docs.popularity import EVERYDAY, package_uses, symbol_uses
from refdesk.godoc.docs.scope import TOO_LARGE, left_out, listed_entries, within_budget
from refdesk.godoc.docs.target import parse_version
from refdesk.godoc.packages.api import Package, PackageEntry, is_within
from refdesk.godoc.packages.gomod import go_minor
from refdesk.godoc.packages.majors import major_of, path_for_major
from refdesk.godoc.packages.modules import Module, Modules
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.toolchain.go import Toolchain


class VersionComparer:
    def __init__(self, toolchain: Toolchain, store: PackageStore, modules: Modules) -> None:
        self._toolchain = toolchain
        self._store = store
        self._modules = modules

    async def page(self, place: Place, only: str, since: str) -> str:
        """`only` limits the list to one symbol and its members."""
        if place.module.path:
            return await self._of_module(place, only, since)
        return await self._of_standard(place, only, since)

    async def _of_standard(self, place: Place, only: str, since: str) -> str:
        minor = go_minor(since)
        if minor is None:
            message = "For the standard library, 'since' is a Go version such as 1.22."
            raise RefdeskError(Code.TOOL_ERROR, message)
        if place.path == STANDARD:
            packages = await self._store.standard_packages()
        else:
            paths = [entry.path for entry in listed_entries(place)]
            packages = await self._store.packages(place.module, paths)
        packages = sorted(
            packages, key=lambda package: (package.path not in EVERYDAY, package.path)
        )
        if minor >= self._toolchain.minor:
            place = place.noting(f"Releases after {place.module.version} are not known here.")
        if not (self._toolchain.root / "api").is_dir():
            place = place.noting("This Go has no api folder, so deprecations cannot be dated.")
        changes = [standard_changes(package, minor, only) for package in packages]
        return render.page(f"Changes in {place.path} after go1.{minor}", place, *report(changes))

    async def _of_module(self, place: Place, only: str, since: str) -> str:
        earlier = await self._earlier(place, only, parse_version(since))
        old, new = _by_subpath(earlier), _by_subpath(place)
        old_usage, new_usage = await asyncio.gather(
            *(self._store.usage(each.module, each.path) for each in (earlier, place))
        )
        kept = [entry for key, entry in new.items() if key in old]
        chosen = within_budget(kept, new_usage, place.path)
        keys = [entry.path.removeprefix(place.module.path) for entry in chosen]
        before, after = await asyncio.gather(
            self._store.packages(earlier.module, [old[key].path for key in keys]),
            self._store.packages(place.module, [new[key].path for key in keys]),
        )

        def weighed(was: Package, now: Package) -> PackageChanges:
            found = compare(was, now, only)
            if found.changes:
                # A name that is gone or deprecated was used only in the old version.
                then = symbol_uses(old_usage, was)
                later = symbol_uses(new_usage, now)
                found.uses = {
                    name: max(then.get(name, 0), later.get(name, 0)) for _, name, _ in found.changes
                }
            return found

        def rank(package: PackageChanges) -> tuple[bool, int, str]:
            uses = max(package_uses(usage, package.path) for usage in (old_usage, new_usage))
            return package.path != place.path, -uses, package.path

        changes = await asyncio.to_thread(lambda: list(map(weighed, before, after)))
        changes += [removed_package(entry) for key, entry in old.items() if key not in new]
        changes += [new_package(entry) for key, entry in new.items() if key not in old]
        return render.page(
            f"Changes in {place.path} after {earlier.module.version}",
            place.noting(left_out(TOO_LARGE, kept, chosen)),
            *report(sorted(changes, key=rank)),
        )

    async def _earlier(self, place: Place, only: str, version: str) -> Place:
        before = await self._module_at(place.module, version)
        if _numbers(before.version) > _numbers(place.module.version) > ():
            message = (
                f"{before.version} is later than {place.module.version}. Add @latest to the path."
            )
            raise RefdeskError(Code.TOOL_ERROR, message)
        path = before.path + place.path.removeprefix(place.module.path)
        entries = tuple(
            entry
            for entry in await self._store.all_entries(before)
            if (entry.path == path if only else is_within(entry.path, path))
        )
        return Place(before, path, "", entries)

    async def _module_at(self, module: Module, version: str) -> Module:
        is_semantic = version.startswith("v") and "+incompatible" not in version + module.version
        path = path_for_major(module.path, major_of(version)) if is_semantic else module.path
        return await self._modules.find(path, version)


def _by_subpath(place: Place) -> dict[str, PackageEntry]:
    """Keyed by the path within the module, which a new major version keeps."""
    return {entry.path.removeprefix(place.module.path): entry for entry in listed_entries(place)}


def _numbers(version: str) -> tuple[int, ...]:
    """Empty for a project's own source, which has no version."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
