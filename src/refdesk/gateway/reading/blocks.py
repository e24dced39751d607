"""Splits Markdown or plain text into the smallest parts that are worth quoting alone."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from refdesk.gateway.reading.cut import OPENING_FENCE, closing_fence_end

_LONGEST_PROSE_CHARS = 700
_LONGEST_CODE_CHARS = 900
_LONGEST_ROW_CHARS = 20_000
# A page of countless tiny blocks has them joined, which bounds its index.
_MOST_BLOCKS = 40_000

# Each pattern is tried at every block, so none may read far past the block's end.
_BLANK_LINES = re.compile(r"(?:[ \t\r>]{0,1000}+\n){0,1000}+")
_BREAK = re.compile(r"\r?\n(?=[ \t>]*+(?:\r?\n|\||[-*+] |\d{1,9}[.)] |#{1,6} |```|~~~))")
_LATER_FENCE = re.compile(rf"\n{OPENING_FENCE.pattern}")
_ROW = re.compile(r"[ >]{0,1000}+\|")
_HEADER_RULE = re.compile(r"\n[ >]*+\|[:| ]*+-[-:| ]*+(?=\r?\n)")
_HEADING_LINE = re.compile(r"#{1,6} .{1,600}")
_LABEL = re.compile(r"\*\*(?:[^*\n]|\*(?!\*(?:\s|$))){1,200}\*\*\*?|---")
_SENTENCE_END = re.compile(r".*(?:[.!?:;](?=\s)|[。！？])", re.DOTALL)


class Kind(IntEnum):
    PROSE = 0
    CODE = 1
    # A further part of a code block that is too long to be one part.
    MORE_CODE = 2
    TABLE_HEADER = 3
    ROW = 4
    # A line that names what follows, such as a defined term in bold.
    LABEL = 5
    HEADING = 6


class Block(NamedTuple):
    start: int
    end: int
    kind: Kind


def split_blocks(text: str) -> Iterator[Block]:
    """In order, and with only blank lines between them."""
    shortest = len(text) // _MOST_BLOCKS
    blocks = _blocks(text, shortest)
    yield from islice(blocks, _MOST_BLOCKS)
    yield from _joined(blocks, min(shortest // 4, _LONGEST_CODE_CHARS // 4))


def _blocks(text: str, shortest: int) -> Iterator[Block]:
    position = 0
    while position < len(text):
        blank = _BLANK_LINES.match(text, position)
        assert blank
        start = blank.end()
        if opening := OPENING_FENCE.match(text, start):
            for part in _code_parts(text, opening):
                yield part
            end = part.end
        else:
            end, kind = _block_at(text, start, shortest)
            # If joining took in an opening fence, its closing one would make code of the prose.
            if fence := _LATER_FENCE.search(text, start, end):
                end = start + (len(text[start : fence.start()].rstrip()) or 1)
            if end > start:
                yield Block(start, end, kind)
        position = end + text.startswith(" ", end)


def _joined(blocks: Iterator[Block], tiny_chars: int) -> Iterator[Block]:
    """Joins what `_blocks` keeps apart however tiny it is: headings, code and table headers."""
    run = None
    for block in blocks:
        if run and max(run.end - run.start, block.end - block.start) < tiny_chars:
            run = Block(run.start, block.end, run.kind if run.kind is block.kind else Kind.PROSE)
            continue
        if run:
            yield run
        run = block
    if run:
        yield run


def _block_at(text: str, start: int, shortest: int) -> tuple[int, Kind]:
    if _ROW.match(text, start):
        limit = min(start + _LONGEST_ROW_CHARS, len(text))
        end = text.find("\n", start + shortest // 4, limit)
        end = limit if end < 0 else end
        rule = _HEADER_RULE.match(text, end, end + _LONGEST_ROW_CHARS)
        return (rule.end(), Kind.TABLE_HEADER) if rule else (end, Kind.ROW)
    if heading := _HEADING_LINE.match(text, start):
        return heading.end(), Kind.LABEL
    limit = start + _LONGEST_PROSE_CHARS
    # Looking a little further avoids splitting off a few last words.
    reach = limit + _LONGEST_PROSE_CHARS // 3
    if found := _BREAK.search(text, start + max(shortest // 4, 1), reach):
        end = found.start()
    elif reach >= len(text):
        end = start + len(text[start:].rstrip() or text[start:])
    else:
        end = _prose_cut(text, start + _LONGEST_PROSE_CHARS // 3, limit)
    return end, Kind.LABEL if _LABEL.fullmatch(text, start, end) else Kind.PROSE


def _prose_cut(text: str, earliest: int, limit: int) -> int:
    if sentence := _SENTENCE_END.match(text, earliest, limit):
        return sentence.end()
    return _last_of(text, ("\n", " "), earliest, limit)


def _code_parts(text: str, opening: re.Match[str]) -> Iterator[Block]:
    """The closing fence is looked for a part at a time, since it may be megabytes away."""
    start, kind = opening.start(), Kind.CODE
    while True:
        reach = start + _LONGEST_CODE_CHARS * 3 // 2
        end = closing_fence_end(text, opening[1], max(start, opening.end()), reach) or len(text)
        if end <= reach:
            break
        earliest, limit = start + _LONGEST_CODE_CHARS // 3, start + _LONGEST_CODE_CHARS
        cut = _last_of(text, ("\n\n", "\n", " "), earliest, limit)
        yield Block(start, cut, kind)
        start, kind = (
            cut + text.startswith("\n", cut) + text.startswith("\n\n", cut),
            Kind.MORE_CODE,
        )
    yield Block(start, end, kind)


def _last_of(text: str, separators: tuple[str, ...], earliest: int, limit: int) -> int:
    for separator in separators:
        if (found := text.rfind(separator, earliest, limit)) >= 0:
            return found
    return limit
