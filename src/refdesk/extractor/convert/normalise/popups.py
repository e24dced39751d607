"""Recognise the tooltips and menus that open over a link or a piece of code."""

from itertools import chain, islice

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import class_words, has_text

_NAMES = ("tooltip", "popup", "popover", "hovercard", "hover-card", "hover-menu", "dropdown-menu")
_KINDS = ", ".join(
    ["[role=tooltip], [role=menu], .menu, .dropdown", *(f"[class*={name} i]" for name in _NAMES)]
)
POPUPS = f"{_KINDS}, [popover], [class*=hover-], [class*=menu i], .dropdown-content"

# The test of the parent is the quicker, so it comes first.
_IN_LINKS = f":is(a > span, a > div, a > ul):is({_KINDS})"
_TRIGGER_WORDS = frozenset({"trigger", "toggle", "target", "label", "has", "title", "link"})
_OWN_TIP = "[title], [data-tooltip], [data-tip], [data-title], [aria-describedby], [aria-haspopup]"
_MOST_NEIGHBOURS = 4


def remove_link_popups(body: Body) -> None:
    """Remove the tooltips and menus inside links."""
    for element in body.select(_IN_LINKS):
        if is_popup(element):
            element.extract()


def is_popup(element: Element) -> bool:
    """Whether one of `POPUPS` is what opens. The same names are given to the text that opens it."""
    if element.attr("role") in ("tooltip", "menu") or element.attr("popover") is not None:
        return True
    parent = element.parent
    if not isinstance(parent, Element) or element.matches(_OWN_TIP):
        return False
    if not _TRIGGER_WORDS.isdisjoint(class_words(element)):
        return False
    if parent.tag in ("a", "span") and "line" not in class_words(parent):
        before = islice(element.previous_siblings, _MOST_NEIGHBOURS)
        after = islice(element.next_siblings, _MOST_NEIGHBOURS * (parent.tag == "span"))
        return any(map(has_text, chain(before, after))) and not _holds_its_trigger(element)
    return not _holds_its_trigger(element) and (
        element.tag == "ul" or len(element.find_all("a", limit=2)) == 2
    )


def _holds_its_trigger(element: Element) -> bool:
    inner = element.select_one(POPUPS)
    if inner is None:
        return False
    before = inner.previous_sibling
    is_word = isinstance(before, Text) or (before is not None and not before.matches(POPUPS))
    return is_word and before is not None and has_text(before)
