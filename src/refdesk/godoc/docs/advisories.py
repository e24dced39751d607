"""What to know before depending on a module version: retractions, deprecation and successors."""

import asyncio
from contextlib import suppress

from refdesk.apis.memory_cache import ADVISORIES, MemoryCache
from refdesk.common.errors import RefdeskError
from refdesk.godoc.packages.majors import newer_majors
from refdesk.godoc.packages.modules import Module, Modules

# The documentation is already at hand, and should not wait long for a proxy that is down.
_PATIENCE_SECONDS = 6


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
            notes = self._known[module] = standing + successors
        return notes

    async def _note_standing(self, module: Module, notes: list[str]) -> None:
        releases = []
        with suppress(RefdeskError):
            releases = await self._modules.ask([(module.path, module.version)], "-u", "-retracted")
        for release in releases:
            if release.deprecated:
                notes.append(f"This module is deprecated: {release.deprecated}")
            if release.retracted:
                notes.append(f"{module.version} is retracted: {'; '.join(release.retracted)}")
            if release.update:
                notes.append(f"The latest version is {release.update.version}.")

    async def _note_successor(self, module: Module, notes: list[str]) -> None:
        with suppress(RefdeskError):
            async for release in newer_majors(self._modules, module):
                notes[:] = [f"A newer major version exists: {release.path} {release.version}."]
