"""An exact quotation from a page, and how several are laid out as one text."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from refdesk.common.document import Heading
from refdesk.gateway.reading.blocks import Kind
from refdesk.gateway.reading.index import NONE, Source
from refdesk.gateway.reading.outline import shortened
from refdesk.gateway.reading.sections import PATH_SEPARATOR

GAP = "\n\n[…]\n\n"
_DEEPEST_PATH = 3
_FENCE = re.compile(r"(`{3,}|~{3,})[\w+#-]{0,20}")


class Passage(NamedTuple):
    """`text` stands in the page at `start`.

    `heading` is its path of headings, and `lead` the part of that which `text` does not show.
    `fences` go before and after a part of a code block, so that it still reads as code.
    """

    source: int
    blocks: range
    score: float
    start: int
    text: str
    heading: str
    lead: str
    fences: tuple[str, str]


def passage_of(source: Source, number: int, blocks: range, score: float) -> Passage:
    index = source.index
    start = max(index.starts[blocks[0]], source.offsets.start)
    end = min(index.ends[blocks[-1]], source.offsets.stop)
    first_of_body = next((x for x in blocks if index.kinds[x] != Kind.HEADING), blocks[-1])
    path = _path(source, index.starts[first_of_body], index.ends[first_of_body])
    opening, _ = _fences_before(source, blocks.start)
    _, closing = _fences_before(source, blocks.stop)
    return Passage(
        number,
        blocks,
        score,
        start,
        source.document.text[start:end],
        heading=_spelled(path),
        lead=_spelled([heading for heading in path if heading.offset < start]),
        fences=(opening, closing),
    )


def lay_out(passages: Sequence[Passage]) -> str:
    """Passages of one page in order, each under its headings, with gaps marked."""
    parts: list[str] = []
    previous = None
    for passage in passages:
        if previous:
            parts.append("\n\n" if previous.blocks.stop == passage.blocks.start else GAP)
        if passage.lead and not (previous and previous.heading == passage.lead):
            parts.append(f"# {passage.lead}\n\n")
        parts += [passage.fences[0], passage.text, passage.fences[1]]
        previous = passage
    return "".join(parts)


def _path(source: Source, start: int, end: int) -> list[Heading]:
    """The headings that the text from `start` to `end` is under, outermost first.

    The title of the whole page tells nothing, so it is left out unless it is all there is.
    """
    headings = source.document.headings
    number = bisect_left(headings, end, key=attrgetter("offset")) - 1
    path: list[Heading] = []
    while number != NONE and len(path) < _DEEPEST_PATH:
        heading = headings[number]
        if path and number == 0 and source.index.is_under_one_title:
            break
        if heading.end is None or start < heading.end:
            path.insert(0, heading)
        number = source.index.parents[number]
    return path


def _spelled(path: list[Heading]) -> str:
    return PATH_SEPARATOR.join(shortened(heading.text) for heading in path)


def _fences_before(source: Source, block: int) -> tuple[str, str]:
    """The lines that open and close the code block that goes on into `block`, if one does."""
    index = source.index
    if block == len(index.kinds) or index.kinds[block] != Kind.MORE_CODE:
        return "", ""
    fence = _FENCE.search(
        source.document.text, index.starts[index.kinds.rfind(Kind.CODE, 0, block)]
    )
    assert fence
    return f"{fence[0]}\n", f"\n{fence[1]}"
