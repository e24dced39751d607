"""Turns text into terms: stems for words, and for an identifier the whole and then its parts."""

import re
import unicodedata

import Stemmer  # type: ignore[import-not-found]

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul. Their runs are searched by pairs of characters.
UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af]+)"
)
LINK_TARGET = re.compile(r"\((?<=\]\()(?:[^()\s]++|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)")

# Indic vowel signs are parts of words, although they are not letters to `\w`.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff-]+")
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")
_IGNORED_MARKS = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff\u0591-\u05c7\u064b-\u065f]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LAST_LATIN = "\u024f"
_LONGEST_WORD_CHARS = 80
_MOST_REMEMBERED_WORDS = 50_000
# Normalising a run of combining marks takes time that grows with the square of its length.
_NORMALISED_AT_ONCE_CHARS = 1000
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_-" else ord(" ") for byte in range(256)
)


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", plain).replace("ß", "ss").replace("ı", "i")


def words_of(text: str) -> list[str]:
    """Words and identifiers as they are written, and runs of scripts that have no spaces."""
    step = _NORMALISED_AT_ONCE_CHARS
    pieces = [unicodedata.normalize("NFKC", text[x : x + step]) for x in range(0, len(text), step)]
    words: list[str] = []
    for number, piece in enumerate(UNSPACED.split(_IGNORED_MARKS.sub("", "".join(pieces)))):
        words += [piece] if number % 2 else _WORD.findall(piece)
    return words


def parts_of(word: str) -> list[str]:
    """`readFile`, `read_file` and `--read-file` all give "read" and "file"."""
    parts = _PART.findall(word) if word.isascii() else re.findall("[^-_]+", word)
    return [part.lower() for part in parts]


class Tokenizer(dict[bytes, bytes]):
    """Works out each distinct word once. One thread may use it at a time."""

    def __init__(self, language: str = "en") -> None:
        try:
            self._stem = Stemmer.Stemmer(language, 0).stemWord
        except (KeyError, UnicodeError):
            # Snowball lacks the language. Its manuals still use English for names.
            self._stem = Stemmer.Stemmer("en", 0).stemWord

    def terms(self, text: str) -> bytes:
        """In UTF-8, with one space between them."""
        tokens = text.encode(errors="replace").translate(_BLANK_PUNCTUATION).split()
        return b" ".join(filter(None, map(self.__getitem__, tokens)))

    def terms_of_word(self, word: str) -> list[str]:
        if not word.isascii() and UNSPACED.match(word):
            return [word]
        # Latin letters lose their accents before stemming, since people type them either way.
        word = word if word.isascii() or max(word) > _LAST_LATIN else unaccented(word)
        parts = parts_of(word) if len(word) <= _LONGEST_WORD_CHARS else []
        forms = ["".join(parts), *parts] if len(parts) > 1 else parts
        return [unaccented(self._stem(form)) or form for form in forms]

    def __missing__(self, token: bytes) -> bytes:
        if token.isalpha() and token[1:].islower() and len(token) <= _LONGEST_WORD_CHARS:
            terms: bytes = self._stem(token.lower())
        else:
            words = [token.decode()] if token.isascii() else words_of(token.decode())
            terms = " ".join([x for word in words for x in self.terms_of_word(word)]).encode()
        if len(self) < _MOST_REMEMBERED_WORDS and len(token) <= _LONGEST_WORD_CHARS:
            self[token] = terms
        return terms
