"""Tells a page that speaks of a query from one that only happens to share a word with it."""

from bisect import bisect_left
from collections import defaultdict

from refdesk.gateway.reading.index import Source
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.sightings import Forms, Sighting, in_batches

# A long page has nearly every word of its subject, so a missing word says more there.
_LONG_PAGE_BLOCKS = 100
_NEEDED_SHARE_IN_LONG_PAGE = 0.5
_NEEDED_SHARE_IN_SHORT_PAGE = 0.3
_SURE_LIKENESS = 0.5


async def is_about_query(source: Source, sightings: list[Sighting], pace: Pace) -> bool:
    """Enough of the query's words must occur, one as it was typed, and two of them together."""
    forms_by_word: defaultdict[int, Forms] = defaultdict(list)
    has_own_form = False
    for sighting in sightings:
        clue, forms = sighting.clue, _within(sighting.forms, source.blocks)
        is_exact = any(likeness == 1 for likeness, _ in forms)
        if is_exact and clue.is_name:
            return True
        if clue.word is not None:
            has_own_form |= is_exact
            forms_by_word[clue.word] += [form for form in forms if form[0] >= _SURE_LIKENESS]
    words, found = len(forms_by_word), sum(map(bool, forms_by_word.values()))
    if not found or not (has_own_form or found == words):
        return False
    if len(source.index.starts) < _LONG_PAGE_BLOCKS:
        return found >= _NEEDED_SHARE_IN_SHORT_PAGE * words
    if found < _NEEDED_SHARE_IN_LONG_PAGE * words:
        return False
    return words <= 2 or await _share_a_topic(list(forms_by_word.values()), source, pace)


def _within(forms: Forms, wanted: range) -> Forms:
    clipped = []
    for likeness, blocks in forms:
        first, stop = bisect_left(blocks, wanted.start), bisect_left(blocks, wanted.stop)
        if first < stop:
            clipped.append(
                (likeness, blocks if stop - first == len(blocks) else blocks[first:stop])
            )
    return clipped


async def _share_a_topic(words: list[Forms], source: Source, pace: Pace) -> bool:
    earlier: set[int] = set()
    for forms in words:
        topics: set[int] = set()
        async for _, batch in in_batches(forms, pace):
            topics.update(map(source.index.topics.__getitem__, batch))
        if not earlier.isdisjoint(topics):
            return True
        earlier |= topics
    return False
