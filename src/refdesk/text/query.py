"""What to look for in a text to answer a question."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from refdesk.common.data.openapi import METHODS
from refdesk.text.languages import COMPOUNDING, FUNCTION_WORDS, QUESTION_PHRASES
from refdesk.text.terms import LINK_TARGET, UNSPACED, Tokenizer, words_of

_MOST_WORDS = 48
_SYNONYM_WEIGHT = 0.75
_LONGER_WORD_WEIGHT = 0.5
_SHORTEST_PREFIX_CHARS = 4

# Hiragana is mostly grammar, and a run of katakana is one borrowed word.
_UNSPACED_PIECE = re.compile("([\u30a1-\u30fc]+)|[^ \u3041-\u30fc]+")
_QUOTED = re.compile(r'(?<![^\s(])["“„]([^"“”]+)["”“](?!\w)')
# What only code has: a flag, an underscore, a hump, a dot or a bracket between letters, backticks.
_NAME = re.compile(r"^--?\w|_|[a-z][A-Z]|\w\w(?:\.|::)\w\w|\w\(|`")
# A flag, or anything with a symbol that prose does not use. Terms leave these out.
_SYMBOLIC = re.compile(r"^--?\w|[$%&*+<=>@\\^|~#\[\]{}]|^[^\w\s]{2,}$")
_VERSION = re.compile(r"\bv?(\d+(?:\.\d+){2,})\b")
_OPERATION = re.compile(rf"\b({'|'.join(METHODS)})\s+(/[\w{{}}/.:~-]*)", re.IGNORECASE)
_MARKUP = rf"(?:[\s`*_>\\\[\]]|{LINK_TARGET.pattern})"


class Word(NamedTuple):
    """`forms` are its needles in an index, each with how well it stands for the word."""

    forms: dict[str, float]
    is_name: bool = False


def words_in(query: str, language: str) -> list[Word]:
    tokenizer = Tokenizer(language)
    # Agents often ask in English, whatever the page's language.
    filler = FUNCTION_WORDS["en"] | FUNCTION_WORDS.get(language, frozenset())
    typed = [
        (word, piece) for piece in _VERSION.sub("", query).split() for word in words_of(piece)
    ][:_MOST_WORDS]
    telling = [x for x in typed if x[0].lower() not in filler or x[1][0] in '`"']
    words: dict[str, Word] = {}
    for word, piece in telling or ([] if literals_in(query) else typed):
        if UNSPACED.match(word):
            words |= {needle: Word({needle: 1}) for needle in _unspaced_needles(word)}
            continue
        is_name = bool(_NAME.search(piece))
        # Of `fs.readFile`, it is the last part that has to be found.
        is_own_name = is_name and not re.search(rf"{re.escape(word)}(?:\.|::)\w", piece)
        for place, term in enumerate(tokenizer.terms_of_word(word)):
            forms = {f" {term} ": 1.0}
            if language == "en" and not is_name:
                forms |= {f" {x} ": _SYNONYM_WEIGHT for x in _synonyms().get(term, ()) if x != term}
            elif language != "en" and len(term) >= _SHORTEST_PREFIX_CHARS:
                forms[term if language in COMPOUNDING else f" {term}"] = _LONGER_WORD_WEIGHT
            if not place or term not in filler:
                words.setdefault(term, Word(forms, is_own_name and not place))
    return list(words.values())[: 2 * _MOST_WORDS]


def literals_in(query: str) -> list[re.Pattern[str]]:
    """The flags, symbols and versions of `query`, to be looked for in the text itself."""
    versions = _VERSION.findall(query)[:_MOST_WORDS]
    patterns = [re.compile(rf"(?<![\d.]){re.escape(version)}(?!\d)") for version in versions]
    for piece in query.split()[:_MOST_WORDS]:
        literal = piece.strip("`\"',;")
        literal = literal.rstrip(".?!:") if re.search(r"\w", literal) else literal
        if _SYMBOLIC.search(literal):
            # The letter case of a short flag is its meaning; that of a long one is a slip.
            case = re.IGNORECASE if literal.startswith("--") else re.NOFLAG
            # `-v` is not in `--version`. Beginning with the literal keeps the search fast.
            before = rf"(?<![\w-].{{{len(literal)}}})" * bool(re.match(r"[\w-]", literal))
            after = r"(?![\w-])" * literal[-1].isalnum()
            patterns.append(re.compile(re.escape(literal) + before + after, re.DOTALL | case))
    return patterns


def operations_in(query: str) -> set[str]:
    """Each as its heading would be written: `GET /pets/{id}`."""
    return {f"{method.upper()} {path.rstrip('.:')}" for method, path in _OPERATION.findall(query)}


def phrases_in(query: str) -> list[re.Pattern[str]]:
    """What stands in double quotes."""
    return list(filter(None, map(verbatim, _QUOTED.findall(query)[:_MOST_WORDS])))


def verbatim(phrase: str) -> re.Pattern[str] | None:
    """Only letter case, line breaks and markup may differ."""
    if not (words := phrase.replace("`", "").split()):
        return None
    first, *rest = (r"\\?".join(map(re.escape, word)) for word in words)
    # A gap never gives back what it took, or "* * * * *" could take for ever.
    exact = first + "".join(f"(?>(?:(?!{x}){_MARKUP}){{1,200}}){x}" for x in rest)
    before = r"(?<!\w)" * bool(re.match(r"\w", words[0], re.ASCII))
    after = r"(?!\w)" * bool(re.match(r"\w", words[-1][-1], re.ASCII))
    return re.compile(before + exact + after, re.IGNORECASE)


def _unspaced_needles(run: str) -> Iterator[str]:
    """With no dictionary to find the words, every pair of characters stands for one."""
    pieces = list(_UNSPACED_PIECE.finditer(QUESTION_PHRASES.sub(" ", run)))
    for piece in pieces:
        if piece[1] or len(piece[0]) == 1:
            yield piece[0].rstrip("ー") or piece[0]
        else:
            yield from map("".join, pairwise(piece[0]))
    if not pieces:
        yield run


@functools.cache
def _synonyms() -> dict[str, list[str]]:
    tokenizer = Tokenizer()
    synonyms: dict[str, list[str]] = defaultdict(list)
    for line in files(__package__).joinpath("synonyms.txt").read_text("utf-8").splitlines():
        asked, _, written = line.partition("#")[0].partition(":")
        group = [tokenizer.terms(x).decode() for x in (written or asked).split(",")]
        for word in asked.split(","):
            synonyms[tokenizer.terms(word).decode()] += group
    return synonyms
