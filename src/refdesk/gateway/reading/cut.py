"""Budgeted pieces of a text. They add nothing, so they join to exactly the whole."""

import re
from collections.abc import Iterator, Sequence

DEFAULT_BUDGET_CHARS = 30_000

_OPENING_FENCE = re.compile(r"[ >]*+(?:[-*+] +|\d{1,9}[.)] +){0,3}(`{3,}+(?!.*`)|~{3,}+).*")
_CLOSING_FENCE = re.compile(r"[ >]*+(?:`{3,}+|~{3,}+)[ \r]*+$", re.MULTILINE)


def piece_end(text: str, offset: int, budget: int) -> int:
    """Where the piece that starts at `offset` ends. A `budget` of 0 means no cut."""
    limit = offset + budget
    if not budget or limit >= len(text):
        return len(text)
    # A tidy cut is not worth more than half of the budget.
    earliest = offset + budget // 2
    search_end = limit
    for start, end in _code_blocks(text, limit):
        if earliest < start < limit < end:
            return start
        if start < limit < end:
            search_end = earliest
        elif earliest < end <= limit:
            earliest = end - 1
    if (blank_line := text.rfind("\n\n", earliest, search_end)) >= 0:
        return blank_line + 2
    for separator in ("\n", ". ", "。", " "):
        if (found := text.rfind(separator, earliest, limit)) >= 0:
            return found + len(separator)
    return limit


def share_fairly(sizes: Sequence[int], total: int) -> list[int]:
    """Equal budgets, except that what a short text leaves over goes to the longer ones."""
    budgets = [0] * len(sizes)
    by_size = sorted(range(len(sizes)), key=sizes.__getitem__)
    for done, index in enumerate(by_size):
        budgets[index] = min(sizes[index], total // (len(sizes) - done))
        total -= budgets[index]
    return budgets


def code_block_end(text: str, start: int, limit: int) -> int | None:
    """If the line at `start` opens a code block, where that ends; `limit` if not before then."""
    opening = _OPENING_FENCE.match(text, start)
    if not opening:
        return None
    position = opening.end()
    while (found := text.find(opening[1], position, limit)) >= 0:
        line_start = text.rfind("\n", 0, found) + 1
        if closing := _CLOSING_FENCE.match(text, line_start):
            return closing.end()
        position = _line_end(text, found)
    return limit


def _line_end(text: str, position: int) -> int:
    found = text.find("\n", position)
    return len(text) if found < 0 else found


def _code_blocks(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """The fenced blocks that start before `limit`. One that is open there runs past it."""
    position = 0
    # str.find skips the text between fences many times faster than a pattern would.
    upcoming = {"```": -1, "~~~": -1}
    while True:
        for fence, found in upcoming.items():
            if found < position:
                found = text.find(fence, position, limit)
                upcoming[fence] = limit if found < 0 else found
        if (found := min(upcoming.values())) >= limit:
            return
        start = text.rfind("\n", 0, found) + 1
        end = code_block_end(text, start, limit)
        position = _line_end(text, found) if end is None else end
        if end is not None:
            yield start, end + 1
