"""Splits a document into paragraphs, list items, table rows, titles and parts of code."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from refdesk.common.document import Document
from refdesk.text.fences import CodeBlock

_LONGEST_CHARS = 700
_LONGEST_ROW_CHARS = 20_000
# On a long page, blocks that are shorter than its length over this are joined, which bounds them.
_MOST_BLOCKS = 200_000

_CONTENT = re.compile(r"[^\s>]")
_BREAK = re.compile(r"\r?\n(?=[ \t>]*+(?:\r?\n|\||[-*+] |\d{1,9}[.)] ))")
# Where a long block is cut, best first. In code, that is before a line at the margin.
_IN_PROSE, _IN_CODE = (
    [re.compile(f".*(?:{place})", re.DOTALL) for place in places]
    for places in (
        (r"[.!?:;](?=\s)|[。！？]", r"\n", " "),
        (r"\n\r?\n(?=\S)", r"\n(?=[\w@#/])", r"\n\r?\n", r"\n", "},", "[,;]", " "),
    )
)
_ROW = re.compile(r"[ >]{0,1000}+\|")
_HEADER_RULE = re.compile(r"\n[ >]*+\|[:| ]*+-[-:| ]*+(?=\r?\n)")
_ITEM = re.compile(r"[ >]{0,1000}+(?:[-*+]|\d{1,9}[.)]) |  ")
_TERM = re.compile(r"\*\*(?:[^*\n]|\*(?!\*(?:\s|$))){1,400}\*\*\*?")
_VERSION_NOTE = re.compile(
    r"\W{0,9}(?:new|added|changed|deprecated|removed|available|since)\b[^.\n]{0,25}?\d+\.\d", re.I
)


class Kind(Enum):
    HEADING = auto()
    # A line in bold that names what follows, as in a definition list.
    TERM = auto()
    VERSION_NOTE = auto()
    PROSE = auto()
    ITEM = auto()
    CODE = auto()
    TABLE_HEADER = auto()
    ROW = auto()


class Block(NamedTuple):
    start: int
    end: int
    kind: Kind


def split_blocks(document: Document, code: Sequence[CodeBlock]) -> Iterator[Block]:
    """In order, with only blanks between them. None spans the start or the end of a section."""
    text = document.text
    starts = {heading.offset for heading in document.headings}
    fences = {x.end: False for x in code} | {x.start: True for x in code}
    ends = (heading.end for heading in document.headings if heading.end)
    is_code = bool(document.syntax)
    for position, stop in pairwise(sorted({0, len(text), *starts, *ends, *fences})):
        is_code = fences.get(position, is_code)
        is_heading = position in starts and not is_code
        while content := _CONTENT.search(text, position, stop):
            # With its indentation, unless that is endless.
            earliest = max(position, content.start() - _LONGEST_CHARS // 4)
            start = max(text.rfind("\n", earliest, content.start()) + 1, earliest)
            if is_code:
                position, kind = _cut(text, content.start(), stop, _IN_CODE), Kind.CODE
            else:
                position, kind = _prose_at(text, start, content.start(), stop)
            end = start + len(text[start:position].rstrip())
            yield Block(start, end, Kind.HEADING if is_heading and end - start < 400 else kind)
            is_heading = False


def _prose_at(text: str, start: int, content: int, stop: int) -> tuple[int, Kind]:
    earliest = content + len(text) // _MOST_BLOCKS
    if _ROW.match(text, start):
        limit = min(start + _LONGEST_ROW_CHARS, stop)
        end = found if (found := text.find("\n", earliest, limit)) >= 0 else limit
        rule = _HEADER_RULE.match(text, end, min(end + _LONGEST_ROW_CHARS, stop))
        return (rule.end(), Kind.TABLE_HEADER) if rule else (end, Kind.ROW)
    found_break = _BREAK.search(text, earliest, min(content + _LONGEST_CHARS, stop))
    end = found_break.start() if found_break else _cut(text, content, stop, _IN_PROSE)
    if _TERM.fullmatch(text[start:end].rstrip()):
        return end, Kind.TERM
    if _VERSION_NOTE.match(text, content, end):
        return end, Kind.VERSION_NOTE
    return end, Kind.ITEM if _ITEM.match(text, start) else Kind.PROSE


def _cut(text: str, start: int, stop: int, places: list[re.Pattern[str]]) -> int:
    if stop - start <= _LONGEST_CHARS:
        return stop
    earliest, limit = start + _LONGEST_CHARS // 4, start + _LONGEST_CHARS * 3 // 4
    return next((x.end() for place in places if (x := place.match(text, earliest, limit))), limit)
