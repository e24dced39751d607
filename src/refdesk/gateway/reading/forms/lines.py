"""`L20` and `L20-L40`."""

import re

from refdesk.common.document import Document
from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.reading.sections import Section, named_span

# GitHub adds columns, and GitLab leaves out the second L.
_LINES = re.compile(r"#?L(\d{1,9})(?:C\d+)?(?:\s*(?:[-–:]|\.\.)\s*L?(\d{1,9})(?:C\d+)?)?", re.I)
_BLOCK_CHARS = 4096


def line_range(document: Document, name: str) -> Section | None:
    """None if `name` does not ask for lines. Raises `not_found` if the file lacks them."""
    if not document.is_verbatim or not (asked := _LINES.fullmatch(name)):
        return None
    # A heading such as "L2" is still a heading, and `L2-L2` is the line.
    if any(name == heading.text or name in heading.anchors for heading in document.headings):
        return None
    text = document.text
    newline = "\n" if "\n" in text else "\r"
    count = text.count(newline) + (not text.endswith(newline))
    first, last = sorted((int(asked[1]), int(asked[2] or asked[1])))
    if first > count or not last:
        raise RefdeskError(Code.NOT_FOUND, f"The file's lines are L1-L{count}.")
    warnings = (f"The file ends at line {count}.",) if last > count else ()
    first, last = max(first, 1), min(last, count)
    start, end = _after_lines(text, newline, first - 1), _after_lines(text, newline, last)
    label = f"L{first}" if first == last else f"L{first}-L{last}"
    return named_span(label, start, end)._replace(warnings=warnings)


def _after_lines(text: str, newline: str, count: int) -> int:
    position = 0
    while position < len(text):
        if (in_block := text.count(newline, position, position + _BLOCK_CHARS)) >= count:
            break
        count -= in_block
        position += _BLOCK_CHARS
    for _ in range(count):
        position = text.find(newline, position) + 1 or len(text)
    return position
