"""Track where headings land in the finished text.

A heading's offset is unknown until every list and quotation around it has been indented, so the
writer leaves a mark in its output. Marks are made of NUL, which the HTML parser never lets through.
"""

from dataclasses import replace
from urllib.parse import unquote

from turbohtml import Element

from refdesk.common.document import Heading
from refdesk.extractor.convert.tags import plain_text

MARK = "\0"


class Outline:
    def __init__(self) -> None:
        # The ids met since the last text: those of wrapping sections and of empty anchors.
        self.pending_anchors: list[str] = []
        self._headings: list[Heading] = []
        self._level = 0

    def add(self, element: Element, level: int | None) -> int:
        """Record a heading, or with no level an API entry, and return its number."""
        self._level = level or self._level
        names = [element.attr("id"), *_inner_anchors(element), *reversed(self.pending_anchors)]
        anchors = tuple(dict.fromkeys(name for name in names if name))
        self._headings.append(Heading(plain_text(element), level or self._level + 1, 0, anchors))
        return len(self._headings) - 1

    @staticmethod
    def start_mark(number: int) -> str:
        return f"{MARK}{number}{MARK}"

    @staticmethod
    def end_mark(number: int) -> str:
        return f"{MARK}/{number}{MARK}"

    def resolve(self, marked: str) -> tuple[str, tuple[Heading, ...]]:
        """Remove the marks, and return the text with its headings."""
        pieces = marked.split(MARK)
        placed: dict[int, Heading] = {}
        offset = 0
        for text, mark in zip(pieces[::2], pieces[1::2], strict=False):
            offset += len(text)
            number = int(mark.lstrip("/"))
            if mark.startswith("/"):
                placed[number] = replace(placed[number], end=offset)
            else:
                placed[number] = replace(self._headings[number], offset=offset)
        return "".join(pieces[::2]), tuple(placed.values())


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
