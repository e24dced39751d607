"""Work out which part of a page each anchor stands for, where it is not a heading's."""

from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, takewhile
from typing import Final

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.tags import ADMONITION, BLOCKS, HEADINGS, NOTE

ANCHORS: Final = "[id], a[name]"
_NAMED_BY_THE_OUTLINE: Final = "h1, h2, h3, h4, h5, h6, dt"
# An anchor on or in one of these never reaches past it.
_ITEMS: Final = frozenset({"li", "tr", "dd", "figure", "blockquote", "details", ADMONITION, NOTE})
_WHOLES: Final = _ITEMS | {"table", "pre", "ul", "ol", "dl", "article", "aside"}
_NEARBY_NODES: Final = 8
_MOST_STACKED_NODES: Final = 64


@dataclass(slots=True)
class Extent:
    """From `start` up to `stop`, which is None at the end of the page.

    An open extent stands among other text, so the next heading ends it too.
    """

    anchor: Element
    start: Element
    stop: Element | None
    is_whole: bool = False
    is_open: bool = False


def names_of(anchor: Element) -> list[str]:
    names = [anchor.attr("id"), anchor.attr("name") if anchor.tag == "a" else None]
    return [name for name in names if name]


def find_extents(root: Element, anchors: list[Element]) -> list[Extent]:
    """An anchor on a box stands for that box.

    Any other marks the first line of an entry. The entry runs to the next anchor of the same kind,
    or else to the end of the box around it.
    """
    after = cache(lambda element: _after(element, root))
    stack_in = cache(_stacked_headings)
    extents: list[Extent] = []
    unended: dict[tuple[Element, str, str, str | None], list[tuple[Extent, Element]]] = {}
    for anchor in anchors:
        if title := anchor.closest(_NAMED_BY_THE_OUTLINE):
            if title.tag != "dt" and title in stack_in(box := _parent(title, root))[:-1]:
                extents.append(Extent(anchor, title, after(box), is_whole=True))
            continue
        if anchor.tag in _WHOLES or _holds_several_blocks(anchor):
            extents.append(Extent(anchor, anchor, after(anchor), is_whole=True))
            continue
        line = _first_line(anchor, root)
        box = line if line.tag in _ITEMS else _parent(line, root)
        leads = line == box or not _has_text_before(line)
        if box.tag in ("td", "th") and (leads or not _has_text_after(line)):
            box = _parent(box, root)
        start = box if box.tag == "tr" else line
        extent = Extent(anchor, start, after(box), is_open=not leads)
        extents.append(extent)
        run = unended.setdefault((box, line.tag, anchor.tag, anchor.attr("class")), [])
        # Anchors with no text between them are names for one entry.
        if run and run[-1][1] != line and not _stands_just_before(run[-1][1], line):
            for earlier, _ in run:
                earlier.stop = line
            run.clear()
        run.append((extent, line))
    return extents


def _stacked_headings(box: Element) -> list[Element]:
    """Signatures that open a box one after another, and share the description that fills it."""
    if len(box) > _MOST_STACKED_NODES:
        return []
    parts = [part for part in box if isinstance(part, Element) and _has_text(part)]
    stack = list(takewhile(lambda part: part.tag == parts[0].tag and part.tag in HEADINGS, parts))
    rest = parts[len(stack) :]
    return stack if rest and all(part.tag != parts[0].tag for part in rest) else []


def _holds_several_blocks(element: Element) -> bool:
    blocks = 0
    for inner in element.iter_elements():
        blocks += inner.tag in BLOCKS
        if blocks == 2:
            return True
    return False


def _first_line(anchor: Element, root: Element) -> Element:
    """The paragraph that holds `anchor`, with any wrappers that hold nothing else."""
    line = anchor
    while line.tag not in _ITEMS and (parent := _parent(line, root)) != root:
        is_in_paragraph = line.tag not in BLOCKS and (
            parent.tag not in BLOCKS or parent.tag in ("p", "summary", "li")
        )
        if not is_in_paragraph and (_has_text_before(line) or _has_text_after(line)):
            break
        line = parent
    return line


def _parent(element: Element, root: Element) -> Element:
    return element.parent if isinstance(element.parent, Element) else root


def _has_text(node: Node) -> bool:
    if isinstance(node, Element):
        return next(node.stripped_strings, None) is not None
    return isinstance(node, Text) and not node.data.isspace()


def _has_text_before(node: Node) -> bool:
    return any(map(_has_text, islice(node.previous_siblings, _NEARBY_NODES)))


def _has_text_after(node: Node) -> bool:
    return any(map(_has_text, islice(node.next_siblings, _NEARBY_NODES)))


def _stands_just_before(empty: Element, line: Element) -> bool:
    for node in islice(chain([empty], empty.next_siblings), _NEARBY_NODES):
        if node == line:
            return True
        if _has_text(node):
            break
    return False


def _after(element: Element, root: Element) -> Element | None:
    """The first element that follows all of `element`. Bare text is given one."""
    while element != root:
        for node in element.next_siblings:
            if isinstance(node, Element):
                return node
            if _has_text(node):
                return node.wrap(Element("span"))
        element = _parent(element, root)
    return None
