"""Write the `+` and `-` that a page draws beside added and removed code."""

from collections.abc import Set
from typing import NamedTuple

from turbohtml import Element

from refdesk.extractor.convert.tags import class_words, classes

MAY_BE_SIGNED = (
    "ins, del, s, strike, [data-diff], [class*=add i], [class*=ins i], [class*=remov i], "
    "[class*=del i]"
)

_ADDED = frozenset({"add", "added", "addition", "ins", "insert", "inserted", "insertion"})
_REMOVED = frozenset({"remove", "removed", "removal", "del", "delete", "deleted", "deletion"})
_LINE_WORDS = frozenset({"diff", "line", "highlight"})
_TOKEN_WORDS = frozenset({"identifier", "keyword"})
_WHOLE_NAMES = frozenset({"ins", "del", "added", "removed", "inserted", "deleted"})
_SIGN_OF_TAG = {"ins": "+", "del": "-", "s": "-", "strike": "-"}


class Piece(NamedTuple):
    """A run of a block's text. `sign` is "+" if it was added, "-" if removed, or else empty."""

    text: str
    sign: str


def sign_of(element: Element) -> str:
    if said := element.attr("data-diff"):
        return said if said in ("+", "-") else _sign_in({said})
    if sign := _SIGN_OF_TAG.get(element.tag):
        return sign
    words = class_words(element)
    if sign := _sign_in(words):
        # Some highlighters name a token after its text, as in `keyword-delete` or `id_add`.
        is_line = element.tag in ("div", "tr", "td") or not _LINE_WORDS.isdisjoint(words)
        is_line = is_line and _TOKEN_WORDS.isdisjoint(words)
        if is_line or not _WHOLE_NAMES.isdisjoint(classes(element)):
            return sign
    return ""


def _sign_in(words: Set[str]) -> str:
    return "+" if words & _ADDED else "-" if words & _REMOVED else ""


def as_diff(pieces: list[Piece], language: str) -> str | None:
    """None if no line is marked, or if the text has its signs already."""
    if not any(piece.sign for piece in pieces):
        return None
    lines = [signed for line in _lines(pieces) for signed in _signed(line)]
    changed = [line for line in lines if line.sign]
    # A removed item of a YAML list also starts with its sign.
    may_be_signed = language.startswith(("diff", "patch")) or not language
    may_be_signed |= any(line.sign == "+" for line in changed)
    if not changed or (may_be_signed and all(_shows_sign(line) for line in changed)):
        return None
    return "\n".join((sign or " ") + text if sign or text else "" for text, sign in lines)


def _shows_sign(line: Piece) -> bool:
    # The `diff` command's own format has arrows, and its context format has `!`.
    return line.text.lstrip().startswith(line.sign) or line.text[:2] in ("< ", "> ", "! ")


def _lines(pieces: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    for text, sign in pieces:
        first, *rest = text.split("\n")
        lines[-1].append(Piece(first, sign))
        lines += [[Piece(part, sign)] for part in rest]
    return lines


def _signed(line: list[Piece]) -> list[Piece]:
    """A line of which only a part was removed is given as it was, and then as it is."""
    signs = {sign for text, sign in line if text.strip()}
    if len(signs) > 1 and "-" in signs:
        return [
            Piece("".join(text for text, sign in line if sign != "+"), "-"),
            Piece("".join(text for text, sign in line if sign != "-"), "+"),
        ]
    return [Piece("".join(text for text, _ in line), signs.pop() if len(signs) == 1 else "")]
