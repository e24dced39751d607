"""Tells a page that speaks of a query from one that only happens to share a word with it."""

from collections import Counter, defaultdict

from refdesk.gateway.reading.index import Source
from refdesk.gateway.reading.sightings import Sighting

# A long page has nearly every word of its subject, so a missing word says more there.
_LONG_PAGE_BLOCKS = 100
_NEEDED_SHARE_IN_LONG_PAGE = 0.5
_NEEDED_SHARE_IN_SHORT_PAGE = 0.3
_SURE_LIKENESS = 0.5


def is_about_query(source: Source, sightings: list[Sighting]) -> bool:
    """Enough of the query's words must occur, one as it was typed, and two of them together."""
    topics_by_word: defaultdict[int, set[int]] = defaultdict(set)
    has_own_form = False
    for sighting in sightings:
        clue = sighting.clue
        is_exact = any(block in source.blocks for block in sighting.count_in_block)
        if is_exact and clue.is_name:
            return True
        if clue.word is not None:
            has_own_form |= is_exact
            topics_by_word[clue.word].update(
                source.index.topics[block]
                for block, likeness in sighting.likeness_in_block.items()
                if likeness >= _SURE_LIKENESS and block in source.blocks
            )
    words, found = len(topics_by_word), sum(map(bool, topics_by_word.values()))
    if not found or not (has_own_form or found == words):
        return False
    if len(source.index.starts) < _LONG_PAGE_BLOCKS:
        return found >= _NEEDED_SHARE_IN_SHORT_PAGE * words
    if found < _NEEDED_SHARE_IN_LONG_PAGE * words:
        return False
    words_by_topic = Counter(topic for topics in topics_by_word.values() for topic in topics)
    return words <= 2 or max(words_by_topic.values()) >= 2
