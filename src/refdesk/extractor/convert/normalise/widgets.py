"""Put the label of each tab above its panel."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import child_elements, has_text, plain_text

TAB_LABEL_CLASS = "tab-label"

_TAB_LISTS = (
    "[role=tablist], .tabbed-labels, .nav-tabs, .tabs, .tab, .tab-list, .tab-buttons, .tab-nav"
)
_SWITCHES = "input[type=radio] + label[for]"
_ROWS_OF_BUTTONS = "div > button:first-child + button"
_PANELS = "[role=tabpanel], .tabbed-block, .tab-pane, .tab-panel, .tabcontent"
_OWN_PANELS = "[class*=tab][class*=content], [class*=panel], :has(pre)"
# Frameworks leave comments and space between panels.
_MOST_NODES_A_PANEL = 20
_LONGEST_LABEL_CHARS = 60


def label_tabs(body: Body) -> None:
    """Move each tab's label to the top of its panel, so that the panels read in sequence."""
    # Many lists may stand before the same large element.
    first_panel, code_panels = cache(_first_panel), cache(_code_panels)
    groups = set()
    for found in body.select(f"{_TAB_LISTS}, {_SWITCHES}, {_ROWS_OF_BUTTONS}"):
        if isinstance(row := found.parent, Element) and found.matches(_ROWS_OF_BUTTONS):
            tabs = [x for x in _tabs_in(row) if has_text(x) and "copy" not in x.text.lower()]
            _label(tabs, _code_after(row, tabs, code_panels))
        elif found.tag != "label":
            tabs = found.select("[role=tab]") or _tabs_in(found)
            panels = _panels_after(found, len(tabs), first_panel) if tabs else []
            if len(panels) < len(tabs) and panels:
                tabs = [tab for tab in tabs if tab.attr("aria-selected") == "true"]
            if _label(tabs, panels or _code_after(found, tabs, code_panels)):
                found.extract()
        elif isinstance(group := found.parent, Element) and group not in groups:
            groups.add(group)
            _label_switched(group, code_panels)


def _tabs_in(tab_list: Element) -> list[Element]:
    """A class such as `tabs` is also given to the whole widget, whose children are no tabs."""
    tabs = [child for child in child_elements(tab_list) if child.tag != "input"]
    if tab_list.matches("[role=tablist], .tabbed-labels, .nav-tabs"):
        return tabs
    are_controls = all(tab.tag in ("button", "li", "a") for tab in tabs)
    are_short = are_controls and all(len(tab.text.strip()) < _LONGEST_LABEL_CHARS for tab in tabs)
    return tabs if are_short else []


def _label_switched(group: Element, code_panels: Callable[[Element], list[Element]]) -> None:
    """Tabs without scripts are the labels of radio buttons. The panels are beside or after them."""
    children = [child for child in child_elements(group) if child.tag != "input"]
    tabs = [child for child in children if child.tag == "label"]
    panels = [child for child in children if child.tag != "label" and has_text(child)]
    if not panels:
        panels = _panels_after(group, len(tabs), _first_panel)
        panels = panels or _code_after(group, tabs, code_panels)
    elif len(panels) == 1 < len(tabs):
        panels = child_elements(panels[0])
    if all(panel.matches(f"{_PANELS}, pre, {_OWN_PANELS}") for panel in panels):
        _label(tabs, panels)


def _label(tabs: list[Element], panels: list[Element]) -> bool:
    if not tabs or len(tabs) != len(panels):
        return False
    for tab, panel in zip(tabs, panels, strict=True):
        if panel.tag == "pre":
            panel = panel.wrap(Element("div"))
        label = Element("strong", None, [Text(_name_of(tab))])
        panel.insert(0, Element("p", {"class": TAB_LABEL_CLASS}, [label]))
        panel.attrs["role"] = "tabpanel"
        tab.extract()
    return True


def _name_of(tab: Element) -> str:
    """A tab that shows only an icon has its name in an attribute."""
    text = plain_text(tab)
    if any(map(str.isalnum, text)):
        return text
    return tab.attr("aria-label") or tab.attr("title") or text


def _code_after(
    tab_list: Element, tabs: list[Element], code_panels: Callable[[Element], list[Element]]
) -> list[Element]:
    """Panels that nothing marks, if there is a block of code for each tab and no more."""
    nodes = islice(tab_list.next_siblings, 3 * len(tabs) + 3)
    following = [node for node in nodes if isinstance(node, Element)]
    if len(tabs) < 2 or not following:
        return []
    if len(inside := code_panels(following[0])) > 1:
        return inside
    return following if len(following) == len(tabs) and all(map(_holds_code, following)) else []


def _code_panels(wrapper: Element) -> list[Element]:
    children = child_elements(wrapper)
    return children if all(map(_holds_code, children)) else []


def _holds_code(element: Element) -> bool:
    return element.tag == "pre" or element.find("pre") is not None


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
