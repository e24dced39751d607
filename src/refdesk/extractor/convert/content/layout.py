"""Split a page into blocks of text, and note the boxes that hold them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from turbohtml import Element, Text

from refdesk.extractor.convert.content.cues import BIT, cues_of
from refdesk.extractor.convert.normalise.widgets import TAB_LABEL_CLASS
from refdesk.extractor.convert.tags import BLOCKS, HEADINGS, single_spaced

_NAMED_AFTER_THEIR_TEXT = HEADINGS | {"dt"}
_SECTIONS = frozenset({"section", "div section", "div sect", "div refsect"})
_EMPHASIS = frozenset({"b", "strong"})
_CODE = frozenset({"code", "tt", "kbd", "samp", "var"})
_DENSE_SCRIPT = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]+")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_IN_LINK, _IN_BOLD, _IN_CODE = 1, 2, 4


@dataclass(slots=True)
class Box:
    """A block-level element. It holds the blocks from `start` up to, but not including, `end`."""

    element: Element
    tag: str
    names: str
    cues: int
    parent: int
    depth: int
    # Equal for boxes reached by the same tags and classes from the root.
    path: int
    start: int
    end: int = 0


@dataclass(slots=True)
class TextBlock:
    """A run of text that no block-level element interrupts."""

    box: int = 0
    text: str = ""
    size: int = 0
    nodes: list[Text] = field(default_factory=list)
    chars: int = 0
    link_chars: int = 0
    bold_chars: int = 0
    code_chars: int = 0
    links: int = 0
    cues: int = 0

    def count_marked(self, chars: int, context: int) -> None:
        if context & _IN_LINK:
            self.link_chars += chars
        if context & _IN_BOLD:
            self.bold_chars += chars
        if context & _IN_CODE:
            self.code_chars += chars


class Layout:
    """Boxes and blocks are both in document order."""

    def __init__(self, body: Element) -> None:
        self.boxes = [Box(body, "body", "", 0, parent=0, depth=0, path=0, start=0)]
        self.blocks: list[TextBlock] = []
        # Elements without text, such as images and anchors, with their box and their next block.
        self.fillers: list[tuple[Element, int, int]] = []
        self.tab_labels: list[int] = []
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        self._open = TextBlock()
        self._paths: dict[tuple[int, str], int] = {}
        self._kinds: dict[str, tuple[int, str]] = {}
        # The parser nests elements at most 512 deep, which bounds this recursion.
        self._walk(body, 0, 0, 0)
        if self._open.nodes:
            self._end_block(0)
        self.boxes[0].end = len(self.blocks)

    def tagged(self, tags: Iterable[str]) -> list[int]:
        """The numbers of the boxes that have one of `tags`, in order."""
        return sorted(number for tag in tags for number in self._by_tag[tag])

    def _walk(self, parent: Element, box: int, context: int, inline_cues: int) -> None:
        after_break = False
        for node in parent:
            if type(node) is Text:
                if chars := len(node.data.strip()):
                    after_break = False
                    block = self._open
                    block.nodes.append(node)
                    block.chars += chars
                    block.cues |= inline_cues
                    if context:
                        block.count_marked(chars, context)
                elif self._open.nodes:
                    self._open.nodes.append(node)
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            if next(node.stripped_strings, None) is None:
                if self._open.nodes:
                    self._open.nodes.append(Text(" " if tag == "br" else node.text))
                    if tag in BLOCKS or (tag == "br" and after_break):
                        self._end_block(box)
                after_break = tag == "br"
                self.fillers.append((node, box, len(self.blocks)))
            elif tag in BLOCKS or ("-" in tag and not self._open.nodes and node.find(True)):
                if self._open.nodes:
                    self._end_block(box)
                inner = self._open_box(node, tag, box, inline_cues)
                self._walk(node, inner, context, 0)
                if self._open.nodes:
                    self._end_block(inner)
                self.boxes[inner].end = len(self.blocks)
            else:
                after_break = False
                cues = inline_cues
                if names := node.attr("class") or node.attr("itemprop"):
                    cues |= (self._kinds.get(names) or self._learn(names))[0]
                elif tag == "time":
                    cues |= BIT["date"]
                self._walk(node, box, context | self._context_of(node, tag), cues)

    def _context_of(self, element: Element, tag: str) -> int:
        if tag == "a" and element.attr("href") is not None:
            self._open.links += 1
            return _IN_LINK
        return _IN_BOLD if tag in _EMPHASIS else _IN_CODE if tag in _CODE else 0

    def _open_box(self, element: Element, tag: str, parent: int, inline_cues: int) -> int:
        names = f"{tag} {element.attr('class') or ''}"
        cues, kind = self._kinds.get(names) or self._learn(names)
        if role := element.attr("role") or element.attr("itemprop"):
            cues |= cues_of(role)
        name = element.attr("id") or element.attr("data-testid")
        # The id of a heading or of a manual's section repeats its words, and is no cue.
        if name and tag not in _NAMED_AFTER_THEIR_TEXT and kind not in _SECTIONS:
            cues |= cues_of(name)
        outer = self.boxes[parent]
        path = self._paths.setdefault((outer.path, kind), len(self._paths) + 1)
        cues |= inline_cues
        box = Box(element, tag, names, cues, parent, outer.depth + 1, path, len(self.blocks))
        number = len(self.boxes)
        self.boxes.append(box)
        self._by_tag[tag].append(number)
        if TAB_LABEL_CLASS in names:
            self.tab_labels.append(number)
        return number

    def _learn(self, names: str) -> tuple[int, str]:
        """The cues in `names`, and what boxes of one kind share: the tag and the first class."""
        kind = " ".join(names.split(maxsplit=2)[:2]).translate(_NO_DIGITS)
        known = self._kinds[names] = cues_of(names), kind
        return known

    def _end_block(self, box: int) -> None:
        block = self._open
        block.box = box
        raw = nodes[0].data if len(nodes := block.nodes) == 1 else "".join([n.data for n in nodes])
        block.text = text = single_spaced(raw)
        block.size = len(text) if text.isascii() else _size_in_latin_letters(text)
        self.blocks.append(block)
        self._open = TextBlock()


def _size_in_latin_letters(text: str) -> int:
    """A Chinese, Japanese or Korean character says about as much as three."""
    return len(text) + 2 * sum(map(len, _DENSE_SCRIPT.findall(text)))
