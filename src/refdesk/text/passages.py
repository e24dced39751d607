"""Fills a budget with the best chunks, each with what it needs to be understood."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from refdesk.common.threads import checkpoint
from refdesk.text.chunks import Entry, Path, Span
from refdesk.text.headings import path_text
from refdesk.text.index import Source, visible
from refdesk.text.ranking import Candidate

GAP = "\n\n[…]\n\n"
_MOST_CANDIDATES = 400
_MOST_MISFITS = 12
_DEEPEST_PATH = 3
# A list or a code block is quoted whole up to this length if it is the best match, and if not.
_LONGEST_WHOLE_CHARS, _LESSER_WHOLE_CHARS = 8000, 800
# A gap this short is cheaper to quote than to mark.
_LONGEST_BRIDGE_CHARS = 30
_SHORTEST_REPEAT_CHARS = 60
_PARAGRAPH = re.compile(r".+(?:\n.+)*")


class Passage(NamedTuple):
    """`text` stands in its source at `start`, and has `link_chars` in the targets of links.

    `heading` is its path of headings, and `lead` the part of that which `text` does not show.
    `fences` go before and after a part of a code block, so that it still reads as code.
    It `is_cut` if it could pass for a whole list or function, and is not.
    """

    source: int
    start: int
    end: int
    score: float
    entry: Entry
    text: str
    link_chars: int
    heading: str
    lead: str
    fences: tuple[str, str]
    is_cut: bool


# The characters that passages, given in page order, take in the reply.
Measure = Callable[[Sequence[Passage]], int]


def choose_passages(
    candidates: Sequence[Candidate], sources: Sequence[Source], budget: int, measure: Measure
) -> list[Passage]:
    """In page order. The targets of links may take as much again as `budget`, beside it."""
    passages: list[Passage] = []
    quoted: dict[str, int] = {}
    misfits = 0
    for candidate in candidates[:_MOST_CANDIDATES]:
        checkpoint()
        source = sources[candidate.source]
        chunk = source.indexed.chunks[candidate.chunk]
        own = _unquoted(source, candidate, quoted)
        lesser = budget / 2 if source.document.syntax else min(budget / 5, _LESSER_WHOLE_CHARS)
        longest = min(lesser if passages else budget, _LONGEST_WHOLE_CHARS)
        ways = [[*own, *chunk.context]] if own else []
        if own == [chunk[:2]] and _is_within(source, chunk.whole, longest):
            ways.insert(0, [*own, chunk.whole, *chunk.context])
        for spans in ways:
            more = _with_spans(passages, source, candidate, spans)
            links = sum(passage.link_chars for passage in more)
            if measure(more) - min(links, budget) <= budget:
                passages = more
                break
        else:
            if ways and not passages:
                return [_cut_to_fit(source, candidate, budget, measure)]
            if (misfits := misfits + bool(ways)) > _MOST_MISFITS:
                break
    return passages


def _cut_to_fit(source: Source, candidate: Candidate, budget: int, measure: Measure) -> Passage:
    """The best chunk is too long, and a part of it is worth more than the whole of a worse one."""
    text, chunk = source.document.text, source.indexed.chunks[candidate.chunk]
    end = min(chunk.end, source.offsets.stop)
    start = max(chunk.start, source.offsets.start)
    if start < chunk.entry.body < end:
        start = end - len(text[chunk.entry.body : end].lstrip() or " ")
    passage = _passage(source, candidate, (start, end), chunk.entry)
    room = budget - (measure([passage]) - len(passage.text))
    if room < min(len(passage.text), budget // 2 + 1) or room < len(passage.text) <= budget:
        passage, room = passage._replace(lead="", fences=("", ""), is_cut=False), budget
    if end - start > room:
        space = text.rfind(" ", start + room // 2 + 1, start + room)
        end = space if space >= 0 else start + room
    return passage._replace(end=end, text=text[start:end])


def _passage(source: Source, candidate: Candidate, span: Span, entry: Entry) -> Passage:
    start, end = max(span[0], source.offsets.start), min(span[1], source.offsets.stop)
    document, code = source.document, source.indexed.code
    text, path = document.text[start:end], path_of(source, entry)
    opening = closing = ""
    first, stop = (bisect_right(code, x, key=attrgetter("start")) for x in (start, end))
    for block in code[max(first - 1, 0) : stop]:
        if block.start < start < block.end:
            opening = f"{block.fence}{block.language}\n"
        if block.start < end < block.end and block.is_closed:
            closing = f"\n{block.fence}"
    links = 0 if document.syntax else len(text) - len(visible(document.text, (start, end)))
    lead = [x for x in path if x.offset < start or document.syntax]
    whole = source.indexed.chunks[candidate.chunk].whole
    is_cut = end < min(whole[1], source.offsets.stop) and bool(start <= whole[0] or document.syntax)
    return Passage(
        candidate.source, start, end, candidate.score, entry, text, links,
        path_text(path), path_text(lead), (opening, closing), is_cut,
    )  # fmt: skip


def path_of(source: Source, entry: Entry) -> Path:
    """The title of a whole page tells nothing, so it is left out unless it is all there is."""
    path, headings = entry.path, source.document.headings
    if source.document.syntax:
        return path
    has_title = len(path) > 1 and path[0].level == 1 and path[0] == headings[0]
    return path[has_title:][-_DEEPEST_PATH:]


def lay_out(passages: Sequence[Passage], text: str) -> str:
    """Passages of one page in order, each under its headings, with gaps marked."""
    parts: list[str] = []
    previous = None
    for passage in passages:
        if previous:
            parts.append(GAP if _has_gap(text, previous.end, passage.start) else "\n\n")
        if passage.lead and not (previous and previous.heading == passage.lead):
            is_late = _has_gap(text, passage.entry.body, passage.start)
            parts += [f"# {passage.lead}", GAP if is_late else "\n\n"]
        parts += [passage.fences[0], passage.text, passage.fences[1]]
        previous = passage
    return "".join(parts) + (GAP.rstrip() if previous and previous.is_cut else "")


def _has_gap(text: str, start: int, end: int) -> bool:
    return end - start > _LONGEST_BRIDGE_CHARS or bool(text[start:end].strip())


def _is_within(source: Source, span: Span, chars: float) -> bool:
    is_near = span[1] - span[0] <= 2 * chars
    return is_near and len(visible(source.document.text, span)) <= chars


def _unquoted(source: Source, candidate: Candidate, quoted: dict[str, int]) -> list[Span]:
    """The chunk without the paragraphs that another source has supplied. It notes the others."""
    text, chunk = source.document.text, source.indexed.chunks[candidate.chunk]
    new, repeats = [], 0
    for found in _PARAGRAPH.finditer(text, chunk.start, chunk.end):
        words = " ".join(visible(text, found.span()).split())
        is_long = len(words) >= _SHORTEST_REPEAT_CHARS
        if is_long and quoted.setdefault(words, candidate.source) != candidate.source:
            repeats += 1
        else:
            new.append(found.span())
    if not repeats:
        return [chunk[:2]]
    return new if new and new[-1][1] > chunk.entry.body else []


def _with_spans(
    passages: list[Passage], source: Source, candidate: Candidate, spans: list[Span]
) -> list[Passage]:
    """Spans are joined wherever they overlap, and within an entry wherever they nearly touch."""
    for start, end in spans:
        if end <= source.offsets.start or start >= source.offsets.stop:
            continue
        entry, apart = source.indexed.chunks[candidate.chunk].entry, []
        joined = candidate
        for other in passages:
            reach = _LONGEST_BRIDGE_CHARS if other.entry is entry else -1
            gap = max(start - other.end, other.start - end)
            if other.source != candidate.source or gap > reach:
                apart.append(other)
                continue
            if other.start <= start and other.end >= end:
                entry = other.entry
            start, end = min(start, other.start), max(end, other.end)
            joined = joined._replace(score=max(joined.score, other.score))
        passages = sorted([*apart, _passage(source, joined, (start, end), entry)])
    return passages
