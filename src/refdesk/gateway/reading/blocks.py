"""Splits Markdown or plain text into the smallest parts that are worth quoting alone."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from refdesk.gateway.reading.cut import code_block_end

_LONGEST_PROSE_CHARS = 700
_LONGEST_CODE_CHARS = 900
_LONGEST_ROW_CHARS = 20_000
# A page of countless tiny blocks has them joined, which bounds its index.
_MOST_BLOCKS = 40_000

_BLANK_LINES = re.compile(r"(?:[ \t\r>]*+\n){0,1000}+")
_BREAK = re.compile(r"\r?\n(?=[ \t>]*+(?:\r?\n|\||[-*+] |\d{1,9}[.)] |#{1,6} |```|~~~))")
_ROW = re.compile(r"[ >]*+\|")
_HEADER_RULE = re.compile(r"\n[ >]*+\|[-:| ]*-[-:| ]*+(?=\r?\n)")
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
    position = 0
    while position < len(text):
        blank = _BLANK_LINES.match(text, position)
        assert blank
        start = blank.end()
        if (end := code_block_end(text, start, len(text))) is not None:
            yield from _code_parts(text, start, end)
        else:
            end, kind = _block_at(text, start, shortest)
            if end > start:
                yield Block(start, end, kind)
        position = end + text.startswith(" ", end)


def _block_at(text: str, start: int, shortest: int) -> tuple[int, Kind]:
    if _ROW.match(text, start):
        limit = min(start + _LONGEST_ROW_CHARS, len(text))
        end = text.find("\n", start + shortest // 4, limit)
        end = limit if end < 0 else end
        rule = _HEADER_RULE.match(text, end)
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


def _code_parts(text: str, start: int, end: int) -> Iterator[Block]:
    kind = Kind.CODE
    while end - start > _LONGEST_CODE_CHARS * 3 // 2:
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
