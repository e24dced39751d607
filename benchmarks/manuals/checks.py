"""Compare a page's Markdown with what its HTML says it must hold."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.manuals.alignment import SLACK_CHARS, places_of
from benchmarks.manuals.expected import Expected, Kind
from benchmarks.manuals.text import MarkdownText


class Result(NamedTuple):
    """`fault` is empty when the check passed."""

    kind: Kind
    anchor: str
    expected: str
    fault: str


class Comparison:
    def __init__(self, expected: Expected, markdown: str) -> None:
        self._expected = expected
        self._markdown = MarkdownText(markdown)
        self._places = places_of(expected.entries, self._markdown)

    def signatures(self) -> Iterator[Result]:
        for entry, place in zip(self._expected.entries, self._places, strict=True):
            if entry.signature:
                fault = self._absence(entry.signature) if place.signature is None else ""
                yield Result(Kind.SIGNATURE, "".join(entry.anchors[:1]), entry.shown, fault)

    def notes(self) -> Iterator[Result]:
        """A note must stand between its entry's name and the next entry's."""
        used: set[int] = set()
        for note in self._expected.notes:
            start, end = self._start_of(note.entry), self._start_after(note.entry)
            # Or the next entry's label, put before its name, would pass for this one's.
            if note.precedes_description and (limit := self._places[note.entry].description):
                end = min(end, limit)
            position = self._markdown.text.find(note.pieces[0], start, end)
            while position in used:
                position = self._markdown.text.find(note.pieces[0], position + 1, end)
            fault = self._absence(max(note.pieces, key=len))
            if position >= 0 and _holds(self._markdown.text[position:end], note.pieces):
                used.add(position)
                fault = ""
            anchors = self._expected.entries[note.entry].anchors if note.entry >= 0 else ()
            yield Result(note.kind, "".join(anchors[:1]), note.shown, fault)

    def code(self) -> Iterator[Result]:
        """A table's cell cannot hold a fence, so there one line may be inline code."""
        fenced, in_cells = Counter(self._markdown.fenced), Counter(self._markdown.code_in_cells)
        for block in self._expected.code:
            supply = in_cells if block.in_cell and in_cells[block.text] > 0 else fenced
            supply[block.text] -= 1
            yield Result(Kind.CODE, "", block.text, "" if supply[block.text] >= 0 else "no fence")

    def section_fault(self, number: int, start: int, end: int) -> str:
        """What is wrong with the Markdown between two offsets, as the answer for an entry."""
        entries, place = self._expected.entries, self._places[number]
        entry, span = entries[number], self._markdown.span(start, end)
        text = self._markdown.text[span.start : span.stop]
        if place.head is None or place.head not in span:
            return "lacks the name"
        if self._start_of(number) - span.start > entry.lead_chars + SLACK_CHARS:
            return "starts too early"
        if entry.signature not in text:
            return "lacks the signature"
        # Counted, because the description's last words may also occur earlier in it.
        own = self._expected.text[entry.span.start : entry.span.stop]
        if any(text.count(part) < own.count(part) for part in entry.description):
            return "lacks part of the description"
        last = max(n for n, other in enumerate(entries) if other.span.start < entry.span.stop)
        if span.stop > self._start_after(last):
            return "runs into the next entry"
        own = self._expected.text[max(entry.span.start - entry.lead_chars, 0) : entry.span.stop]
        for note in self._expected.notes:
            if note.entry == number and note.is_inside and not _holds(text, note.pieces):
                return "lacks a note"
            label = max(note.pieces, key=len)
            if note.entry in (number - 1, last + 1) and text.count(label) > own.count(label):
                return "holds a neighbour's note"
        return ""

    def _start_of(self, number: int) -> int:
        """Where the line with this entry's name starts, or with the last name found before it."""
        heads = (self._places[n].head for n in range(number, -1, -1))
        return self._markdown.line_start(next((head for head in heads if head is not None), 0))

    def _start_after(self, number: int) -> int:
        start = self._start_of(number)
        for place in self._places[number + 1 :]:
            if place.head is not None:
                line_start = self._markdown.line_start(place.head)
                return line_start if line_start > start else place.head
        return len(self._markdown.text)

    def _absence(self, text: str) -> str:
        return "not under its entry" if text in self._markdown.text else "lost or altered"


def _holds(text: str, pieces: tuple[str, ...]) -> bool:
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True
