"""Ranks symbols by how well their names and comments answer a question."""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from Stemmer import Stemmer  # type: ignore[import-not-found]

from refdesk.godoc.docs.locate import short_name
from refdesk.godoc.docs.vocabulary import EVERYDAY, FILLER, RELATED, RELATED_IN_MODULES, SPECIALIST
from refdesk.godoc.packages.api import Package, Symbol, looks_standard
from refdesk.godoc.packages.suggestions import words_of

_KIND_WEIGHTS = {"func": 1, "method": 0.92, "type": 0.92, "var": 0.75, "const": 0.65, "field": 0.7}
_RELATED_WEIGHT = 0.7
_NAME_FIT = 0.4
_USE_WEIGHT = 0.4
_DOC_CHARS = 1200
_SATURATION = 1.5
_MAX_QUERY_TERMS = 40


@functools.lru_cache(maxsize=50_000)
def _stems(word: str) -> tuple[str, ...]:
    """ReadFile counts as "read" and "file", and as itself."""
    parts = words_of(word)
    parts += [word.lower()] if len(parts) != 1 else []
    return tuple(Stemmer("en", 0).stemWords([part for part in parts if part not in FILLER]))


def _terms(text: str) -> list[str]:
    return [stem for word in re.findall(r"[^\W_]{1,60}", text) for stem in _stems(word)]


@functools.cache
def _related(is_standard: bool) -> dict[str, set[str]]:
    related: defaultdict[str, set[str]] = defaultdict(set)
    for asked, written in RELATED if is_standard else RELATED + RELATED_IN_MODULES:
        for term in _terms(asked):
            related[term].update(_terms(written))
    return dict(related)


class Hit(NamedTuple):
    """`copies` are the full names of lower-ranked symbols that are declared and explained alike."""

    path: str
    symbol: Symbol
    copies: list[str]


class SearchIndex:
    """BM25 over weighted fields, scaled by how likely anyone is to want each symbol."""

    def __init__(
        self, packages: Iterable[tuple[Package, Mapping[str, float]]], home: str, owner: str
    ) -> None:
        """Each package comes with how much its symbols are used, if that is known.

        `home` is the package that was named. An `owner` limits the search to its members.
        """
        self._related = _related(looks_standard(home))
        self._symbols: list[tuple[str, Symbol]] = []
        self._names: list[set[str]] = []
        self._priors: list[float] = []
        self._postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for package, uses in packages:
            context = _terms(f"{short_name(package.path)} {package.name}")
            about = _terms(package.doc.partition(". ")[0].partition("\n")[0])
            for symbol in package.symbols:
                if symbol.owner == owner if owner else _is_worth_listing(package, symbol):
                    self._add(package.path, symbol, context, about)
                    self._priors.append(_prior(package, symbol, home, uses.get(symbol.name, 0)))

    def __len__(self) -> int:
        return len(self._symbols)

    def _add(self, path: str, symbol: Symbol, context: list[str], about: list[str]) -> None:
        name = symbol.own_name
        # Each field: its terms, its weight, and the length past which a term counts for less.
        fields = (
            (_terms(name), 2.0, 2),
            (_terms(symbol.owner), 0.8, 2),
            (set(context), 1.2, 3),
            (about, 0.3, 6),
            (_terms(symbol.summary.removeprefix(name)), 1.2, 8),
            (_terms(symbol.doc[len(symbol.summary) : _DOC_CHARS]), 0.3, 30),
            (set(_terms(symbol.shape)), 0.3, 4),
        )
        weights: defaultdict[str, float] = defaultdict(float)
        for terms, weight, usual_length in fields:
            scale = weight / (0.5 + 0.5 * max(1, len(terms) / usual_length))
            for term, count in Counter(terms).items():
                weights[term] += scale * math.sqrt(count)
        for term, weight in weights.items():
            self._postings[term][len(self._symbols)] = weight / (weight + _SATURATION)
        self._symbols.append((path, symbol))
        self._names.append({stem for word in words_of(symbol.name) for stem in _stems(word)})

    def search(self, query: str, count: int) -> list[Hit]:
        terms = list(dict.fromkeys(_terms(query)))[:_MAX_QUERY_TERMS]
        scores: defaultdict[int, float] = defaultdict(float)
        matched: Counter[int] = Counter()
        for term in terms:
            best = self._matches(term)
            matched.update(best.keys())
            for number, score in best.items():
                scores[number] += score
        asked = {*terms, *(other for term in terms for other in self._related.get(term, ()))}
        for number in scores:
            # Of Max and MaxFunc, the one with no word to spare is meant.
            name = self._names[number]
            fit = 1 + _NAME_FIT * len(name & asked) / max(1, len(name))
            scores[number] *= self._priors[number] * math.sqrt(matched[number]) * fit
        return self._distinct(sorted(scores, key=scores.__getitem__, reverse=True), count)

    def _distinct(self, ranked: list[int], count: int) -> list[Hit]:
        hits: dict[tuple[str, str, str], Hit] = {}
        for number in ranked:
            path, symbol = self._symbols[number]
            key = (symbol.own_name, symbol.shape, symbol.summary)
            if key in hits:
                hits[key].copies.append(f"{path}.{symbol.name}")
            elif len(hits) < count:
                hits[key] = Hit(path, symbol, [])
        return list(hits.values())

    def _matches(self, term: str) -> dict[int, float]:
        """A symbol scores for the term or for its best stand-in, never for both."""
        best = {
            number: weight * self._rarity(term)
            for number, weight in self._postings.get(term, {}).items()
        }
        for other in self._related.get(term, ()):
            rarity = _RELATED_WEIGHT * min(self._rarity(other), self._rarity(term))
            for number, weight in self._postings.get(other, {}).items():
                best[number] = max(best.get(number, 0), weight * rarity)
        return best

    def _rarity(self, term: str) -> float:
        return math.log(1 + len(self._symbols) / (10 + len(self._postings.get(term, ()))))


def _is_worth_listing(package: Package, symbol: Symbol) -> bool:
    """Leaves out copies of what the same package declares, and syscall's thousands of numbers."""
    is_copy = symbol.origin.startswith(f"{package.name}.") or (
        symbol.origin and not _is_alias(package, symbol)
    )
    return not is_copy and not (package.path == "syscall" and symbol.kind in ("const", "field"))


def _is_alias(package: Package, symbol: Symbol) -> bool:
    return " = " in package.by_name[symbol.owner].signature


def _prior(package: Package, symbol: Symbol, home: str, uses: float) -> float:
    prior = _KIND_WEIGHTS[symbol.kind] * (1 + _USE_WEIGHT * math.log1p(uses))
    # In a module, a call is the way in, and data is mostly its arguments. Generated data more so.
    if symbol.kind not in ("func", "method") and not looks_standard(package.path):
        prior *= 0.6 if symbol.generated else 0.85
    if symbol.deprecated or package.deprecated or symbol.constraint:
        prior *= 0.6
    if symbol.examples:
        prior *= 1.12
    if package.path == home or package.path in EVERYDAY:
        prior *= 1.15
    elif f"{package.path}/".startswith(SPECIALIST):
        prior *= 0.75
    return prior
