"""In Markdown an entry is what follows its heading, while in HTML it is what shares its box."""

import re
from collections import Counter
from itertools import islice

from turbohtml import Element, Text

from refdesk.extractor.convert.tags import BLOCKS, HEADINGS

_SUBHEADINGS = HEADINGS - {"h1"}
_LONGEST_LABEL_CHARS = 80
_MOST_LABEL_NODES = 8
_VERSION = re.compile(r"\d\.\d")


def lead_with_headings(body: Element) -> None:
    """Make a box that is named by a heading begin with it, and hold no higher one."""
    headings = list(body.iter_elements(HEADINGS))
    entries: list[tuple[int, Element]] = []
    for number, heading in enumerate(headings):
        box = heading.parent
        if heading.tag == "h1" or not isinstance(box, Element) or box == body:
            continue
        before = list(islice(heading.previous_siblings, _MOST_LABEL_NODES))
        labels = [node for node in before if isinstance(node, Element | Text) and _opening(node)]
        if len(before) == _MOST_LABEL_NODES or not all(map(_is_label, labels)):
            continue
        following = headings[number + 1] if number + 1 < len(headings) else None
        if labels and box.attr("id") and not (following and following.parent == box):
            # It is shown beside the heading, and would otherwise end the entry before.
            heading.insert_after(*reversed(labels))
        if following and following.tag < heading.tag and heading.attr("id"):
            entries.append((number, box))
    _rank_within_entries(headings, entries)


def _is_label(node: Element | Text) -> bool:
    text = _opening(node)
    if isinstance(node, Text) or len(text) > _LONGEST_LABEL_CHARS:
        return False
    return node.tag not in BLOCKS or (node.tag == "div" and bool(_VERSION.search(text)))


def _opening(node: Element | Text) -> str:
    return "".join(islice(node.stripped_strings, _LONGEST_LABEL_CHARS + 1))


def _rank_within_entries(headings: list[Element], entries: list[tuple[int, Element]]) -> None:
    """One box alone may be an article under its kicker, so there must be others like it."""
    kinds = Counter((box.tag, box.attr("class")) for _, box in entries)
    done = 0
    for number, box in entries:
        if number >= done and kinds[box.tag, box.attr("class")] > 1:
            inner = list(box.iter_elements(_SUBHEADINGS))[1:]
            rank_below(int(headings[number].tag[1]), inner)
            done = number + len(inner) + 1


def rank_below(level: int, headings: list[Element]) -> None:
    shift = max((level + 1 - int(heading.tag[1]) for heading in headings), default=0)
    for heading in headings if shift > 0 else ():
        heading.tag = f"h{min(int(heading.tag[1]) + shift, 6)}"
