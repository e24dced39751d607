"""Explains a name that does not exist: what was probably meant, and when it came or went."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from refdesk.apis.background import Background
from refdesk.apis.memory_cache import RELEASE_LISTS, SEARCHED_SYMBOLS, MemoryCache
from refdesk.apis.suggestions import alike, misspelt, nearest, same_family
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.history import Fate, release_fate, standard_fate
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.api import Lookup
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.scope import first_homes, shallowest

T = TypeVar("T")
MAX_CANDIDATES = 5
_NAMESAKE_SOURCE_BYTES = 6_000_000
# A name that many modules have says nothing about which was meant.
_MAX_NAMESAKES = 3
_QUOTED_CHARS = 300
# The caller of a name that is one slip from a real one has its answer, and need hardly wait.
_SLIP_PATIENCE_SECONDS = 2
_GONE = re.compile(r"(was|were|been|is now) (re)?moved|no longer (available|exists)")
_ADVISED = re.compile(r"(?:[Uu]se|favou?r of|by|with) (?::\w+:)?[`'\"~]*([\w.]*\w)")


@dataclass(frozen=True)
class Absence:
    # Whole dotted names, the likeliest first.
    candidates: list[str]
    # Sentences, or empty if no release that was read has the name.
    history: str = ""
    # Set when the history is of the name itself, and not only of its declaration.
    is_sure: bool = False
    was_removed: bool = False
    # Set when other releases are still being read, so that a later call may say more.
    is_unfinished: bool = False


class Absences:
    def __init__(self, packages: Packages, reader: Reader, background: Background) -> None:
        self._packages = packages
        self._reader = reader
        self._background = background
        self._fates = MemoryCache[Hashable, Fate | None](RELEASE_LISTS)
        self._homes = MemoryCache[Hashable, dict[str, list[str]]](SEARCHED_SYMBOLS, len)
        # This work goes on after a call, and must leave a reader free for the next.
        self._one_at_a_time = asyncio.Lock()

    async def explain(
        self, environment: Environment, dotted: str, patience_seconds: float
    ) -> Absence:
        library = Library(self._packages, self._reader, environment)
        found = await library.look_up(dotted)
        if not found.rest:
            return Absence([])
        owner = dotted.removesuffix(found.rest).rstrip(".")
        name = found.rest.partition(".")[0]
        siblings = await _siblings(library, found)
        close = _close(name, siblings)
        provider, top = environment.provider(dotted), dotted.partition(".")[0]
        fate, homes, pending = None, None, False
        if provider and provider.origin != "project":
            release = (provider.name, provider.version, environment.python_version)
            fate = self._remembered(
                self._fates,
                (*release, dotted),
                lambda: release_fate(library, self._packages, provider, dotted),
            )
        elif not provider and top in await self._reader.standard_names():
            release, top = ("", "", environment.python_version), ""
            fate = self._remembered(
                self._fates, (*release, dotted), lambda: standard_fate(library, dotted)
            )
        if fate and not (found.symbol or close):
            key = (*release, top)
            homes = self._remembered(self._homes, key, lambda: read_homes(library, top))
        if tasks := [task for task in (fate, homes) if task]:
            seconds = min(patience_seconds, _SLIP_PATIENCE_SECONDS) if close else patience_seconds
            pending = bool((await asyncio.wait(tasks, timeout=seconds))[1])

        ending = _outcome(fate)
        farewell = ending.last_word.symbol.farewell if ending and ending.last_word.symbol else ""
        advised = await _advised(library, owner, found.notice or farewell)
        modules = (_outcome(homes) or {}).get(name, [])
        further = alike(name, siblings) + nearest(name, siblings, 2, 60)
        if not (ending or advised):
            further += same_family(name, siblings)
        is_sure = bool(ending and ending.is_certain(found))
        ranked = [
            *advised,
            *(f"{owner}.{each}" for each in close),
            *await _in_submodules(library, found, name),
            *(f"{module}.{name}" for module in modules if len(modules) <= _MAX_NAMESAKES),
            *(f"{owner}.{each}" for each in further),
        ]
        return Absence(
            [each for each in dict.fromkeys(ranked) if each != f"{owner}.{name}"][:MAX_CANDIDATES],
            _history(ending, found, farewell) if ending else "",
            is_sure=is_sure,
            was_removed=not may_be_served(found)
            and bool(found.notice or (ending and not ending.is_added and is_sure)),
            is_unfinished=pending,
        )

    def _remembered(
        self, cache: MemoryCache[Hashable, T], key: Hashable, work: Callable[[], Awaitable[T]]
    ) -> asyncio.Task[T]:
        async def run() -> T:
            if key in cache:
                return cache[key]
            async with self._one_at_a_time:
                result = cache[key] = await work()
            return result

        return self._background.start(f"{id(cache)} {key}", run)


def may_be_served(found: Lookup) -> bool:
    """A `__getattr__` that mentions a name either says that it is gone, or may still serve it."""
    return bool(found.notice) and not _GONE.search(found.notice)


async def read_homes(library: Library, top: str) -> dict[str, list[str]]:
    """An empty `top` is the standard library."""
    library = library if top else library.standard()
    entries = shallowest(await library.entries(top), _NAMESAKE_SOURCE_BYTES)
    return first_homes(await library.skim([entry.path for entry in entries]))


def _outcome(task: asyncio.Task[T] | None) -> T | None:
    """What other releases and modules say is only advice, so a failure to read them is none."""
    if task is None or not task.done() or isinstance(task.exception(), RefdeskError):
        return None
    return task.result()


async def _siblings(library: Library, found: Lookup) -> list[str]:
    names = {member.own_name for member in found.members if not member.deprecated}
    if found.module and not found.symbol:
        below = (entry.path.rpartition(".") for entry in await library.entries(found.module))
        names |= {last for parent, _, last in below if parent == found.module}
    return sorted(names)


async def _in_submodules(library: Library, found: Lookup, name: str) -> list[str]:
    """collections.abc.Mapping for collections.Mapping, before any other module that offers it."""
    entries = await library.entries(found.module) if found.module and not found.symbol else []
    if len(entries) > _MAX_NAMESAKES:
        return []
    paths = [f"{entry.path}.{name}" for entry in entries]
    return [path for path in paths if (each := await library.probe(path)).symbol and not each.rest]


def _close(name: str, siblings: list[str]) -> list[str]:
    plain = name.replace("_", "").lower()
    same = [each for each in siblings if each.replace("_", "").lower() == plain]
    return same + misspelt(name, siblings, most_edits=1)


async def _advised(library: Library, owner: str, farewell: str) -> list[str]:
    """What the package's own words say to use instead, if that exists."""
    top = owner.partition(".")[0]
    for name in _ADVISED.findall(farewell)[:2] if owner else ():
        # The first part may be the package, or an alias for it.
        rest = name.partition(".")[2]
        as_written = [name] if rest else []
        for dotted in (*as_written, f"{owner}.{name}", f"{top}.{name}", f"{top}.{rest}"):
            is_doubled = dotted.startswith(f"{top}.{top}.") and rest
            if not (dotted.endswith(".") or is_doubled or (await library.probe(dotted)).rest):
                return [dotted]
    return []


def _history(fate: Fate, found: Lookup, farewell: str) -> str:
    if not fate.is_certain(found) and not found.notice:
        when = f"from {fate.version}" if fate.is_added else f"up to {fate.version_before}"
        return f"{fate.library} declares it {when}. Other releases may have it undeclared."
    if fate.is_added:
        return f"It was added in {fate.library} {fate.version}."
    if may_be_served(found):
        return f"It was last declared in {fate.library} {fate.version_before}."
    sentence = f"It was removed in {fate.library} {fate.version}."
    if not found.notice and (said := " ".join(farewell.split())[:_QUOTED_CHARS]):
        return f'{sentence} In {fate.version_before} it was deprecated: "{said}"'
    return sentence
