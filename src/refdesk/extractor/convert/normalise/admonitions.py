"""Mark the boxes that set a note or a warning apart, and say which of them warn."""

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import ADMONITION, class_words, has_text

_NAMES = (
    *("admonition", "theme-admonition", "admonitionblock", "markdown-alert", "callout", "notecard"),
    *("starlight-aside", "custom-block", "note", "tip", "warning", "caution", "important"),
)
_FOLDED = ("note", "tip", "info", "warning", "danger", "deprecated")
_BOXES = ", ".join(
    [
        *(f":is(div, aside).{name}" for name in _NAMES),
        *(f"details.{name}:not(.toggle)" for name in _FOLDED),
        "aside.sidebar:has(> p.sidebar-title), blockquote.blockquote-tag",
        "dl.section:is(.warning, .attention, .note)",
    ]
)
_TITLES = "summary, [class*=title], [class*=Heading], .label"
_WARNING_KINDS = ("danger", "caution", "warning", "deprecated", "important", "attention")
_LONGEST_TITLE_CHARS = 100


def mark_admonitions(body: Body) -> None:
    """Mark each box of notes, and give it a label if it warns."""
    for box in body.select(_BOXES):
        title = box.select_one(_TITLES)
        if title and title.tag in ("p", "div") and len(title.text.strip()) < _LONGEST_TITLE_CHARS:
            title.tag = "legend"
        elif title and title.tag != "summary":
            title = None
        _name_kind(box, title)
        if box.tag == "dl":
            box.wrap(Element(ADMONITION))
        else:
            box.tag = ADMONITION


def _name_kind(box: Element, title: Element | None) -> None:
    """A colour and an icon are often all that tells a warning from a tip."""
    words = class_words(box) | {box.attr("data-type"), box.attr("data-callout")}
    kind = next((kind for kind in _WARNING_KINDS if kind in words), None)
    if kind is None or not has_text(box) or box.tag == "dl":
        return
    opening = next(box.stripped_strings)[:_LONGEST_TITLE_CHARS].lower()
    if any(said in opening for said in _WARNING_KINDS):
        return
    if title and has_text(title):
        title.insert(0, Text(f"{kind.title()}: "))
    else:
        box.insert(0, Element("legend", None, [Text(kind.title())]))
