"""Put a line with Hebrew or Arabic, which a PDF holds as it looks, in the order it is read."""

import re
from collections import Counter

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Over the kinds of a line's parts: Right-to-left, Left-to-right, Digits, Space and Neutral.
_LEFT_TO_RIGHT_STRETCH = re.compile(r"N{0,2}L(?:[SN]*+[LD])*|D(?:N?D)*")
_RIGHT_TO_LEFT_STRETCH = re.compile(r"R(?:[SND]*+R)*")
_TURNED_BRACKETS = re.compile(r"(?<!\S)\)(\w[^()]*)(?<! )\(")
_NUMBER = re.compile(r"D(?:N?D)*")


def reading_order(parts: list[str]) -> list[int]:
    """The indexes of `parts`, which are given from left to right and each read correctly."""
    kinds = "".join(map(_kind, parts))
    order = list(range(len(parts)))
    if _is_mainly_right_to_left(parts, kinds):
        _reverse(order, _LEFT_TO_RIGHT_STRETCH, kinds, 0, len(kinds))
        return order[::-1]
    for stretch in _RIGHT_TO_LEFT_STRETCH.finditer(kinds):
        _reverse(order, _NUMBER, kinds, *stretch.span())
    _reverse(order, _RIGHT_TO_LEFT_STRETCH, kinds, 0, len(kinds))
    return order


def with_brackets_facing(line: str) -> str:
    """Some programs mirror the brackets of such a line and some do not."""
    return _TURNED_BRACKETS.sub(r"(\1)", line) if RIGHT_TO_LEFT.search(line) else line


def _is_mainly_right_to_left(parts: list[str], kinds: str) -> bool:
    letters = Counter("".join(kind * len(part) for part, kind in zip(parts, kinds, strict=True)))
    strong = kinds.strip("SND")
    ends = (strong[:1] + strong[-1:]).count("R")
    return ends == 2 or (ends == 1 and 2 * letters["R"] >= letters["L"])


def _reverse(order: list[int], pattern: re.Pattern[str], kinds: str, start: int, end: int) -> None:
    for found in pattern.finditer(kinds, start, end):
        order[found.start() : found.end()] = order[found.start() : found.end()][::-1]


def _kind(part: str) -> str:
    if RIGHT_TO_LEFT.search(part):
        return "R"
    if any(map(str.isalpha, part)):
        return "L"
    return "D" if any(map(str.isdigit, part)) else "S" if part.isspace() else "N"
