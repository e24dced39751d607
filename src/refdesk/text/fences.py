"""Finds the fenced code blocks of Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refdesk.common.threads import checkpoint

# Runs are bounded, so that no attempt crawls through an endless line.
_OPENING = re.compile(
    r"[ \t>]{0,500}+(?:(?:[-*+]|\d{1,9}[.)]) {1,500}+){0,3}"
    r"(`{3,200}+(?![^`\n]{0,100000}+`)|~{3,200}+(?!~))([\w+#-]{0,20})"
)
_CLOSING = re.compile(r"[ \t>]{0,500}+(`{3,500}+|~{3,500}+)[ \t]{0,500}+(?=\r?\n|\r?\Z)")


class CodeBlock(NamedTuple):
    """It runs from the start of its first line to the end of its last, or of the text."""

    start: int
    end: int
    fence: str
    language: str
    is_closed: bool


def code_blocks(text: str, limit: int | None = None) -> Iterator[CodeBlock]:
    """In order. Only the fences before `limit` are looked at."""
    opening = None
    for start in _lines_with_fences(text, len(text) if limit is None else limit):
        checkpoint()
        if not opening:
            opening = _OPENING.match(text, start)
        elif (closing := _CLOSING.match(text, start)) and closing[1].startswith(opening[1]):
            yield CodeBlock(opening.start(), closing.end(), opening[1], opening[2], True)
            opening = None
    if opening:
        yield CodeBlock(opening.start(), len(text), opening[1], opening[2], False)


def _lines_with_fences(text: str, limit: int) -> Iterator[int]:
    # str.find skips the text between fences many times faster than a pattern would.
    upcoming = {"```": -1, "~~~": -1}
    position = 0
    while position >= 0:
        for fence, found in upcoming.items():
            if found < position:
                # One character is found much faster than three.
                found = text.find(fence[0], position, limit)
                found = found if found < 0 else text.find(fence, found, limit)
                upcoming[fence] = limit if found < 0 else found
        if (found := min(upcoming.values())) >= limit:
            return
        yield text.rfind("\n", 0, found) + 1
        position = text.find("\n", found, limit)
