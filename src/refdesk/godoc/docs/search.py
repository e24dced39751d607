"""Ranks symbols by how well their names and comments answer a question."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from refdesk.godoc.docs.locate import short_name
from refdesk.godoc.docs.popularity import EVERYDAY, SPECIALIST
from refdesk.godoc.packages.api import Package, Symbol, looks_standard
from refdesk.text.bm25 import Field, Scorer
from refdesk.text.query import words_in
from refdesk.text.terms import Tokenizer, parts_of

_KIND_WEIGHTS = {"func": 1, "method": 0.92, "type": 0.92, "var": 0.75, "const": 0.65, "field": 0.7}
# Of a symbol's name, its summary, its package's name, its owner, and all else that is said of it.
_FIELD_WEIGHTS = (2, 1.2, 1.2, 0.8, 0.3)
_NAME_FIT = 0.4
_USE_WEIGHT = 0.4
_DOC_CHARS = 1200
_LANGUAGE_NAME = re.compile(r"(?<!\S)go(?:lang)?(?=\s|\?|$)", re.IGNORECASE)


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
        self._symbols: list[tuple[str, Symbol]] = []
        self._priors: list[float] = []
        self._fields = [Field(weight) for weight in _FIELD_WEIGHTS]
        tokenizer = Tokenizer()
        for package, uses in packages:
            context = " ".join({short_name(package.path), package.name})
            about = package.doc.partition(". ")[0].partition("\n")[0]
            for symbol in package.symbols:
                if symbol.owner == owner if owner else _is_worth_listing(package, symbol):
                    name, summary = symbol.own_name, symbol.summary
                    rest = f"{about} {symbol.shape} {symbol.doc[len(summary) : _DOC_CHARS]}"
                    texts = (name, summary.removeprefix(name), context, symbol.owner, rest)
                    for field, text in zip(self._fields, texts, strict=True):
                        field.append(tokenizer.terms(text))
                    self._symbols.append((package.path, symbol))
                    self._priors.append(_prior(package, symbol, home, uses.get(symbol.name, 0)))

    def __len__(self) -> int:
        return len(self._symbols)

    def search(self, query: str, count: int) -> list[Hit]:
        words, tokenizer = words_in(_LANGUAGE_NAME.sub("", query), "en"), Tokenizer()
        scores: defaultdict[int, float] = defaultdict(float)
        matched: Counter[int] = Counter()
        scorer = Scorer(self._fields)
        for word in words:
            for number, score in scorer.scores(word.forms).items():
                scores[number] += score * self._priors[number]
                matched[number] += 1
        asked = {form.strip().encode() for word in words for form in word.forms}
        for number in scores:
            # Of Max and MaxFunc, the one with no word to spare is meant.
            name = {tokenizer[x.encode()] for x in parts_of(self._symbols[number][1].name)}
            fit = 1 + _NAME_FIT * len(name & asked) / max(1, len(name))
            scores[number] *= math.sqrt(matched[number]) * fit
        hits: dict[tuple[str, str, str], Hit] = {}
        for number in sorted(scores, key=scores.__getitem__, reverse=True):
            path, symbol = self._symbols[number]
            key = (symbol.own_name, symbol.shape, symbol.summary)
            if key in hits:
                hits[key].copies.append(f"{path}.{symbol.name}")
            elif len(hits) < count:
                hits[key] = Hit(path, symbol, [])
        return list(hits.values())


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
