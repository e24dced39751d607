"""Budgeted pieces of a text. They add nothing, so they join to exactly the whole."""

import re
from collections.abc import Iterator, Sequence

DEFAULT_BUDGET_CHARS = 30_000

_FENCE = re.compile(r"^[ >]*(`{3,}|~{3,})(.*)$", re.MULTILINE)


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


def _code_blocks(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """The fenced blocks that start before `limit`. One that is open there runs to the end."""
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(text, 0, limit):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end() + 1
            opening = None
    if opening:
        yield opening.start(), len(text)
