"""Reads all the modules below a path, for a search or a comparison."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from refdesk.pydoc import scope
from refdesk.pydoc.docs.locate import Place
from refdesk.pydoc.reader.api import Module, ModuleEntry

# With their inherited members, a large library's modules would not fit in memory at once.
_BATCH_MODULES = 25
_NAMED = 8


@dataclass(frozen=True)
class Survey:
    entries: dict[str, ModuleEntry]
    # Those that were read, without members, the shortest paths first.
    modules: dict[str, Module]
    inner: set[str]
    missing: tuple[str, ...]

    @property
    def unread_note(self) -> str:
        unread = self.entries.keys() - self.modules.keys()
        return left_out("as there is too much source", sorted(unread, key=scope.by_depth))


async def survey(place: Place, tops: Sequence[str]) -> Survey:
    entries = {entry.path: entry for top in tops for entry in await place.library.entries(top)}
    # A private module is listed nowhere, but may be asked for.
    entries |= {top: ModuleEntry(path=top) for top in tops if top and top not in entries}
    chosen = scope.shallowest(entries.values(), scope.MAX_SOURCE_BYTES)
    reading = await place.library.read([entry.path for entry in chosen], members=False)
    modules = {module.path: module for module in reading.modules}
    # A module that does not exist is not one that was left out.
    for path in {entry.path for entry in chosen} - modules.keys():
        del entries[path]
    inner = scope.inner_modules(reading.modules) if place.distribution else set()
    return Survey(entries, modules, inner, reading.missing)


async def with_members(place: Place, paths: Sequence[str]) -> AsyncIterator[dict[str, Module]]:
    for start in range(0, len(paths), _BATCH_MODULES):
        reading = await place.library.read(paths[start : start + _BATCH_MODULES], members=True)
        yield {module.path: module for module in reading.modules}


def left_out(reason: str, paths: Sequence[str]) -> str:
    if not paths:
        return ""
    more = f" and {len(paths) - _NAMED:,} more" if paths[_NAMED:] else ""
    return (
        f"Left out, {reason}: {', '.join(paths[:_NAMED])}{more}. "
        "Give one as `package_path` to cover it."
    )
