"""Reads all the modules below a path, for a search or a comparison."""

from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, field

from refdesk.pydoc import scope
from refdesk.pydoc.docs.locate import Place
from refdesk.pydoc.library import Library
from refdesk.pydoc.reader.api import ModuleEntry, Reading

# With their inherited members, a large library's modules would not fit in memory at once.
_BATCH_MODULES = 25
_NAMED = 8
TOO_MUCH = "as there is too much source"


@dataclass(frozen=True)
class Survey:
    entries: dict[str, ModuleEntry]
    # The modules that there is room to read, the shortest paths first.
    chosen: list[str]
    inner: set[str] = field(default_factory=set)
    # The modules that offer each name.
    homes: dict[str, list[str]] = field(default_factory=dict)


async def survey(place: Place, tops: Sequence[str]) -> Survey:
    entries = {entry.path: entry for top in tops for entry in await place.library.entries(top)}
    for top in filter(None, tops):
        # A private module is listed nowhere, but may be asked for.
        if top not in entries and not (await place.library.probe(top)).rest:
            entries[top] = ModuleEntry(path=top)
    chosen = [entry.path for entry in scope.shallowest(entries.values(), scope.MAX_SOURCE_BYTES)]
    if not place.distribution:
        return Survey(entries, chosen)
    modules = await place.library.skim(chosen)
    return Survey(entries, chosen, scope.inner_modules(modules), scope.first_homes(modules))


async def with_members(library: Library, paths: Sequence[str]) -> AsyncIterator[Reading]:
    for start in range(0, len(paths), _BATCH_MODULES):
        yield await library.read(paths[start : start + _BATCH_MODULES], members=True)


def left_out(reason: str, modules: Iterable[str]) -> str:
    paths = sorted(modules, key=scope.by_depth)
    if not paths:
        return ""
    more = f" and {len(paths) - _NAMED:,} more" if paths[_NAMED:] else ""
    return (
        f"Left out, {reason}: {', '.join(paths[:_NAMED])}{more}. "
        "Give one as `package_path` to cover it."
    )
