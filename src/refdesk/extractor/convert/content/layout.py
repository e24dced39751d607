"""Split a page into blocks of text, and note the boxes that hold them."""

import re
from collections.abc import Iterable
from typing import Final

from turbohtml import Element, Text

from refdesk.extractor.convert.content.cues import BIT, cues_of
from refdesk.extractor.convert.normalise.widgets import TAB_LABEL_CLASS
from refdesk.extractor.convert.tags import BLOCKS, HEADINGS, single_spaced

_NAMED_AFTER_THEIR_TEXT: Final = HEADINGS | {"dt"}
_SECTIONS: Final = frozenset({"section", "div section", "div sect", "div refsect"})
_DENSE_SCRIPT: Final = re.compile(r"[\u2e80-\u9fff\uac00-\ud7af]+")
_NO_DIGITS: Final = str.maketrans("", "", "0123456789")
_HAS_MORE_NAMES: Final = "[id], [role], [itemprop], [data-testid]"
_IN_LINK: Final = 1
_IN_BOLD: Final = 2
_IN_CODE: Final = 4
_CONTEXTS: Final = {"b": _IN_BOLD, "strong": _IN_BOLD} | dict.fromkeys(
    ("code", "tt", "kbd", "samp", "var"), _IN_CODE
)


class Box:
    """A block-level element. It holds the blocks from `start` up to, but not including, `end`."""

    __slots__ = ("cues", "depth", "element", "end", "parent", "path", "start", "tag")

    def __init__(
        self, element: Element, tag: str, cues: int, parent: int, depth: int, path: int, start: int
    ) -> None:
        self.element = element
        self.tag = tag
        self.cues = cues
        self.parent = parent
        self.depth = depth
        # Equal for boxes reached by the same tags and classes from the root.
        self.path = path
        self.start = start
        self.end = 0


class TextBlock:
    """A run of text that no block-level element interrupts."""

    __slots__ = (
        *("box", "text", "size", "nodes", "links", "cues"),
        *("chars", "link_chars", "bold_chars", "code_chars"),
    )

    def __init__(self) -> None:
        self.box = 0
        self.text = ""
        self.size = 0
        self.nodes: list[Text] = []
        self.chars = 0
        self.link_chars = 0
        self.bold_chars = 0
        self.code_chars = 0
        self.links = 0
        self.cues = 0

    def count_marked(self, chars: int, context: int) -> None:
        if context & _IN_LINK:
            self.link_chars += chars
        if context & _IN_BOLD:
            self.bold_chars += chars
        if context & _IN_CODE:
            self.code_chars += chars


class _Kind:
    """What boxes with one tag and one first class share."""

    def __init__(self, name: str) -> None:
        self.is_section = name in _SECTIONS
        # The path of such a box, by that of its parent.
        self.paths: dict[int, int] = {}


class _Look:
    """What boxes with one tag and the very same classes share."""

    def __init__(self, tag: str, names: str, kind: _Kind, same_tag: list[int]) -> None:
        self.cues = cues_of(names)
        self.kind = kind
        self.same_tag = same_tag
        self.is_tab_label = TAB_LABEL_CLASS in names
        # The id of a heading or of a manual's section repeats its words, and is no cue.
        self.has_telling_id = tag not in _NAMED_AFTER_THEIR_TEXT and not kind.is_section


class Layout:
    """Boxes and blocks are both in document order."""

    def __init__(self, body: Element) -> None:
        self.boxes = [Box(body, "body", 0, parent=0, depth=0, path=0, start=0)]
        self.blocks: list[TextBlock] = []
        # Elements without text, such as images and anchors, with their box and their next block.
        self.fillers: list[tuple[Element, int, int]] = []
        self.tab_labels: list[int] = []
        self._by_tag: dict[str, list[int]] = {}
        self._open = TextBlock()
        # The text of the open block, which is empty until that has more than space.
        self._pieces: list[str] = []
        self._last_path = 0
        self._kinds: dict[str, _Kind] = {}
        self._looks: dict[str, _Look] = {}
        self._inline_cues: dict[str, int] = {}
        # The parser nests elements at most 512 deep, which bounds this recursion.
        self._walk(body, 0, 0, 0)
        if self._pieces:
            self._end_block(0)
        self.boxes[0].end = len(self.blocks)

    def tagged(self, tags: Iterable[str]) -> list[int]:
        """The numbers of the boxes that have one of `tags`, in order."""
        return sorted([number for tag in tags for number in self._by_tag.get(tag, [])])

    def _walk(self, parent: Element, box: int, context: int, inline_cues: int) -> None:
        after_break, pieces = False, self._pieces
        for node in parent:
            if type(node) is Text:
                data = node.data
                if chars := len(data.strip()):
                    after_break = False
                    block = self._open
                    block.chars += chars
                    block.cues |= inline_cues
                    if context:
                        block.count_marked(chars, context)
                if chars or pieces:
                    self._open.nodes.append(node)
                    pieces.append(data)
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            if next(node.stripped_strings, None) is None:
                if pieces:
                    pieces.append(" " if tag == "br" else node.text)
                    if tag in BLOCKS or (tag == "br" and after_break):
                        self._end_block(box)
                after_break = tag == "br"
                self.fillers.append((node, box, len(self.blocks)))
            elif tag in BLOCKS or (not pieces and "-" in tag and node.find(True) is not None):
                if pieces:
                    self._end_block(box)
                inner = self._open_box(node, tag, box, inline_cues)
                self._walk(node, inner, context, 0)
                if pieces:
                    self._end_block(inner)
                self.boxes[inner].end = len(self.blocks)
            else:
                after_break = False
                cues = inline_cues | self._cues_of_inline(node, tag)
                self._walk(node, box, context | self._context_of(node, tag), cues)

    def _cues_of_inline(self, element: Element, tag: str) -> int:
        names = element.attr("class") or element.attr("itemprop")
        if not names:
            return BIT["date"] if tag == "time" else 0
        cues = self._inline_cues.get(names)
        if cues is None:
            cues = self._inline_cues[names] = cues_of(names)
        return cues

    def _context_of(self, element: Element, tag: str) -> int:
        if tag == "a" and element.attr("href") is not None:
            self._open.links += 1
            return _IN_LINK
        return _CONTEXTS.get(tag, 0)

    def _open_box(self, element: Element, tag: str, parent: int, inline_cues: int) -> int:
        classes = element.attr("class")
        names = f"{tag} {classes}" if classes else tag
        look = self._looks.get(names) or self._learn(tag, names)
        cues = look.cues | inline_cues
        if element.matches(_HAS_MORE_NAMES):
            cues |= cues_of(element.attr("role") or element.attr("itemprop") or "")
            if look.has_telling_id:
                cues |= cues_of(element.attr("id") or element.attr("data-testid") or "")
        outer, number = self.boxes[parent], len(self.boxes)
        path = look.kind.paths.get(outer.path)
        if path is None:
            self._last_path += 1
            path = look.kind.paths[outer.path] = self._last_path
        self.boxes.append(Box(element, tag, cues, parent, outer.depth + 1, path, len(self.blocks)))
        look.same_tag.append(number)
        if look.is_tab_label:
            self.tab_labels.append(number)
        return number

    def _learn(self, tag: str, names: str) -> _Look:
        name = " ".join(names.split(None, 2)[:2]).translate(_NO_DIGITS)
        kind = self._kinds.get(name)
        if kind is None:
            kind = self._kinds[name] = _Kind(name)
        look = self._looks[names] = _Look(tag, names, kind, self._by_tag.setdefault(tag, []))
        return look

    def _end_block(self, box: int) -> None:
        block = self._open
        block.box = box
        block.text = text = single_spaced("".join(self._pieces))
        block.size = len(text) if text.isascii() else _size_in_latin_letters(text)
        self.blocks.append(block)
        self._open = TextBlock()
        self._pieces.clear()


def _size_in_latin_letters(text: str) -> int:
    """A Chinese, Japanese or Korean character says about as much as three."""
    return len(text) + 2 * len("".join(_DENSE_SCRIPT.findall(text)))
