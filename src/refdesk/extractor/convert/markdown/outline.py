"""Track where headings and anchors land in the finished text.

An offset is unknown until every list and quotation around it has been indented, so the writer
leaves a mark in its output. Marks are made of NUL, which the HTML parser never lets through.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Final
from urllib.parse import unquote

from turbohtml import Element

from refdesk.common.document import Document, Heading
from refdesk.extractor.convert.markdown.escaping import visible
from refdesk.extractor.convert.markdown.places import ANCHORS, Extent, find_extents, names_of
from refdesk.extractor.convert.tags import plain_text

MARK: Final = "\0"


class Outline:
    def __init__(self, root: Element) -> None:
        anchors = root.select(ANCHORS)
        self._extents = find_extents(root, anchors)
        # The elements whose place in the text is wanted.
        self.watched = {*anchors, *(x for each in self._extents for x in (each.start, each.stop))}
        # Those met since the last text: wrapping sections and empty anchors.
        self.pending: list[Element] = []
        # Those whose text is in the block that is being written.
        self.begun: list[Element] = []
        self._blocks: list[list[Element]] = []
        # The text, level and anchors of each.
        self._headings: list[tuple[str, int, tuple[str, ...]]] = []
        self.level = 0

    def meet(self, element: Element) -> None:
        if element in self.watched:
            self.pending.append(element)

    def text_follows(self) -> None:
        self.begun += self.pending
        self.pending.clear()

    def block_mark(self) -> str:
        """Goes at the start of a finished block."""
        if not self.begun:
            return ""
        self._blocks.append(self.begun)
        self.begun = []
        return f"{MARK}@{len(self._blocks) - 1}{MARK}"

    def add(self, element: Element, level: int) -> int:
        """Record a heading or an API entry, and return its number."""
        outer = [name for anchor in reversed(self.pending) for name in names_of(anchor)]
        names = [element.attr("id"), *_inner_anchors(element), *outer]
        anchors = tuple(dict.fromkeys([name for name in names if name]))
        self._headings.append((visible(plain_text(element)), level, anchors))
        return len(self._headings) - 1

    @staticmethod
    def start_mark(number: int) -> str:
        return f"{MARK}{number}{MARK}"

    @staticmethod
    def end_mark(number: int) -> str:
        return f"{MARK}/{number}{MARK}"

    def resolve(self, marked: str) -> Document:
        """Remove the marks, and return the text with its headings and places."""
        pieces = marked.split(MARK)
        starts: dict[int, int] = {}
        ends: dict[int, int] = {}
        lines: dict[Element | None, int] = {}
        offset = line = 0
        for text, mark in zip(pieces[::2], pieces[1::2], strict=False):
            if (last_break := text.rfind("\n")) >= 0:
                line = offset + last_break + 1
            offset += len(text)
            number = int(mark.lstrip("/@"))
            if mark[0] == "@":
                for element in self._blocks[number]:
                    lines.setdefault(element, line)
            elif mark[0] == "/":
                ends[number] = offset
            else:
                starts[number] = offset
        headings = []
        for number, start in starts.items():
            title, level, anchors = self._headings[number]
            headings.append(Heading(title, level, start, anchors, ends.get(number)))
        document = Document("".join(pieces[::2]), headings=tuple(headings))
        for name, place in _places(document, self._extents, lines):
            document.places.setdefault(name, place)
        return document


def _inner_anchors(element: Element) -> list[str | None]:
    names = []
    text = element.text
    for inner in element.iter_elements():
        names.append(inner.attr("id"))
        if inner.tag == "a":
            names.append(inner.attr("name"))
            address, _, fragment = (inner.attr("href") or "").partition("#")
            is_permalink = not inner.text or (not address and inner.text == text)
            if is_permalink and not inner.has_class("toc-backref"):
                names.append(unquote(fragment))
    return names


def _places(
    document: Document, extents: list[Extent], lines: dict[Element | None, int]
) -> Iterator[tuple[str, tuple[int, int]]]:
    if not extents:
        return
    text = document.text
    titles = [heading for heading in document.headings if heading.end is None]
    offsets = [title.offset for title in titles]
    # For each level, the offsets at which a section of that level ends.
    ends = [[x.offset for x in titles if x.level <= level] + [len(text)] for level in range(8)]

    def section_end(start: int, level: int) -> int:
        offsets = ends[min(level, 7)]
        return offsets[bisect_right(offsets, start, hi=len(offsets) - 1)]

    row_end = cache(lambda start: text.find("\n", start) % (len(text) + 1))
    owners = {name: each for each in reversed(document.headings) for name in each.anchors}
    for extent in extents:
        if (start := lines.get(extent.start)) is None:
            continue
        end = lines.get(extent.stop, len(text))
        if end <= start and text.startswith("|", start):
            end = row_end(start)
        elif end <= start or extent.is_open:
            # Much lower headings are part of the entry.
            above = bisect_right(offsets, start)
            heading = section_end(start, titles[above - 1].level + 1 if above else 6)
            end = heading if end <= start else min(end, heading)
        while end > start and text[end - 1] == "\n":
            end -= 1
        for name in names_of(extent.anchor):
            owner = owners.get(name)
            # A box may hold more than the section that it begins with.
            if not owner or (
                extent.is_whole
                and start <= owner.offset < end
                and end > (owner.end or section_end(owner.offset, owner.level))
            ):
                yield name, (start, end)
