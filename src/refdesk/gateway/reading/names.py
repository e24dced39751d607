"""Tells whether a name, as someone typed it, could mean a heading."""

import re
import unicodedata
from collections.abc import Callable

from refdesk.common.document import Heading
from refdesk.gateway.reading.accents import unaccented
from refdesk.gateway.reading.outline import ELLIPSIS
from refdesk.gateway.reading.signatures import anchored_path, declared_path, split_path

_LONGEST_NAME_CHARS = 300
_NUMBERING = re.compile(r"^\W*+(?:[A-Z]\.|\d++[.)]?)(?:\d++\.?)*+\s+")
_VERSION_MARK = re.compile(r"\bv(?=\d+\.\d)")
Test = Callable[[Heading], bool]


def exact_tests(name: str) -> list[Test]:
    lower = name.casefold()
    return [lambda heading: heading.text == name, lambda heading: heading.text.casefold() == lower]


def name_tests(name: str) -> list[Test]:
    """From the strictest to the most forgiving."""
    folded, path = letters_of(name), split_path(name)
    tests: list[Test] = [
        lambda heading: name.removeprefix("#") in heading.anchors and not folded.isalpha()
    ]
    if not folded:
        return tests

    def ends_with_path(other: list[str]) -> bool:
        return bool(path) and letters_of(".".join(other[-len(path) :])) == folded

    return [
        *tests,
        *text_tests(name),
        lambda heading: bool(path) and declared_path(heading.text) == path,
        lambda heading: letters_of(".".join(declared_path(heading.text))) == folded,
        lambda heading: folded in map(letters_of, heading.anchors),
        lambda heading: bool(path) and declared_path(heading.text)[-len(path) :] == path,
        lambda heading: ends_with_path(declared_path(heading.text)),
        lambda heading: any(ends_with_path(anchored_path(x)) for x in heading.anchors),
    ]


def opening_tests(name: str) -> list[Test]:
    words, folded = words_of(name), letters_of(name)
    if not folded:
        return []
    return [
        lambda heading: name.endswith(ELLIPSIS) and letters_of(heading.text).startswith(folded),
        lambda heading: words_of(heading.text)[: len(words)] == words,
        lambda heading: words_of(_NUMBERING.sub("", heading.text))[: len(words)] == words,
    ]


def text_tests(name: str) -> list[Test]:
    """Words come before bare letters, by which "Version 12" would be "Version 1.2"."""
    words, folded = words_of(name), letters_of(name)
    return [
        lambda heading: words_of(heading.text) == words,
        lambda heading: letters_of(heading.text) == folded,
        lambda heading: letters_of(_NUMBERING.sub("", heading.text)) == folded,
    ]


def words_of(text: str) -> list[str]:
    plain = unaccented(unicodedata.normalize("NFKC", text[:_LONGEST_NAME_CHARS]).casefold())
    return re.findall(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0eff])+", _VERSION_MARK.sub("", plain))


def letters_of(text: str) -> str:
    return "".join(words_of(text))
