"""Turns text into terms: stems for words, and for an identifier the whole and then its parts."""

import re
import unicodedata
from collections.abc import Callable

import Stemmer  # type: ignore[import-not-found]

from refdesk.gateway.reading.accents import unaccented

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul. Their runs are searched by pairs of characters.
UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af]+)"
)
LINK_TARGET = re.compile(r"\]\((?:[^()\s]++|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)")

# Indic vowel signs are parts of words, although they are not letters to `\w`.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff-]+")
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
_IGNORED_MARKS = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff\u0591-\u05c7\u064b-\u065f]")
_LONGEST_WORD_CHARS = 80
_MOST_REMEMBERED_WORDS = 50_000
# Normalising a run of combining marks takes time that grows with the square of its length.
_NORMALISED_AT_ONCE_CHARS = 1000
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_-" else ord(" ") for byte in range(256)
)


def words_of(text: str) -> list[str]:
    """Words and identifiers as they are written, and runs of scripts that have no spaces."""
    step = _NORMALISED_AT_ONCE_CHARS
    pieces = [unicodedata.normalize("NFKC", text[x : x + step]) for x in range(0, len(text), step)]
    plain = _IGNORED_MARKS.sub("", "".join(pieces))
    words: list[str] = []
    for number, piece in enumerate(UNSPACED.split(plain)):
        words += [piece] if number % 2 else _WORD.findall(piece)
    return words


def stemmer_for(language: str) -> Callable[[str], str]:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except (KeyError, UnicodeError):
        # Snowball lacks the language. Its manuals still use English for names.
        stem = Stemmer.Stemmer("en", 0).stemWord
    return stem


def terms_of(word: str, stem: Callable[[str], str]) -> list[str]:
    """`readFile`, `read_file` and `--read-file` all give the terms of "readfile read file"."""
    if len(word) > _LONGEST_WORD_CHARS:
        return []
    parts = _PART.findall(word) if word.isascii() else re.findall("[^-_]+", word)
    spellings = ["".join(parts), *parts] if len(parts) > 1 else parts
    return [unaccented(stem(spelling.lower())) or spelling for spelling in spellings]


class Analyser(dict[bytes, bytes]):
    """Works out each distinct word of one page once."""

    def __init__(self, language: str) -> None:
        self._stem = stemmer_for(language)
        # How the page writes a word that a query may give without its capitals or accents.
        self.spellings: dict[str, str] = {}

    def terms(self, text: str) -> bytes:
        """The terms of `text`, in UTF-8 with one space between them."""
        tokens = text.encode(errors="replace").translate(_BLANK_PUNCTUATION).split()
        return b" ".join(filter(None, map(self.__getitem__, tokens)))

    def __missing__(self, token: bytes) -> bytes:
        text = token.decode()
        if token.isalpha() and token[1:].islower() and len(token) <= _LONGEST_WORD_CHARS:
            terms = self._stem(text.lower())
        else:
            words = [text] if token.isascii() else words_of(text)
            terms = " ".join(term for word in words for term in self._terms_of(word))
        if len(self) < _MOST_REMEMBERED_WORDS and len(text) <= _LONGEST_WORD_CHARS:
            self[token] = terms.encode()
        return terms.encode()

    def _terms_of(self, word: str) -> list[str]:
        if not word.isascii() and UNSPACED.match(word):
            return [word]
        terms = terms_of(word, self._stem)
        has_hidden_form = not word.isascii() or (len(terms) > 1 and word.isalnum())
        if terms and has_hidden_form and len(self.spellings) < _MOST_REMEMBERED_WORDS:
            self.spellings.setdefault(unaccented(word.lower()), word)
        return terms
