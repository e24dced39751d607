"""Budgeted pieces of a text. They add nothing, so they join to exactly the whole."""

import re
from collections.abc import Iterator, Sequence

DEFAULT_BUDGET_CHARS = 30_000

# Runs are bounded, so that no attempt crawls through an endless line.
OPENING_FENCE = re.compile(
    r"[ >]{0,500}+(?:(?:[-*+]|\d{1,9}[.)]) {1,500}+){0,3}"
    r"(`{3,200}+(?![^`\n]{0,100000}+`)|~{3,200}+(?!~)).*"
)
_CLOSING_FENCE = re.compile(r"[ >]{0,500}+(?:`{3,500}+|~{3,500}+)[ \r]{0,500}+$", re.MULTILINE)
_DEEPEST_INDENT_CHARS = 500
# Pairing more than this takes noticeable time, and only makes a cut tidier.
_MOST_FENCES = 20_000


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


def closing_fence_end(text: str, fence: str, start: int, limit: int) -> int | None:
    """The end of the first line from `start` to `limit` that closes what `fence` opened."""
    while (found := text.find(fence, start, limit)) >= 0:
        line_start = text.rfind("\n", max(found - _DEEPEST_INDENT_CHARS - 1, 0), found) + 1
        if line_start and (closing := _CLOSING_FENCE.match(text, line_start)):
            return closing.end()
        if (start := text.find("\n", found, limit)) < 0:
            break
    return None


def _line_end(text: str, position: int) -> int:
    found = text.find("\n", position)
    return len(text) if found < 0 else found


def _code_blocks(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """The fenced blocks that start before `limit`. One that is open there runs past it."""
    if text.count("```", 0, limit) + text.count("~~~", 0, limit) > _MOST_FENCES:
        return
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
        if opening := OPENING_FENCE.match(text, start):
            position = closing_fence_end(text, opening[1], opening.end(), limit) or limit
            yield start, position + 1
        else:
            position = _line_end(text, found)
