"""Answers a `query`: gathers each definition once, under its shortest name, and ranks them."""

import asyncio
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from refdesk.apis.docs.search import Candidate, SearchIndex, Weights, listing
from refdesk.apis.memory_cache import SEARCHED_SYMBOLS, MemoryCache
from refdesk.pydoc.docs.locate import STANDARD, Place
from refdesk.pydoc.docs.popularity import Mentions, is_everyday
from refdesk.pydoc.docs.survey import TOO_MUCH, left_out, survey, with_members
from refdesk.pydoc.reader.api import Lookup, Module, Symbol

# Names such as rmtree say less than Go's do, and docstrings more.
_WEIGHTS = Weights(name=1.2, summary=2, context=0.8, owner=0.4, rest=0.6)
_KIND_WEIGHTS = {"func": 1, "method": 0.95, "type": 0.92, "field": 0.75, "var": 0.7, "const": 0.6}
_USE_WEIGHT = 0.12
# Two classes that share a private base, such as Series and DataFrame, are both worth naming.
_MOST_HEIRS = 3
_LANGUAGE_NAME = re.compile(r"(?<!\S)(?:in )?python(?=\s|\?|$)", re.IGNORECASE)


class _Searchable(NamedTuple):
    symbols: SearchIndex
    note: str


class Searcher:
    def __init__(self) -> None:
        self._indexes = MemoryCache[Hashable, _Searchable](
            SEARCHED_SYMBOLS, lambda each: len(each.symbols)
        )

    async def page(self, place: Place, tops: Sequence[str], found: Lookup, query: str) -> str:
        """If `found` is a symbol, only its members are searched. Else all below `tops` is."""
        key = (place.release, place.library.environment.python_version, place.path, *tops)
        searchable = self._indexes.get(key)
        if searchable is None:
            searchable = await (_members(place, found) if found.symbol else _modules(place, tops))
            if not place.is_editable:
                self._indexes[key] = searchable
        hits = await asyncio.to_thread(searchable.symbols.search, _LANGUAGE_NAME.sub("", query))
        title = f"Matches in {place.path or STANDARD}, best first"
        return place.noting(searchable.note).page(title, listing(hits))


async def _members(place: Place, found: Lookup) -> _Searchable:
    reading = await place.library.read([found.module], members=True)
    whole = {symbol.name: symbol for module in reading.modules for symbol in module.symbols}
    symbols = tuple(whole.get(member.name, member) for member in found.members)
    module = Module(path=found.module, name="", symbols=symbols)
    uses = Mentions().add(module)
    chosen = (_candidate(module, symbol, uses, 1) for symbol in symbols if symbol.kind != "module")
    return _Searchable(await asyncio.to_thread(SearchIndex, chosen, _WEIGHTS), "")


async def _modules(place: Place, tops: Sequence[str]) -> _Searchable:
    surveyed = await survey(place, tops)
    gathered = _Gathered(place, tops, surveyed.inner)
    async for reading in with_members(place.library, surveyed.chosen):
        for module in reading.modules:
            await asyncio.to_thread(gathered.add, module)
    index = await asyncio.to_thread(SearchIndex, gathered.candidates(), _WEIGHTS)
    return _Searchable(index, left_out(TOO_MUCH, surveyed.entries.keys() - surveyed.chosen))


class _Gathered:
    """Takes modules with the shortest paths first."""

    def __init__(self, place: Place, tops: Sequence[str], inner: set[str]) -> None:
        self._place = place
        self._depth = min(top.count(".") for top in tops)
        self._inner = inner
        self._by_home: defaultdict[str, list[tuple[Module, Symbol]]] = defaultdict(list)
        self._docs: dict[str, str] = {}
        self._uses = Mentions(place.distribution.readme if place.distribution else "")

    def add(self, module: Module) -> None:
        heading = module.model_copy(update={"symbols": ()})
        self._uses.add(module)
        for symbol in sorted(module.symbols, key=lambda symbol: bool(symbol.origin)):
            home = symbol.home or f"{module.path}.{symbol.name}"
            if symbol.doc and home not in self._docs:
                self._docs[home] = symbol.doc
            if self._is_worth_listing(module, symbol, self._by_home[home]):
                slim = symbol.model_copy(update={"parameters": (), "definition": "", "home": home})
                self._by_home[home].append((heading, slim))

    def candidates(self) -> Iterator[Candidate]:
        for home, names in self._by_home.items():
            for module, symbol in names:
                whole = symbol.model_copy(update={"doc": self._docs.get(home, symbol.summary)})
                yield _candidate(module, whole, self._uses, self._weight(module.path))

    def _is_worth_listing(
        self, module: Module, symbol: Symbol, listed: list[tuple[Module, Symbol]]
    ) -> bool:
        if symbol.kind == "module" or symbol.own_name.startswith("__"):
            return False
        if symbol.origin and symbol.home.startswith("builtins."):
            return False
        if not listed:
            return True
        first_module, first = listed[0]
        is_fellow_heir = bool(first.origin) and first_module.path == module.path
        return is_fellow_heir and len(listed) < _MOST_HEIRS

    def _weight(self, path: str) -> float:
        if not self._place.distribution:
            return 1 if is_everyday(path) else 0.7
        return 0.55 if path in self._inner else 0.88 ** min(3, path.count(".") - self._depth)


def _candidate(module: Module, symbol: Symbol, uses: Mentions, weight: float) -> Candidate:
    prior = weight * _KIND_WEIGHTS[symbol.kind]
    prior *= 1 + _USE_WEIGHT * math.log(uses.of(symbol.name))
    if symbol.deprecated or module.deprecated:
        prior *= 0.6
    if not symbol.doc:
        prior *= 0.8
    about = module.doc.partition("\n")[0]
    return Candidate(module.path, symbol, module.path.rpartition(".")[2], about, prior)
