"""Gives expressions names, since ty tells the type of a name but not that of a call."""

from collections.abc import Sequence

from tree_sitter import Node

from refdesk.pydoc.review.syntax import Location, ParsedFile, last_name

# The order of what happens at one offset.
_CLOSE, _OPEN, _NAME = range(3)


def name_values(file: ParsedFile, values: Sequence[Node]) -> tuple[ParsedFile, list[Location]]:
    """The file with `(name := ...)` around each value that has no name, and where each name is."""
    events = []
    for number, value in enumerate(values):
        if name := last_name(value):
            events.append((name.start_byte, _NAME, 0, number))
        else:
            events.append((value.start_byte, _OPEN, -value.end_byte, number))
            events.append((value.end_byte, _CLOSE, 0, number))
    text, places = bytearray(), {}
    copied = row = line_start = 0
    for offset, kind, _, number in sorted(events):
        piece = file.source[copied:offset]
        if b"\n" in piece:
            row += piece.count(b"\n")
            line_start = len(text) + piece.rindex(b"\n") + 1
        text += piece + (b")", b"(", b"")[kind]
        copied = offset
        if kind != _CLOSE:
            places[number] = Location(file.path, row, len(text) - line_start)
        if kind == _OPEN:
            text += b"_value%d := " % number
    text += file.source[copied:]
    return ParsedFile(file.path, text.decode()), [places[number] for number in range(len(values))]
