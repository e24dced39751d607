"""A folder of modules that a test writes, and then asks the reader about."""

import textwrap
from pathlib import Path

from refdesk.pydoc.reader.api import Lookup, Module, Sources, Symbol
from refdesk.pydoc.reader.client import Reader


class Site:
    def __init__(self, reader: Reader, root: Path) -> None:
        self.reader, self.root = reader, root
        self.sources = Sources(roots=(root,), python_version="3.12")

    def write(self, files: dict[str, str]) -> None:
        for name, code in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(code).lstrip("\n"), encoding="utf-8")

    def use(self, **changes: object) -> None:
        self.sources = self.sources.model_copy(update=changes)

    async def look_up(self, dotted: str) -> Lookup:
        return await self.reader.look_up(self.sources, dotted, with_source=True)

    async def symbol(self, dotted: str) -> Symbol:
        found = await self.look_up(dotted)
        assert found.symbol and not found.rest, found
        return found.symbol

    async def module(self, name: str) -> Module:
        [module] = (await self.reader.read(self.sources, [name], members=True)).modules
        return module

    async def names(self, module: str) -> set[str]:
        return {symbol.name for symbol in (await self.module(module)).symbols if not symbol.owner}
