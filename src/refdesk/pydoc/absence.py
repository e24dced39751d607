"""Explains a name that does not exist: what was probably meant, and when it came or went."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from refdesk.apis.background import Background
from refdesk.apis.memory_cache import RELEASE_LISTS, SEARCHED_SYMBOLS, MemoryCache
from refdesk.apis.suggestions import alike, misspelt, nearest, same_family
from refdesk.common.errors import RefdeskError
from refdesk.pydoc.history import Fate, release_fate, standard_fate
from refdesk.pydoc.library import Library, sources_of
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.api import Lookup
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.scope import shallowest

T = TypeVar("T")
_MAX_CANDIDATES = 5
_NAMESAKE_SOURCE_BYTES = 6_000_000
# A name that many modules have says nothing about which was meant.
_MAX_NAMESAKES = 3
_QUOTED_CHARS = 300


@dataclass(frozen=True)
class Absence:
    # Whole dotted names, the likeliest first.
    candidates: list[str]
    # Sentences, or empty if no release that was read has the name.
    history: str = ""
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

    async def explain(
        self, environment: Environment, dotted: str, patience_seconds: float
    ) -> Absence:
        library = Library(self._packages, self._reader, environment)
        found = await library.look_up(dotted)
        if not found.rest:
            return Absence([])
        owner = dotted.removesuffix(found.rest).rstrip(".")
        name = found.rest.partition(".")[0]
        missing = f"{owner}.{name}".lstrip(".")
        provider, top = environment.provider(dotted), dotted.partition(".")[0]
        is_standard = not provider and top in await self._reader.standard_names()
        release = (provider and provider.name, provider and provider.version)
        key = (*release, environment.python_version)

        async def fate() -> Fate | None:
            if is_standard:
                return await standard_fate(library, dotted)
            if provider and provider.origin != "project":
                return await release_fate(library, self._packages, provider, dotted)
            return None

        top = "" if is_standard else top
        is_published = is_standard or bool(provider and provider.origin != "project")
        fates, homes = self._fates, self._homes
        if not is_published:
            key = (*key, object())
        tasks = (
            self._remembered(fates, (*key, dotted), fate),
            self._remembered(homes, (*key, top), lambda: self._read_homes(environment, top))
            if found.symbol is None and (top or is_standard)
            else None,
        )
        started = [task for task in tasks if task]
        _, pending = await asyncio.wait(started, timeout=patience_seconds)
        ending = _outcome(tasks[0])
        namesakes = (_outcome(tasks[1]) or {}).get(name, [])
        return Absence(
            await _candidates(library, found, missing, namesakes),
            _history(ending, found) if ending else "",
            was_removed=bool(ending and not ending.is_added),
            is_unfinished=bool(pending),
        )

    def _remembered(
        self, cache: MemoryCache[Hashable, T], key: Hashable, work: Callable[[], Awaitable[T]]
    ) -> asyncio.Task[T]:
        async def run() -> T:
            if key not in cache:
                cache[key] = await work()
            return cache[key]

        return self._background.start(f"{id(cache)} {key}", run)

    async def _read_homes(self, environment: Environment, top: str) -> dict[str, list[str]]:
        """For each name, the modules that offer it, with each definition once."""
        sources = sources_of(environment)
        entries = shallowest(await self._reader.entries(sources, top), _NAMESAKE_SOURCE_BYTES)
        reading = await self._reader.read(sources, [entry.path for entry in entries], members=False)
        homes: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for module in reading.modules:
            parent, _, last = module.path.rpartition(".")
            if parent:
                homes[last].setdefault(module.path, parent)
            for symbol in module.symbols:
                if symbol.kind != "module" and not symbol.deprecated:
                    homes[symbol.name].setdefault(symbol.home, module.path)
        return {name: list(modules.values()) for name, modules in homes.items()}


def _outcome(task: "asyncio.Task[Any] | None") -> Any:
    """What other releases and modules say is only advice, so a failure to read them is none."""
    if task is None or not task.done() or isinstance(task.exception(), RefdeskError):
        return None
    return task.result()


async def _candidates(
    library: Library, found: Lookup, missing: str, namesakes: list[str]
) -> list[str]:
    owner, _, name = missing.rpartition(".")
    names = {member.own_name for member in found.members if not member.deprecated}
    if found.symbol is None:
        below = (entry.path.rpartition(".") for entry in await library.entries(found.module))
        names |= {last for parent, _, last in below if parent == found.module}
    siblings = sorted(names - {name})
    plain = name.replace("_", "").lower()
    close = [each for each in siblings if each.replace("_", "").lower() == plain]
    close += misspelt(name, siblings, most_edits=1)
    further = alike(name, siblings) or same_family(name, siblings)
    elsewhere = [f"{module}.{name}" for module in namesakes if len(namesakes) <= _MAX_NAMESAKES]
    if not (close or elsewhere or further):
        further = nearest(name, siblings, 3)
    prefix = owner and f"{owner}."
    ranked = [*(prefix + each for each in close), *elsewhere, *(prefix + each for each in further)]
    return [each for each in dict.fromkeys(ranked) if each != missing][:_MAX_CANDIDATES]


def _history(fate: Fate, found: Lookup) -> str:
    if fate.is_added:
        return f"It was added in {fate.library} {fate.version}."
    sentence = f"It was removed in {fate.library} {fate.version}."
    symbol = fate.last_word.symbol
    if symbol and symbol.deprecated and not found.notice:
        said = " ".join(symbol.deprecated.split())[:_QUOTED_CHARS]
        return f'{sentence} In {fate.version_before} it was deprecated: "{said}"'
    return sentence
