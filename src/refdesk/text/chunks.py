"""Groups blocks into the chunks that are ranked, and notes what each needs to be understood.

An entry is a run of headings or terms with the text up to the next, or a definition in source.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from refdesk.common.document import Document, Heading
from refdesk.common.threads import checkpoint
from refdesk.text.blocks import Block, Kind, split_blocks
from refdesk.text.fences import CodeBlock
from refdesk.text.headings import encloses

_MOST_TERMS = 20_000
_MOST_STACKED_TITLES = 8
_DEEPEST_PATH = 30
_LONGEST_NOTE_CHARS = 200
_TITLES = (Kind.HEADING, Kind.TERM)
_LISTED = (Kind.ITEM, Kind.CODE, Kind.ROW)

Span = tuple[int, int]
Path = tuple[Heading, ...]


class Entry(NamedTuple):
    """Its titles end at `body`. `path` has the headings that it is under, outermost first."""

    start: int
    body: int
    end: int
    path: Path


class Chunk(NamedTuple):
    """`whole` is the code, list or definition around it, and `context` what must go with it."""

    start: int
    end: int
    entry: Entry
    whole: Span
    context: tuple[Span, ...]


def split_chunks(document: Document, code: Sequence[CodeBlock], size: int) -> Iterator[Chunk]:
    """Each has about `size` characters, and lies in one entry."""
    above: list[Block] = []
    for blocks, path in _entries(document, code):
        titles = list(takewhile(lambda block: block.kind in _TITLES, blocks))
        entry = Entry(
            blocks[0].start, titles[-1].end if titles else blocks[0].start, blocks[-1].end, path
        )
        # No path names a term, and a definition misleads without the notes at its edges.
        context = [(block.start, block.end) for block in titles if block.kind is Kind.TERM]
        ends_itself = bool(path and path[-1].end)
        if is_definition := bool(context) or ends_itself:
            edges = [*above, *blocks[len(titles) : len(titles) + 2], blocks[-1]]
            context += [(block.start, block.end) for block in edges if _is_short_note(block)]
        above = [] if ends_itself else blocks[-1:]
        chunks = _chunks(document.text, blocks, entry, context, size)
        if document.syntax and ends_itself:
            chunks = [x._replace(whole=(path[-1].offset, path[-1].end or 0)) for x in chunks]
        elif is_definition:
            chunks[0] = chunks[0]._replace(whole=(entry.start, entry.end))
        yield from chunks


def _entries(document: Document, code: Sequence[CodeBlock]) -> Iterator[tuple[list[Block], Path]]:
    headings = list(reversed(document.headings))
    path: Path = ()
    blocks: list[Block] = []
    terms: set[str] = set()
    for block in split_blocks(document, code):
        checkpoint()
        if block.kind is Kind.TERM:
            # One that recurs, such as "Note" or "Example", does not name an entry.
            term = document.text[block.start : block.end]
            if term in terms or len(terms) > _MOST_TERMS:
                block = block._replace(kind=Kind.PROSE)
            else:
                terms.add(term)
        under = tuple(x for x in path[-_DEEPEST_PATH:] if not x.end or block.start < x.end)
        while headings and headings[-1].offset < block.end:
            inner = headings.pop()
            under = (*(outer for outer in under if encloses(outer, inner)), inner)
        is_stacked = 0 < len(blocks) < _MOST_STACKED_TITLES and blocks[-1].kind in _TITLES
        if blocks and not is_stacked and (under != path or block.kind in _TITLES):
            yield blocks, path
            blocks = []
        path = under
        blocks.append(block)
    if blocks:
        yield blocks, path


def _chunks(
    text: str, blocks: list[Block], entry: Entry, context: list[Span], size: int
) -> list[Chunk]:
    def has_room(start: int, more: Span) -> bool:
        is_scrap = min(more[0] - start, more[1] - more[0]) < size // 4
        return more[1] - start <= size * (2 if is_scrap else 1)

    chunks: list[Chunk] = []
    for group in _groups(text, blocks):
        whole = (group[0].start, group[-1].end)
        if chunks and has_room(chunks[-1].start, whole):
            chunks[-1] = chunks[-1]._replace(end=whole[1], whole=(chunks[-1].whole[0], whole[1]))
            continue
        leading = [x for x in group[:3] if x.kind is Kind.TABLE_HEADER or _is_short_note(x)]
        needed = (*context, *((block.start, block.end) for block in leading))
        parents: list[tuple[int, Span]] = []
        for number, block in enumerate(group):
            if block.kind is Kind.ITEM:
                depth = block.end - block.start - len(text[block.start : block.end].lstrip())
                parents = [
                    *(x for x in parents[-_DEEPEST_PATH:] if x[0] < depth),
                    (depth, block[:2]),
                ]
            # A title or an introduction says nothing alone.
            is_led_to = number == 1 and group[0].kind not in (*_LISTED, Kind.TABLE_HEADER)
            is_led_to |= number > 0 and chunks[-1].end <= entry.body
            if is_led_to or (number and has_room(chunks[-1].start, block[:2])):
                chunks[-1] = chunks[-1]._replace(end=block.end)
            else:
                # An item or a row needs those that it is under, and not the rest of its list.
                is_within = number and block.kind is not Kind.CODE
                above = [x for _, x in parents[:-1] if x[1] - x[0] <= _LONGEST_NOTE_CHARS]
                around = block[:2] if is_within else whole
                chunks.append(Chunk(block.start, block.end, entry, around, (*needed, *above)))
    return chunks


def _groups(text: str, blocks: list[Block]) -> Iterator[list[Block]]:
    """Runs that belong together, as a list does with the line that introduces it."""
    group = blocks[:1]
    for block in blocks[1:]:
        last = group[-1]
        leads_on = last.kind in (*_TITLES, Kind.VERSION_NOTE, Kind.TABLE_HEADER)
        goes_on = last.kind in _LISTED and block.kind in _LISTED
        is_late_table = block.kind is Kind.TABLE_HEADER and len(group) > 2
        if is_late_table or not (leads_on or goes_on or text[last.end - 1] in ":："):
            yield group
            group = []
        group.append(block)
    yield group


def _is_short_note(block: Block) -> bool:
    return block.kind is Kind.VERSION_NOTE and block.end - block.start <= _LONGEST_NOTE_CHARS
