"""Remove the buttons, fields and permalinks that say nothing, and keep those that do."""

import re

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import identity, plain_text

_CONTROLS = (
    "button, input, textarea, clipboard-copy, .copybutton, .copy-button, .copy-btn, "
    ".mw-editsection, .viewcode-link, a.srclink, a.test-arrow"
)
_COPY = re.compile(r"copy|clipboard", re.I)
# An API's reference folds each operation and each response under a button.
_OPERATION_OR_STATUS = re.compile(
    r"(?:get|put|post|patch|delete|del|head|options) ?/|[1-5](?:\d\d|xx)(?: ?[a-z]{2}|$)", re.I
)
_PERMALINK_TEXT = re.compile(r"[\s#¶§◆🔗⚓∞\u200b\ufe0f\ue000-\uf8ff]*|permalink|anchor|link", re.I)
_PERMALINKS = (
    ":is(h1, h2, h3, h4, h5, h6, dt) a[href*='#'], "
    "a.headerlink, a.anchor, a.permalink, a.pilcrow, a.hash-link, a.header-anchor"
)
_LONGEST_BUTTON_CHARS = 30


def remove_controls(body: Body) -> None:
    """Remove buttons, form fields, and links to edit or to view the source."""
    for control in body.select(_CONTROLS):
        if control.tag == "input":
            _settle_field(control)
        elif _shows_what_it_copies(control):
            control.replace_with(Element("code", identity(control), [Text(plain_text(control))]))
        elif control.select_one("code, pre") is None and not _is_worded_content(control):
            control.extract()


def _shows_what_it_copies(control: Element) -> bool:
    copied = control.attr("data-clipboard-text") or control.attr("data-copy") or ""
    return " " in copied and copied in control.text and control.select_one("code, pre") is None


def _settle_field(field: Element) -> None:
    """A field that cannot be changed offers its text for copying. A checkbox may be an answer."""
    value = (field.attr("value") or "").strip()
    is_command = " " in value and value[0].islower()
    if is_command and field.matches("[readonly]:is([type=text], :not([type]))"):
        field.replace_with(Element("code", identity(field), [Text(value)]))
    elif field.attr("type") != "checkbox" or field.closest("li, td") is None:
        field.extract()


def _is_worded_content(button: Element) -> bool:
    """Buttons also hold the questions of an accordion and the terms of a glossary."""
    text = plain_text(button) if button.tag == "button" else ""
    if not text or _COPY.search(f"{button.attr('class')} {text[:4]}"):
        return False
    before = button.previous_sibling
    return (
        len(text) > _LONGEST_BUTTON_CHARS
        or text.endswith(("?", "？"))
        or (_OPERATION_OR_STATUS.match(text) is not None and button.find(True) is not None)
        or button.matches("td:first-child [aria-label^=expand i], [class*=accordion i]")
        or (isinstance(before, Text) and bool(before.data.strip()))
        or button.closest("h2, h3, h4, h5, h6, dt, th") is not None
        or button.select_one("h2, h3, h4, h5, h6, strong + div > p") is not None
    )


def remove_permalinks(body: Body) -> None:
    """Empty the `¶` links. They stay in the tree, because they name their heading's anchor."""
    for link in body.select(_PERMALINKS):
        if _PERMALINK_TEXT.fullmatch(link.text.strip()):
            link.clear()
        elif link.previous_sibling is None and _is_own_term(link):
            del link.attrs["href"]


def _is_own_term(link: Element) -> bool:
    term = link.parent
    if not isinstance(term, Element) or term.tag != "dt":
        return False
    return link.attr("href") == f"#{term.attr('id')}"
