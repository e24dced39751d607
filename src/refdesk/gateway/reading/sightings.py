"""Where each clue of a query is in a page."""

import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import NamedTuple

from refdesk.gateway.reading.index import PageIndex, Source
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.query import Clue

_SEARCHED_AT_ONCE_CHARS = 100_000

# The likeness of each form of a clue, weakest first, with the blocks that have it, in order.
Forms = list[tuple[float, Sequence[int]]]


class Sighting(NamedTuple):
    """One is kept for every clue and page, so it holds only arrays, most of them the index's own.

    `frequency` is how many blocks have the clue, weaker forms counting for less.
    """

    clue: Clue
    forms: Forms
    frequency: float


class Tally(NamedTuple):
    """A likeness is that of the best form found, and a count is of the clue's own forms only."""

    clue: Clue
    likeness_in_block: dict[int, float]
    likeness_in_topic: dict[int, float]
    count_in_block: Counter[int]
    count_in_topic: Counter[int]


async def sight(clue: Clue, source: Source, pace: Pace) -> Sighting:
    forms: Forms = []
    for needle, likeness in sorted(clue.needles.items(), key=lambda item: item[1]):
        blocks = source.index.posted(needle)
        if blocks is None:
            blocks = await _collected(source.index.search(needle), pace)
        if blocks:
            forms.append((likeness, blocks))
    if clue.literal:
        forms.append((1, await _blocks_with(clue.literal, source, pace)))
    in_block: dict[int, float] = {}
    async for likeness, batch in in_batches(forms, pace):
        in_block.update(dict.fromkeys(batch, likeness))
    frequency = sum(x * x * count for x, count in Counter(in_block.values()).items())
    return Sighting(clue, forms, frequency)


async def in_batches(forms: Forms, pace: Pace) -> AsyncIterator[tuple[float, list[int]]]:
    """Weakest first, so that better forms overwrite."""
    for likeness, blocks in forms:
        async for batch in pace.batches(blocks):
            yield likeness, batch


async def tally(
    sighting: Sighting, index: PageIndex, blocks: set[int], topics: set[int], pace: Pace
) -> Tally:
    """For `blocks` and `topics` only, since a common word is in most of a page."""
    total = Tally(sighting.clue, {}, {}, Counter(), Counter())
    async for likeness, batch in in_batches(sighting.forms, pace):
        in_blocks = list(filter(blocks.__contains__, batch))
        in_topics = list(filter(topics.__contains__, map(index.topics.__getitem__, batch)))
        total.likeness_in_block.update(dict.fromkeys(in_blocks, likeness))
        total.likeness_in_topic.update(dict.fromkeys(in_topics, likeness))
        if likeness == 1:
            total.count_in_block.update(in_blocks)
            total.count_in_topic.update(in_topics)
    return total


async def _collected(blocks: Iterable[int], pace: Pace) -> "array[int]":
    collected = array("i")
    async for batch in pace.batches(blocks):
        collected.extend(batch)
    return collected


async def _blocks_with(literal: str, source: Source, pace: Pace) -> "array[int]":
    text, starts, ends = source.document.text, source.index.starts, source.index.ends
    blocks = array("i")
    position = starts[0]
    # `-v` is not in `--version`. The pattern begins with the literal, which keeps the search fast.
    alone_before = rf"(?<![\w-].{{{len(literal)}}})" * bool(re.match(r"[\w-]", literal))
    alone_after = r"(?![\w-])" * literal[-1].isalnum()
    pattern = re.compile(re.escape(literal) + alone_before + alone_after, re.DOTALL)
    while position < len(text):
        stop = position + _SEARCHED_AT_ONCE_CHARS
        found = pattern.search(text, position, stop + len(literal))
        if found and found.start() < stop:
            blocks.append(bisect_right(starts, found.start()) - 1)
            position = max(ends[blocks[-1]], found.end())
        else:
            position = stop
        if pace.is_due():
            await pace.pause()
    return blocks
