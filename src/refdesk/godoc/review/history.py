"""One review's questions about other versions, whose answers it does not wait long for."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from refdesk.godoc.packages.modules import Module
from refdesk.godoc.review.report import MissingName
from refdesk.godoc.review.versions import Past, Versions

_MAX_SEARCHES = 12


class History:
    def __init__(self, versions: Versions, deadline: float) -> None:
        self._versions = versions
        self._deadline = deadline
        self._asked: set[str] = set()
        self.is_unfinished = False

    async def of_name(self, module: Module, missing: MissingName) -> Past:
        if not missing.name[0].isupper():
            return Past()
        key = f"{missing.package}.{missing.owner}.{missing.name}"
        return await self._ask(module, key, lambda: self._versions.of_name(module, missing))

    async def of_package(self, module: Module, path: str) -> str:
        return (
            await self._ask(module, path, lambda: self._versions.of_package(module, path))
        ).story

    async def deprecations(self, modules: list[Module]) -> dict[str, str]:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._deadline):
                return await self._versions.deprecations(modules)
        self.is_unfinished = True
        return {}

    async def _ask(
        self, module: Module, name: str, search: Callable[[], Coroutine[Any, Any, Past]]
    ) -> Past:
        key = f"{name}@{module.version}"
        if key not in self._asked and len(self._asked) == _MAX_SEARCHES:
            return Past()
        self._asked.add(key)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self._deadline):
                return await self._versions.remembered(key, search)
        self.is_unfinished = True
        return Past()
