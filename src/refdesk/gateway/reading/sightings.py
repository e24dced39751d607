"""Where each clue of a query is in a page."""

import re
from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from refdesk.gateway.reading.index import Source
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.query import Clue


class Sighting(NamedTuple):
    """A likeness is that of the best form found, and a count is of the clue's own forms only.

    `frequency` is how many blocks have the clue, weaker forms counting for less.
    """

    clue: Clue
    likeness_in_block: dict[int, float]
    likeness_in_topic: dict[int, float]
    count_in_block: Counter[int]
    count_in_topic: Counter[int]
    frequency: float


async def sight(clue: Clue, source: Source, pace: Pace) -> Sighting:
    index = source.index
    found = []
    for needle, likeness in sorted(clue.needles.items(), key=lambda item: item[1]):
        found.append((likeness, index.occurrences(needle)))
        if pace.is_due():
            await pace.pause()
    if clue.literal:
        found.append((1, _blocks_with(clue.literal, source)))
    in_block: dict[int, float] = {}
    in_topic: dict[int, float] = {}
    block_counts: Counter[int] = Counter()
    topic_counts: Counter[int] = Counter()
    # Weakest first, so that better forms overwrite. Every loop over blocks here runs in C.
    for likeness, blocks in found:
        if not blocks:
            continue
        topics = list(map(index.topics.__getitem__, blocks))
        in_block.update(dict.fromkeys(blocks, likeness))
        in_topic.update(dict.fromkeys(topics, likeness))
        if likeness == 1:
            block_counts.update(blocks)
            topic_counts.update(topics)
        if pace.is_due():
            await pace.pause()
    frequency = sum(x * x * count for x, count in Counter(in_block.values()).items())
    return Sighting(clue, in_block, in_topic, block_counts, topic_counts, frequency)


def _blocks_with(literal: str, source: Source) -> list[int]:
    text, starts, ends = source.document.text, source.index.starts, source.index.ends
    blocks = []
    position = starts[0]
    # `-v` is not in `--version`. The pattern begins with the literal, which keeps the search fast.
    alone_before = rf"(?<![\w-].{{{len(literal)}}})" * bool(re.match(r"[\w-]", literal))
    alone_after = r"(?![\w-])" * literal[-1].isalnum()
    pattern = re.compile(re.escape(literal) + alone_before + alone_after)
    while found := pattern.search(text, position):
        blocks.append(bisect_right(starts, found.start()) - 1)
        position = max(ends[blocks[-1]], found.end())
    return blocks
