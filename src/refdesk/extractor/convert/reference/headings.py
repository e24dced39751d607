"""In Markdown an entry is what follows its heading, while in HTML it is what shares its box."""

import re
from collections import Counter
from itertools import islice, zip_longest

from turbohtml import Element, Text

from refdesk.extractor.convert.tags import BLOCKS, HEADINGS

_DEEPEST_WRAPPING = 4
_MOST_INNER_HEADINGS = 50
_LONGEST_LABEL_CHARS = 80
_MOST_LABEL_NODES = 8
_VERSION = re.compile(r"\d\.\d")


def lead_with_headings(body: Element) -> None:
    """Make a box that is named by a heading begin with it, and hold no higher one."""
    headings = list(body.iter_elements(HEADINGS))
    entries: dict[Element, Element] = {}
    for heading, following in zip_longest(headings, headings[1:]):
        box = heading.parent
        if heading.tag == "h1" or not isinstance(box, Element) or box == body:
            continue
        if following and following.parent == box:
            continue
        if box.attr("id"):
            _move_labels_below(heading)
        if following and following.tag < heading.tag and heading.attr("id"):
            around = set(islice(following.ancestors, _DEEPEST_WRAPPING))
            shared = (x for x in islice(heading.ancestors, 2) if x in around)
            if isinstance(entry := next(shared, None), Element):
                entries.setdefault(entry, heading)
    # One box alone may be an article under its kicker, so there must be others like it.
    kinds = Counter((entry.tag, entry.attr("class")) for entry in entries)
    for entry, heading in entries.items():
        if kinds[entry.tag, entry.attr("class")] > 1:
            _rank_within(entry, heading)


def _move_labels_below(heading: Element) -> None:
    """A label that is shown beside a heading may come first, and so end the entry before."""
    before = list(islice(heading.previous_siblings, _MOST_LABEL_NODES))
    labels = [node for node in before if isinstance(node, Element | Text) and _opening(node)]
    if labels and len(before) < _MOST_LABEL_NODES and all(map(_is_label, labels)):
        heading.insert_after(*reversed(labels))


def _is_label(node: Element | Text) -> bool:
    text = _opening(node)
    if isinstance(node, Text) or len(text) > _LONGEST_LABEL_CHARS:
        return False
    return node.tag not in BLOCKS or (node.tag == "div" and bool(_VERSION.search(text)))


def _opening(node: Element | Text) -> str:
    return "".join(islice(node.stripped_strings, _LONGEST_LABEL_CHARS + 1))


def _rank_within(entry: Element, title: Element) -> None:
    inner = list(islice(entry.iter_elements(HEADINGS), _MOST_INNER_HEADINGS))
    if title in inner and inner[0].parent == title.parent and inner[0].tag == title.tag:
        rank_below(int(title.tag[1]), inner[inner.index(title) + 1 :])


def rank_below(level: int, headings: list[Element]) -> None:
    shift = max((level + 1 - int(heading.tag[1]) for heading in headings), default=0)
    for heading in headings if shift > 0 else ():
        heading.tag = f"h{min(int(heading.tag[1]) + shift, 6)}"
