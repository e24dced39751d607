"""What to look for in a page's terms to answer a query."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from refdesk.gateway.reading.accents import unaccented
from refdesk.gateway.reading.index import PageIndex
from refdesk.gateway.reading.languages import COMPOUNDING, FUNCTION_WORDS, QUESTION_PHRASES
from refdesk.gateway.reading.related import related_terms
from refdesk.gateway.reading.words import UNSPACED, stemmer_for, terms_of, words_of

_MOST_WORDS = 48
_NAME_WEIGHT = 1.3
_PART_WEIGHT = 0.5
_PHRASE_WEIGHT = 0.25
_LITERAL_WEIGHT = 0.7
_CHARACTER_WEIGHT = 0.25
_PAIR_WEIGHT = 0.7
_PREFIX_LIKENESS = 0.5
_SHORTEST_PREFIX_CHARS = 4

_HIRAGANA = re.compile("[\u3041-\u309f]+")
_KATAKANA = re.compile("([\u30a1-\u30fc]+)")
_HAN = re.compile("[\u3400-\u9fff]")
_QUOTED_WORD = re.compile(r"[`\"'](\w+)[`\"']")
# A flag, or anything with a symbol that prose does not use.
_SYMBOLIC = re.compile(r"^--?\w|[$%&*+<=>@\\^|~#\[\]{}]|^[^\w\s]{2,}$")


class Clue(NamedTuple):
    """One thing that the query asks about.

    `needles` are its forms in the index's terms, each with how well it stands for the clue.
    A `literal` is looked for in the page's own text, for what terms leave out.
    `word` numbers the query's word that it comes from; a clue that only adds precision has none.
    `is_name` marks an identifier, which is never in a page by chance.
    """

    name: str
    weight: float
    needles: dict[str, float]
    word: int | None = None
    literal: str = ""
    is_name: bool = False


def clues_for(query: str, index: PageIndex) -> list[Clue]:
    stem = stemmer_for(index.language)
    typed = [word for word in words_of(query) if word.strip("-_")][:_MOST_WORDS]
    words = [index.spelling_of(unaccented(word.lower())) or word for word in typed]
    # Agents often ask in English, whatever the page's language.
    function_words = FUNCTION_WORDS["en"] | FUNCTION_WORDS.get(index.language, frozenset())
    function_words -= {word.lower() for word in _QUOTED_WORD.findall(query)}
    clues = list(_literal_clues(query))
    telling = {word for word in words if word.lower() not in function_words}
    if not telling and not clues:
        telling = set(words)
    for number, word in enumerate(words):
        if UNSPACED.match(word):
            clues += _unspaced_clues(word, number * 1000)
        elif word in telling:
            clues += _word_clues(word, number * 1000, index, stem)
    for first, second in pairwise(words):
        if first in telling or second in telling:
            clues += _phrase_clues(first, second, {first, second} <= telling, stem)
    heaviest = {clue.name: clue for clue in sorted(clues, key=lambda clue: clue.weight)}
    return list(heaviest.values())[-4 * _MOST_WORDS :]


def _word_clues(
    word: str, number: int, index: PageIndex, stem: Callable[[str], str]
) -> Iterator[Clue]:
    terms = terms_of(word, stem)
    for place, term in enumerate(terms):
        needles = {f" {term} ": 1.0}
        if len(term) >= _SHORTEST_PREFIX_CHARS:
            longer = index.terms_containing(term, at_start=index.language not in COMPOUNDING)
            needles = {f" {other} ": _PREFIX_LIKENESS for other in longer} | needles
        if place:
            if term not in FUNCTION_WORDS["en"]:
                yield Clue(term, _PART_WEIGHT, needles)
            continue
        if len(terms) > 1:
            needles[f" {' '.join(terms[1:])} "] = _PREFIX_LIKENESS
        elif index.language == "en":
            needles = _related_needles(term) | needles
        # Named for the word, not the term, so that pages in different languages agree on it.
        is_name = len(terms) > 1
        weight = _NAME_WEIGHT if is_name else 1
        yield Clue(unaccented(word.lower()), weight, needles, number, is_name=is_name)


def _related_needles(terms: str) -> dict[str, float]:
    return {f" {related} ": likeness for related, likeness in related_terms(terms).items()}


def _phrase_clues(
    first: str, second: str, both_tell: bool, stem: Callable[[str], str]
) -> Iterator[Clue]:
    before, after = terms_of(first, stem), terms_of(second, stem)
    if before and after:
        needles = {f" {before[-1]} {after[0]} ": 1.0}
        if joined := both_tell and terms_of(f"{first}{second}".lower(), stem):
            needles[f" {joined[0]} "] = 1
        related = _related_needles(f"{before[-1]} {after[0]}")
        needles |= related
        weight = _PHRASE_WEIGHT if both_tell or related else _PHRASE_WEIGHT / 3
        yield Clue(f"{before[0]} {after[0]}", weight, needles)


def _unspaced_clues(run: str, number: int) -> Iterator[Clue]:
    """With no dictionary to find the words, every pair of characters stands for one."""
    # Hiragana is mostly grammar, and a run of katakana is one borrowed word.
    pieces = _HIRAGANA.sub(" ", QUESTION_PHRASES.sub(" ", run)).strip() or run
    for piece in _KATAKANA.sub(r" \1 ", pieces).split():
        number += 1
        if _KATAKANA.match(piece):
            word = piece.rstrip("ー") or piece
            halves = {word[:4]: _PREFIX_LIKENESS, word[-4:]: _PREFIX_LIKENESS}
            yield Clue(word, 1, halves | {word: 1}, number)
            continue
        if len(piece) == 1:
            yield Clue(piece, _PAIR_WEIGHT, {piece: 1}, number)
        for place, pair in enumerate(map("".join, pairwise(piece))):
            yield Clue(pair, _PAIR_WEIGHT, {pair: 1}, number + place // 2)
        for character in _HAN.findall(piece):
            yield Clue(character, _CHARACTER_WEIGHT, {character: 1})
        number += len(piece) // 2


def _literal_clues(query: str) -> Iterator[Clue]:
    for number, piece in enumerate(query.split()[:_MOST_WORDS]):
        literal = piece.strip("`\"',;")
        if re.search(r"\w", literal):
            literal = literal.rstrip(".?!:")
        # The letter case of a short flag is its meaning; that of a long one is a slip.
        if literal.startswith("--"):
            literal = literal.lower()
        if _SYMBOLIC.search(literal):
            word = None if re.search(r"\w\w", literal) else -1 - number
            yield Clue(f"`{literal}`", _LITERAL_WEIGHT, {}, word, literal)
