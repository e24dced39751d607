"""Ranks symbols by how well their names and comments answer a question."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from refdesk.apis.docs.render import item
from refdesk.apis.model import Symbol
from refdesk.text.bm25 import Field, Scorer
from refdesk.text.query import words_in
from refdesk.text.terms import Tokenizer, parts_of

_NAME_FIT = 0.4
_DOC_CHARS = 1200
_RESULTS = 10
_COPIES_NAMED = 3


class Weights(NamedTuple):
    """What a word counts for in each place. `rest` is all else that is said of a symbol."""

    name: float
    summary: float
    context: float
    owner: float
    rest: float


class Candidate(NamedTuple):
    """`context` is its package's name, and `about` what that is for. `prior` scales its score."""

    path: str
    symbol: Symbol
    context: str
    about: str
    prior: float


class Hit(NamedTuple):
    """`copies` are the full names of lower-ranked symbols that are declared and explained alike."""

    path: str
    symbol: Symbol
    copies: list[str]


class SearchIndex:
    """BM25 over weighted fields, scaled by how likely anyone is to want each symbol."""

    def __init__(self, candidates: Iterable[Candidate], weights: Weights) -> None:
        self._symbols: list[tuple[str, Symbol]] = []
        self._priors: list[float] = []
        self._fields = [Field(weight) for weight in weights]
        tokenizer = Tokenizer()
        for path, symbol, context, about, prior in candidates:
            name, summary = symbol.own_name, symbol.summary
            rest = f"{about} {symbol.shape} {symbol.doc[len(summary) : _DOC_CHARS]}"
            texts = (name, summary.removeprefix(name), context, symbol.owner, rest)
            for field, text in zip(self._fields, texts, strict=True):
                field.append(tokenizer.terms(text))
            self._symbols.append((path, symbol))
            self._priors.append(prior)

    def __len__(self) -> int:
        return len(self._symbols)

    def search(self, query: str, count: int = _RESULTS) -> list[Hit]:
        words, tokenizer = words_in(query, "en"), Tokenizer()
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


def listing(hits: Iterable[Hit]) -> str:
    return "\n".join(map(_line, hits)) or "Nothing matches. Try other words, or a wider package."


def _line(hit: Hit) -> str:
    line = item(hit.symbol, f"{hit.path}.{hit.symbol.name}:")
    if not hit.copies:
        return line
    names = ", ".join(name.removeprefix(f"{hit.path}.") for name in hit.copies[:_COPIES_NAMED])
    more = len(hit.copies) - _COPIES_NAMED
    return f"{line} Likewise {names}{f' and {more} more' if more > 0 else ''}."
