"""Tells whether a name, as someone typed it, could mean a heading."""

import re
import unicodedata
from collections.abc import Callable

from refdesk.common.document import Heading
from refdesk.gateway.reading.signatures import anchored_path, declared_path, split_path
from refdesk.text.headings import ELLIPSIS
from refdesk.text.terms import unaccented

_LONGEST_NAME_CHARS = 300
_NUMBERING = re.compile(r"^\W*+(?:[A-Z]\.|\d++[.)]?)(?:\d++\.?)*+\s+")
_VERSION_MARK = re.compile(r"\bv(?=\d+\.\d)")
# Names that only their punctuation tells from others: `foldl'`, `operator+=` and `(<$>)`.
_SYMBOLIC = re.compile(r"\w+'+|(?:\w+::)*operator ?[^\w\s]+|\(?[-!#$%&*+./<=>?@\\^|~:]+\)?")
_QUALIFIER = re.compile(r"\b\w+\.(?=\w)")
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
    if _SYMBOLIC.fullmatch(name):
        return [*tests, _symbol_test(name)]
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
        lambda heading: "(" in name and folded in map(_with_simple_types, heading.anchors),
        lambda heading: bool(path) and declared_path(heading.text)[-len(path) :] == path,
        lambda heading: ends_with_path(declared_path(heading.text)),
        lambda heading: any(ends_with_path(anchored_path(x)) for x in heading.anchors),
    ]


def opening_tests(name: str) -> list[Test]:
    words, folded = words_of(name), letters_of(name)
    if not folded or _SYMBOLIC.fullmatch(name):
        return []
    # The start of a name in code is another name.
    longer_names = tuple(name.casefold() + joiner for joiner in "_'")

    def opens(text: str) -> bool:
        is_longer_name = text.casefold().startswith(longer_names)
        return words_of(text)[: len(words)] == words and not is_longer_name

    return [
        lambda heading: name.endswith(ELLIPSIS) and letters_of(heading.text).startswith(folded),
        lambda heading: opens(heading.text),
        lambda heading: opens(_NUMBERING.sub("", heading.text)),
    ]


def _symbol_test(name: str) -> Test:
    if "operator" in name:
        # The last brackets may be the operator's own, or those of a call.
        signs = name.partition("operator")[2].strip()
        signs = signs if signs == "()" else signs.removesuffix("()")
        declares = re.compile(rf"\boperator ?{re.escape(signs)} ?(?:\(|$)").search
    else:
        own = re.escape(name if name[0] == "(" or name[-1] == "'" else f"({name})")
        declares = re.compile(rf"(?:(?:let|val) )?{own}(?!\S)").match
    return lambda heading: declares(heading.text) is not None


def _with_simple_types(anchor: str) -> str:
    """The letters of `add(Object)`, for Javadoc's `add(java.lang.Object)`."""
    return letters_of(_QUALIFIER.sub("", anchor[:_LONGEST_NAME_CHARS]))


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
