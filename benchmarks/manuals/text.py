"""Reduce HTML and Markdown to text that can be compared whatever its layout.

lxml reads the HTML and markdown-it the Markdown, so neither side depends on refdesk's code.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection
from itertools import accumulate
from textwrap import dedent

from lxml import etree
from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from markdown_it.token import Token

# White space, invisible characters, and the symbols of permalinks and tooltips.
_LAYOUT = re.compile(r"[\s\u200b-\u200d\u00ad\u2060\ufeff\ufffd¶§◆ⓘ]+")
_PHRASING = re.compile(
    "a|abbr|acronym|b|big|cite|code|dfn|em|font|i|kbd|samp|small|span|strong|tt|u|var|wbr"
)
_MARKERS = re.compile(r"(?:[ >]|[-*+] |\d+[.)] )*")
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def squeezed(text: str) -> str:
    return _LAYOUT.sub("", text)


def trimmed(code: str) -> str:
    """Without trailing spaces, outer blank lines and the margin that all lines share."""
    lines = code.replace("\xa0", " ").split("\n")
    return dedent("\n".join(line.rstrip() for line in lines)).strip("\n")


class HtmlText:
    """A page's squeezed text, the span that each element takes in it, and where each id is.

    The text is cut into pieces wherever Markdown may add a mark of its own: at the edges of
    blocks, cells, images, subscripts and the like, and of the elements in `apart`.
    """

    def __init__(self, root: HtmlElement, apart: Collection[HtmlElement]) -> None:
        self.spans: dict[HtmlElement, range] = {}
        self.targets: dict[str, int] = {}
        parts, cuts, size = [], {0}, 0
        for event, element in etree.iterwalk(root, events=("start", "end")):
            start = size if event == "start" else self.spans[element].start
            self.spans[element] = range(start, size)
            for name in filter(None, map(element.get, ("id", "name"))):
                self.targets.setdefault(name, start)
            if not _PHRASING.fullmatch(element.tag) or element in apart:
                cuts.add(size)
            parts.append(squeezed((element.text if event == "start" else element.tail) or ""))
            size += len(parts[-1])
        self.text = "".join(parts)
        self._cuts = sorted(cuts)

    def span(self, elements: list[HtmlElement]) -> range:
        return range(self.spans[elements[0]].start, self.spans[elements[-1]].stop)

    def of(self, span: range) -> str:
        return self.text[span.start : span.stop]

    def pieces(self, span: range) -> list[range]:
        cuts = self._cuts[bisect_right(self._cuts, span.start) : bisect_left(self._cuts, span.stop)]
        return list(map(range, [span.start, *cuts], [*cuts, span.stop])) if span else []


class MarkdownText:
    """What a reader sees of some Markdown, squeezed, and its code."""

    def __init__(self, markdown: str) -> None:
        self.fenced: Counter[str] = Counter()
        self.code_in_cells: Counter[str] = Counter()
        self._source = markdown
        source = markdown.split("\n")
        self._lines = [""] * len(source)
        in_cell = False
        for token in _MARKDOWN.parse(markdown):
            if token.map:
                self._read(token, token.map[0], in_cell)
            in_cell = token.type in ("td_open", "th_open")
        self.text = "".join(self._lines)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._source_starts = [0, *accumulate(len(line) + 1 for line in source)]

    def _read(self, token: Token, line: int, in_cell: bool) -> None:
        if token.type == "fence":
            self.fenced[trimmed(token.content)] += 1
            line += 1
        if token.type in ("fence", "code_block", "html_block"):
            for number, text in enumerate(token.content.removesuffix("\n").split("\n"), line):
                self._lines[min(number, len(self._lines) - 1)] += squeezed(text)
        for child in token.children or ():
            if child.type in ("softbreak", "hardbreak"):
                line += 1
            elif child.type in ("text", "code_inline"):
                self._lines[line] += squeezed(child.content)
            if in_cell and child.type == "code_inline":
                self.code_in_cells[trimmed(child.content)] += 1

    def line_start(self, position: int) -> int:
        return self._starts[bisect_right(self._starts, position) - 1]

    def span(self, start: int, end: int) -> range:
        """The text of the lines that the Markdown has between two offsets."""
        first = bisect_right(self._source_starts, start) - 1
        last = bisect_right(self._source_starts, end) - 1
        # A cut just after a list's marker takes none of the item's text.
        if not _MARKERS.fullmatch(self._source, self._source_starts[last], end):
            last += 1
        return range(self._starts[first], self._starts[last])
