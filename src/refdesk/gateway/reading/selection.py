"""Fills a budget with the best blocks, each with what it needs to be understood."""

from collections.abc import Callable, Sequence

from refdesk.gateway.reading.blocks import Kind
from refdesk.gateway.reading.cut import piece_end
from refdesk.gateway.reading.index import PageIndex, Source
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.passage import Passage, passage_of
from refdesk.gateway.reading.ranking import Candidate

# A block that scores less than this share of the best is noise, however much room is left.
_WEAKEST_SHARE = 0.3
_LONGEST_WHOLE_CODE_CHARS = 8000
_LONGEST_COMPANION_CHARS = 400
_LONGEST_BRIDGE_CHARS = 60
_SHORTEST_REPEAT_CHARS = 60
_MOST_TITLES = 4
_MOST_MISFITS = 12
_MOST_BLOCKS = 400

# The characters that passages, given in page order, take from the budget.
Measure = Callable[[Sequence[Passage]], int]


async def choose_passages(
    candidates: Sequence[Candidate], sources: Sequence[Source], budget: int, measure: Measure
) -> list[Passage]:
    """In the order of `sources`, and then of each page. A `budget` of 0 means no limit."""
    pace = Pace()
    selection = _Selection(sources)
    quoted: set[bytes] = set()
    misfits = 0
    for candidate in candidates[:_MOST_BLOCKS]:
        if candidate.score < _WEAKEST_SHARE * candidates[0].score or misfits > _MOST_MISFITS:
            break
        source = sources[candidate.source]
        terms = source.index.line(candidate.block)
        if terms in quoted:
            continue
        for blocks in _ways_to_quote(source, candidate.block, budget):
            passages = selection.extended(candidate, blocks)
            if not budget or measure(passages) <= budget:
                selection.passages = passages
                if len(terms) >= _SHORTEST_REPEAT_CHARS:
                    quoted.add(terms)
                break
        else:
            if not selection.passages:
                return [_cut_to_fit(candidate, source, budget, measure)]
            misfits += 1
        if pace.is_due():
            await pace.pause()
    return selection.passages


class _Selection:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.passages: list[Passage] = []

    def extended(self, candidate: Candidate, runs: list[range]) -> list[Passage]:
        """The passages so far with `runs` of blocks added, joined wherever they touch."""
        source = self._sources[candidate.source]
        passages = self.passages
        for run in runs:
            score, apart = candidate.score, []
            for passage in passages:
                if passage.source == candidate.source and _joins(source.index, passage.blocks, run):
                    blocks = passage.blocks
                    run = range(min(run.start, blocks.start), max(run.stop, blocks.stop))
                    score = max(score, passage.score)
                else:
                    apart.append(passage)
            passages = [*apart, passage_of(source, candidate.source, run, score)]
            passages.sort(key=lambda passage: (passage.source, passage.start))
        return passages


def _joins(index: PageIndex, one: range, other: range) -> bool:
    first, second = (one, other) if one.start <= other.start else (other, one)
    if second.start < first.stop:
        return True
    if index.kinds[second.start] == Kind.HEADING and index.kinds[first.stop - 1] != Kind.HEADING:
        return False
    # A gap this short is cheaper to quote than to mark.
    is_close = index.starts[second.start] - index.ends[first.stop - 1] <= _LONGEST_BRIDGE_CHARS
    return is_close and Kind.HEADING not in index.kinds[first.stop : second.start]


def _ways_to_quote(source: Source, block: int, budget: int) -> list[list[range]]:
    """Runs of blocks that show `block`: first with its context, then with less."""
    index = source.index
    core = _whole_code(source, block, budget)
    full = core
    if _introduces(source, core.stop - 1):
        after = _whole_code(source, core.stop, budget)
        if _chars(index, after) <= _LONGEST_COMPANION_CHARS:
            full = range(core.start, after.stop)
    is_introduced = _introduces(source, core.start - 1)
    if (
        is_introduced
        and _chars(index, range(core.start - 1, core.start)) <= _LONGEST_COMPANION_CHARS
    ):
        full = range(core.start - 1, full.stop)
    context = []
    if index.kinds[block] == Kind.ROW:
        header = index.kinds.rfind(Kind.TABLE_HEADER, source.blocks.start, block)
        rows_between = index.kinds.count(Kind.ROW, header + 1, block)
        is_same_table = header >= 0 and rows_between == block - header - 1
        if is_same_table and index.line(header).strip():
            context.append(range(header, header + 1))
    topic = index.topics[block]
    body = min(index.body_starts[topic], block + 1)
    titles = range(max(index.topic_starts[topic], body - _MOST_TITLES, source.blocks.start), body)
    # A heading that is further off is named in the passage's path, but a label is not.
    if titles and (
        min(run.start for run in [full, *context]) <= body or index.kinds[body - 1] == Kind.LABEL
    ):
        context.append(titles)
    return [[full, *context], [core, *context]]


def _introduces(source: Source, block: int) -> bool:
    """Whether `block` is prose that leads into the next, as "For example:" does."""
    index = source.index
    if block not in source.blocks or block + 1 not in source.blocks:
        return False
    if index.kinds[block] != Kind.PROSE or index.topics[block] != index.topics[block + 1]:
        return False
    return (
        index.kinds[block + 1] == Kind.CODE or source.document.text[index.ends[block] - 1] in ":："
    )


def _whole_code(source: Source, block: int, budget: int) -> range:
    """The code block that `block` is a part of, unless that is too long to quote."""
    kinds = source.index.kinds
    longest = min(budget or _LONGEST_WHOLE_CODE_CHARS, _LONGEST_WHOLE_CODE_CHARS)
    start, stop = block, block + 1
    while _chars(source.index, range(start, stop)) <= longest:
        if kinds[start] == Kind.MORE_CODE and start > source.blocks.start:
            start -= 1
        elif stop < source.blocks.stop and kinds[stop] == Kind.MORE_CODE:
            stop += 1
        else:
            return range(start, stop)
    return range(block, block + 1)


def _chars(index: PageIndex, blocks: range) -> int:
    return index.ends[blocks[-1]] - index.starts[blocks[0]]


def _cut_to_fit(candidate: Candidate, source: Source, budget: int, measure: Measure) -> Passage:
    """The best block is too long, and a part of it is worth more than the whole of a worse one."""
    blocks = _whole_code(source, candidate.block, budget)
    passage = passage_of(source, candidate.source, blocks, candidate.score)
    if measure([passage]) <= budget:
        return passage
    room = budget - (measure([passage]) - len(passage.text))
    if len(passage.text) <= budget or room < budget // 2:
        passage, room = passage._replace(lead="", fences=("", "")), budget
    return passage._replace(text=passage.text[: piece_end(passage.text, 0, room)])
