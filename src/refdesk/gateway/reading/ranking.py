"""Scores the blocks of one page or several: BM25, with what surrounds a block counted for it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from refdesk.gateway.reading.blocks import Kind
from refdesk.gateway.reading.index import PageIndex, Source
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.query import clues_for
from refdesk.gateway.reading.relevance import is_about_query
from refdesk.gateway.reading.sightings import Sighting, Tally, in_batches, sight, tally

# BM25's k1 and b, and the lengths that it takes as normal.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_TYPICAL_BLOCK_BYTES = 180
_TYPICAL_TOPIC_BYTES = 900
_TYPICAL_TITLE_BYTES = 30
# What a clue is worth near a block, beside 1 for one in it.
_NEIGHBOUR_WEIGHT = 0.6
_TOPIC_WEIGHT = 0.5
_TITLE_WEIGHT = 1.1
_OVERLAP = 0.5

_OPENING_BONUS = 0.35
_CODE_PENALTY = 0.15
_LINK_PENALTY = 0.25
_SIZE_EFFECT = 0.1
_POOLING = 0.5

_SHORTLISTED_BLOCKS = 120
_BLOCKS_WITH_CONTEXT = 20
_OPENING_BLOCKS = 6
_MOST_SCORED_TITLES = 20
# Less is a line such as "Note" or "Added in: v1.2".
_SHORTEST_CONTEXT_BYTES = 24


class Candidate(NamedTuple):
    score: float
    source: int
    block: int


_Weighted = list[tuple[float, Sighting]]
_Tallies = list[tuple[float, Tally]]


async def rank(query: str, sources: Sequence[Source]) -> list[Candidate]:
    """The best blocks first. A page that is not about the query has none."""
    pace = Pace()
    sighted = [
        [await sight(clue, source, pace) for clue in clues_for(query, source.index)]
        if source.blocks
        else []
        for source in sources
    ]
    pooled: defaultdict[str, float] = defaultdict(float)
    for sightings in sighted:
        for sighting in sightings:
            pooled[sighting.clue.name] += sighting.frequency
    all_blocks = sum(len(source.index.starts) for source in sources)
    candidates = []
    for number, (source, sightings) in enumerate(zip(sources, sighted, strict=True)):
        if not await is_about_query(source, sightings, pace):
            continue
        weighted = []
        for sighting in sightings:
            if sighting.frequency:
                # A word that fills one page tells little within it, but much about which page.
                here = _rarity(sighting.frequency, len(source.index.starts))
                overall = _rarity(pooled[sighting.clue.name], all_blocks)
                rarity = here + _POOLING * (overall - here)
                weighted.append((sighting.clue.weight * rarity, sighting))
        topic_evidence: dict[int, list[float]] = {}
        shortlist = await _shortlist(source, weighted, pace)
        tallies = await _tallies(source.index, shortlist, weighted, pace)
        for block in shortlist:
            topic = source.index.topics[block]
            if topic not in topic_evidence:
                topic_evidence[topic] = _topic_evidence(source.index, topic, tallies)
            score = _score(source.index, block, tallies, topic_evidence[topic])
            candidates.append(Candidate(score * _prior(source.index, block), number, block))
            if pace.is_due():
                await pace.pause()
    return sorted(candidates, key=lambda candidate: (-candidate.score, *candidate[1:]))


def _rarity(frequency: float, blocks: int) -> float:
    return math.log(1 + (blocks + 1) / (frequency + 1))


async def _best_blocks(source: Source, weighted: _Weighted, pace: Pace) -> list[int]:
    """By a rough score: the clues in a block and in its topic."""
    topic_of = source.index.topics
    blocks: defaultdict[int, float] = defaultdict(float)
    topics: defaultdict[int, float] = defaultdict(float)
    for weight, sighting in weighted:
        in_block: dict[int, float] = {}
        in_topic: dict[int, float] = {}
        async for likeness, batch in in_batches(sighting.forms, pace):
            in_block.update(dict.fromkeys(batch, likeness))
            in_topic.update(dict.fromkeys(map(topic_of.__getitem__, batch), likeness))
        for scores, likenesses in ((blocks, in_block), (topics, in_topic)):
            async for batch in pace.batches(likenesses):
                for number in batch:
                    scores[number] += weight * likenesses[number]
    best: list[int] = []
    async for batch in pace.batches(blocks):
        best = heapq.nlargest(
            _SHORTLISTED_BLOCKS,
            [*best, *filter(source.blocks.__contains__, batch)],
            key=lambda block: blocks[block] + _TOPIC_WEIGHT * topics[topic_of[block]],
        )
    return best


async def _shortlist(source: Source, weighted: _Weighted, pace: Pace) -> set[int]:
    """The blocks worth scoring with care: those with most clues, and what is next to them."""
    index = source.index
    shortlist = set()
    for place, block in enumerate(await _best_blocks(source, weighted, pace)):
        topic = index.topics[block]
        stop = min(index.topic_stop(topic), source.blocks.stop)
        first = max(min(index.body_starts[topic], stop - 1), source.blocks.start)
        shortlist.add(max(block, first))
        # A row stands alone, whereas a title or a paragraph speaks for what is next to it.
        if place < _BLOCKS_WITH_CONTEXT and index.kinds[block] != Kind.ROW:
            around = (
                range(first, first + _OPENING_BLOCKS) if block < first else (block - 1, block + 1)
            )
            shortlist.update(
                other
                for other in around
                if first <= other < stop
                and index.term_bytes(other, other + 1) >= _SHORTEST_CONTEXT_BYTES
            )
    return shortlist


async def _tallies(
    index: PageIndex, shortlist: set[int], weighted: _Weighted, pace: Pace
) -> _Tallies:
    """Each clue's counts in all that the scores of `shortlist` depend on."""
    topics = {index.topics[block] for block in shortlist}
    blocks = {block + step for block in shortlist for step in (-1, 0, 1)}
    blocks.update(*(_titles(index, topic) for topic in topics))
    return [(weight, await tally(x, index, blocks, topics, pace)) for weight, x in weighted]


def _titles(index: PageIndex, topic: int) -> range:
    return range(index.topic_starts[topic], index.body_starts[topic])[:_MOST_SCORED_TITLES]


def _saturated(count: float, length: int, typical_length: int) -> float:
    return count / (count + _SATURATION * (1 + _LENGTH_EFFECT * (length / typical_length - 1)))


def _topic_evidence(index: PageIndex, topic: int, tallies: _Tallies) -> list[float]:
    """How strongly a topic as a whole, and its titles above all, show each clue."""
    length = index.term_bytes(index.topic_starts[topic], index.topic_stop(topic))
    titles = [
        (block, _saturated(1, index.term_bytes(block, block + 1), _TYPICAL_TITLE_BYTES))
        for block in _titles(index, topic)
    ]
    evidence = []
    for _, found in tallies:
        if likeness := found.likeness_in_topic.get(topic, 0):
            count = found.count_in_topic.get(topic, 1)
            likeness *= _TOPIC_WEIGHT * _saturated(count, length, _TYPICAL_TOPIC_BYTES)
            in_titles = (found.likeness_in_block.get(block, 0) * x for block, x in titles)
            likeness += _TITLE_WEIGHT * max(in_titles, default=0)
        evidence.append(likeness)
    return evidence


def _score(index: PageIndex, block: int, tallies: _Tallies, in_topic: list[float]) -> float:
    topic = index.topics[block]
    body = range(index.body_starts[topic], index.topic_stop(topic))
    near = [(other, _NEIGHBOUR_WEIGHT) for other in (block - 1, block + 1) if other in body]
    alone = [(block, 1.0)]
    with_neighbours = alone + near
    score = 0.0
    for (weight, found), around in zip(tallies, in_topic, strict=True):
        if not around:
            continue
        own = 0.0
        # Next to a name or a flag there often stands a similar one, which must not pass for it.
        is_exact = found.clue.is_name or found.clue.literal
        for other, share in alone if is_exact else with_neighbours:
            if likeness := found.likeness_in_block.get(other):
                count = found.count_in_block.get(other, 1)
                length = index.term_bytes(other, other + 1)
                own = max(own, share * likeness * _saturated(count, length, _TYPICAL_BLOCK_BYTES))
        # Meeting a clue again is worth less than meeting another.
        score += weight * (own + around - _OVERLAP * own * around)
    return score


def _prior(index: PageIndex, block: int) -> float:
    """How likely a block is to be worth its length, whatever the question."""
    kind = index.kinds[block]
    prior = 1 - _LINK_PENALTY * index.link_shares[block]
    if kind in (Kind.CODE, Kind.MORE_CODE):
        prior *= 1 - _CODE_PENALTY
    depth = max(block - index.body_starts[index.topics[block]], 0)
    prior *= 1 + _OPENING_BONUS / (1 + depth)
    return prior * math.pow(index.ends[block] - index.starts[block] + 100, -_SIZE_EFFECT)
