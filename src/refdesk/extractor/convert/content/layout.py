"""Split a page into blocks of text, and note the boxes that hold them."""

import re
from dataclasses import dataclass, field

from turbohtml import Element, Text

from refdesk.extractor.convert.content.cues import cues_of
from refdesk.extractor.convert.tags import BLOCKS, HEADINGS

_NAMED_AFTER_THEIR_TEXT = HEADINGS | {"dt"}
_SECTIONS = frozenset({"section", "div section", "div sect", "div refsect"})
_EMPHASIS = frozenset({"b", "strong"})
_CODE = frozenset({"code", "tt", "kbd", "samp", "var"})
_DENSE_SCRIPT = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]+")
_DIGITS = re.compile(r"\d+")
_IN_LINK, _IN_PAGE_LINK, _IN_BOLD, _IN_CODE = 1, 2, 4, 8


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
class Block:
    """A run of text that no block-level element interrupts."""

    box: int = 0
    text: str = ""
    size: int = 0
    nodes: list[Text] = field(default_factory=list)
    chars: int = 0
    link_chars: int = 0
    page_link_chars: int = 0
    bold_chars: int = 0
    code_chars: int = 0
    links: int = 0
    cues: int = 0


class Layout:
    """Boxes and blocks are both in document order."""

    def __init__(self, body: Element) -> None:
        self.boxes = [Box(body, "body", "", 0, parent=0, depth=0, path=0, start=0)]
        self.blocks: list[Block] = []
        # Elements without text, such as images and anchors, with their box and their next block.
        self.fillers: list[tuple[Element, int, int]] = []
        self._open = Block()
        self._paths: dict[tuple[int, str], int] = {}
        self._kinds: dict[str, tuple[int, str]] = {}
        # The parser nests elements at most 512 deep, which bounds this recursion.
        self._walk(body, 0, 0, 0)
        if self._open.nodes:
            self._end_block(0)
        self.boxes[0].end = len(self.blocks)

    def _walk(self, parent: Element, box: int, context: int, inline_cues: int) -> None:
        after_break = False
        for node in parent:
            if type(node) is Text:
                if chars := len(node.data.strip()):
                    after_break = False
                    self._add_text(node, chars, context, inline_cues)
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
                names = f"{tag} {node.attr('class') or ''} {node.attr('itemprop') or ''}"
                cues = inline_cues | (self._kinds.get(names) or self._learn(names))[0]
                self._walk(node, box, context | self._context_of(node, tag), cues)

    def _context_of(self, element: Element, tag: str) -> int:
        if tag == "a" and (address := element.attr("href")) is not None:
            self._open.links += 1
            return _IN_LINK | _IN_PAGE_LINK if address.startswith("#") else _IN_LINK
        return _IN_BOLD if tag in _EMPHASIS else _IN_CODE if tag in _CODE else 0

    def _add_text(self, node: Text, chars: int, context: int, cues: int) -> None:
        block = self._open
        block.nodes.append(node)
        block.chars += chars
        block.cues |= cues
        if context:
            block.link_chars += chars if context & _IN_LINK else 0
            block.page_link_chars += chars if context & _IN_PAGE_LINK else 0
            block.bold_chars += chars if context & _IN_BOLD else 0
            block.code_chars += chars if context & _IN_CODE else 0

    def _open_box(self, element: Element, tag: str, parent: int, inline_cues: int) -> int:
        attr = element.attr
        names = f"{tag} {attr('class') or ''} {attr('role') or ''} {attr('itemprop') or ''}"
        cues, kind = self._kinds.get(names) or self._learn(names)
        name = attr("id") or attr("data-testid")
        # The id of a heading or of a manual's section repeats its words, and is no cue.
        if name and tag not in _NAMED_AFTER_THEIR_TEXT and kind not in _SECTIONS:
            cues |= cues_of(name)
            names = f"{names} {name}"
        outer = self.boxes[parent]
        path = self._paths.setdefault((outer.path, kind), len(self._paths) + 1)
        cues |= inline_cues
        box = Box(element, tag, names, cues, parent, outer.depth + 1, path, len(self.blocks))
        self.boxes.append(box)
        return len(self.boxes) - 1

    def _learn(self, names: str) -> tuple[int, str]:
        """The cues in `names`, and what boxes of one kind share: the tag and the first class."""
        kind = _DIGITS.sub("", " ".join(names.split(maxsplit=2)[:2]))
        known = self._kinds[names] = cues_of(names), kind
        return known

    def _end_block(self, box: int) -> None:
        block = self._open
        block.box = box
        block.text = " ".join("".join([node.data for node in block.nodes]).split())
        block.size = text_size(block.text)
        self.blocks.append(block)
        self._open = Block()


def text_size(text: str) -> int:
    """Length in Latin letters: a Chinese, Japanese or Korean character says as much as three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum(map(len, _DENSE_SCRIPT.findall(text)))
