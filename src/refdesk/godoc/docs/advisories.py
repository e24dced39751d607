"""What to know before depending on a module version: retractions, deprecation and successors."""

import asyncio
from contextlib import suppress

from refdesk.common.errors import RefdeskError
from refdesk.godoc.docs.locate import MAJOR_SUFFIX
from refdesk.godoc.memory_cache import ADVISORIES, MemoryCache
from refdesk.godoc.packages.modules import Module, Modules, Release

# The documentation is already at hand, and should not wait long for a proxy that is down.
_PATIENCE_SECONDS = 6
_MAX_ROUNDS = 6


class Advisories:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._known = MemoryCache[Module, list[str]](ADVISORIES)

    async def about(self, module: Module) -> list[str]:
        if not module.path or module.is_editable:
            return []
        notes = self._known.get(module)
        if notes is None:
            standing: list[str] = []
            successors: list[str] = []
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await asyncio.gather(
                        self._note_standing(module, standing),
                        self._note_successor(module, successors),
                    )
            notes = self._known[module] = standing + successors[-1:]
        return notes

    async def _note_standing(self, module: Module, notes: list[str]) -> None:
        for release in await self._ask([(module.path, module.version)], "-u", "-retracted"):
            if release.deprecated:
                notes.append(f"This module is deprecated: {release.deprecated}")
            if release.retracted:
                notes.append(f"{module.version} is retracted: {'; '.join(release.retracted)}")
            if release.update:
                notes.append(f"The latest version is {release.update.version}.")

    async def _note_successor(self, module: Module, notes: list[str]) -> None:
        """A proxy lists no major versions, so each must be asked for. Some modules have dozens."""
        major = max(1, major_of(module.version))
        steps: tuple[int, ...] = (1, 2)
        for _ in range(_MAX_ROUNDS):
            paths = [path_for_major(module.path, major + step) for step in steps]
            found = await self._ask([(path, "latest") for path in paths])
            if not found:
                return
            notes.append(f"A newer major version exists: {found[-1].path} {found[-1].version}.")
            major = major_of(found[-1].version)
            steps = (1, 2, 4, 8, 16, 32) if len(found) > 1 else (1, 2)

    async def _ask(self, queries: list[tuple[str, str]], *flags: str) -> list[Release]:
        with suppress(RefdeskError):
            return [each for each in await self._modules.ask(queries, *flags) if not each.error]
        return []


def major_of(version: str) -> int:
    digits = version.removeprefix("v").partition(".")[0]
    return int(digits) if digits.isdecimal() else 0


def path_for_major(module_path: str, major: int) -> str:
    base = MAJOR_SUFFIX.sub("", module_path)
    if base.startswith("gopkg.in/"):
        return f"{base}.v{major}"
    return f"{base}/v{major}" if major > 1 else base
