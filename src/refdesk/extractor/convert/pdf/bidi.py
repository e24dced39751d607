"""Put a line with Hebrew or Arabic, which a PDF holds as it looks, in the order it is read."""

import re

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Over the kinds of a line's parts: Right-to-left, Left-to-right, Digits, Space and Neutral.
_LEFT_TO_RIGHT_STRETCH = re.compile(r"N{0,2}L(?:[SN]*+[LD])*|D(?:N?D)*")
_RIGHT_TO_LEFT_STRETCH = re.compile(r"R(?:[SND]*+R)*")
_NUMBER = re.compile(r"D(?:N?D)*")


def reading_order(parts: list[str]) -> list[int]:
    """The indexes of `parts`, which are given from left to right and each read correctly."""
    kinds = "".join(map(_kind, parts))
    order = list(range(len(parts)))
    letters = {
        kind: sum(len(p) for p, k in zip(parts, kinds, strict=True) if k == kind) for kind in "RL"
    }
    ends = kinds.strip("SND")
    if ends[:1] == ends[-1:] == "R" or (
        "R" in (ends[:1], ends[-1:]) and 2 * letters["R"] >= letters["L"]
    ):
        _reverse(order, _LEFT_TO_RIGHT_STRETCH, kinds, 0, len(kinds))
        return order[::-1]
    for stretch in _RIGHT_TO_LEFT_STRETCH.finditer(kinds):
        _reverse(order, _NUMBER, kinds, *stretch.span())
    _reverse(order, _RIGHT_TO_LEFT_STRETCH, kinds, 0, len(kinds))
    return order


def _reverse(order: list[int], pattern: re.Pattern[str], kinds: str, start: int, end: int) -> None:
    for found in pattern.finditer(kinds, start, end):
        order[found.start() : found.end()] = order[found.start() : found.end()][::-1]


def _kind(part: str) -> str:
    if RIGHT_TO_LEFT.search(part):
        return "R"
    if any(map(str.isalpha, part)):
        return "L"
    return "D" if any(map(str.isdigit, part)) else "S" if part.isspace() else "N"
