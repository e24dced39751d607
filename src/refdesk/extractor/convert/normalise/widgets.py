"""Turn interactive furniture into plain text, or remove it."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import ADMONITION, child_elements, plain_text

TAB_LABEL_CLASS = "tab-label"

_PANELS = "[role=tabpanel], .tabbed-block, .tab-pane"
_FURNITURE = (
    "button, textarea, clipboard-copy, .copybutton, .copy-button, .copy-btn, .mw-editsection, "
    ".viewcode-link, a.srclink"
)
_ADMONITION_CLASSES = frozenset(
    {"admonition", "theme-admonition", "admonitionblock", "markdown-alert", "callout", "notecard"}
    | {"starlight-aside", "custom-block", "note", "tip", "warning", "caution", "important"}
)
_ADMONITION_TITLES = "[class*=title], [class*=Heading], .label"
_COPY = re.compile(r"copy|clipboard", re.I)
_PERMALINK_TEXT = re.compile(r"[\s#¶§🔗⚓∞\u200b\ufe0f\ue000-\uf8ff]*|permalink|anchor|link", re.I)
_PERMALINKS = (
    ":is(h1, h2, h3, h4, h5, h6, dt) a[href*='#'], "
    "a:is(.headerlink, .anchor, .permalink, .pilcrow, .hash-link, .header-anchor)"
)
_LONGEST_BUTTON_CHARS = 30
# Frameworks leave comments and space between panels.
_MOST_NODES_A_PANEL = 20


def label_tabs(body: Body) -> None:
    """Move each tab's label to the top of its panel, so that the panels read in sequence."""
    # Many lists may stand before the same large element.
    first_panel = cache(_first_panel)
    for tab_list in body.select("[role=tablist], .tabbed-labels, .nav-tabs"):
        tabs = tab_list.select("[role=tab]") or child_elements(tab_list)
        panels = _panels_after(tab_list, len(tabs), first_panel)
        if not tabs or len(panels) > len(tabs):
            continue
        if len(panels) < len(tabs):
            tabs = [tab for tab in tabs if tab.attr("aria-selected") == "true"]
        if not panels or len(panels) != len(tabs):
            continue
        for tab, panel in zip(tabs, panels, strict=True):
            label = Element("strong", None, [Text(plain_text(tab))])
            panel.insert(0, Element("p", {"class": TAB_LABEL_CLASS}, [label]))
            panel.attrs["role"] = "tabpanel"
        tab_list.extract()


def _first_panel(element: Element) -> Element | None:
    return element if element.matches(_PANELS) else element.select_one(_PANELS)


def _panels_after(
    tab_list: Element, tab_count: int, first_panel: Callable[[Element], Element | None]
) -> list[Element]:
    """The first run of sibling panels that follows the list or one of its wrappers."""
    node = tab_list
    for _ in range(3):
        following = node.next_siblings
        for _, sibling in zip(range(2 * tab_count + 4), following, strict=False):
            if isinstance(sibling, Element) and (first := first_panel(sibling)):
                return _run_of_panels(first, tab_count + 1)
        if not isinstance(node.parent, Element):
            break
        node = node.parent
    return []


def _run_of_panels(first: Element, most: int) -> list[Element]:
    panels = [first]
    for sibling in islice(first.next_siblings, most * _MOST_NODES_A_PANEL):
        if isinstance(sibling, Element):
            if len(panels) == most or not sibling.matches(_PANELS):
                break
            panels.append(sibling)
    return panels


def mark_admonitions(body: Body) -> None:
    for box in body.element.iter_elements(("div", "aside")):
        if (names := box.attr("class")) and not _ADMONITION_CLASSES.isdisjoint(names.split()):
            box.tag = ADMONITION
            title = box.select_one(_ADMONITION_TITLES)
            if title and title.tag in ("p", "div") and len(title.text.strip()) < 100:
                title.tag = "legend"


def remove_controls(body: Body) -> None:
    """Remove buttons, and links to edit or to view the source."""
    for control in body.select(_FURNITURE):
        if control.tag != "button" or not _is_worded_content(control):
            control.extract()


def _is_worded_content(button: Element) -> bool:
    """Buttons also hold the questions of an accordion and the terms of a glossary."""
    text = plain_text(button)
    if not text or _COPY.search(f"{button.attr('class')} {text[:4]}"):
        return False
    before = button.previous_sibling
    return (
        len(text) > _LONGEST_BUTTON_CHARS
        or text.endswith(("?", "？"))
        or (isinstance(before, Text) and bool(before.data.strip()))
        or button.closest("h2, h3, h4, h5, h6, dt, th") is not None
        or button.select_one("h2, h3, h4, h5, h6") is not None
    )


def remove_permalinks(body: Body) -> None:
    """Empty the `¶` links. They stay in the tree, because they name their heading's anchor."""
    for link in body.select(_PERMALINKS):
        if _PERMALINK_TEXT.fullmatch(link.text.strip()):
            link.clear()
