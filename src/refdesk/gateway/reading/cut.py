"""Budgeted pieces of a text. They add nothing, so they join to exactly the whole."""

from collections.abc import Sequence

from refdesk.text.fences import code_blocks

DEFAULT_BUDGET_CHARS = 30_000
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
    has_few_fences = limit <= 3 * _MOST_FENCES or (
        text.count("```", 0, limit) + text.count("~~~", 0, limit) <= _MOST_FENCES
    )
    for block in code_blocks(text, limit) if has_few_fences else ():
        start, end = block.start, block.end + 1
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
