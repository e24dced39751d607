"""Decide which parts of a page a reader can get to see."""

import re
from itertools import chain

from turbohtml import Element

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import HEADINGS, classes, has_text

FOR_SCREEN_READERS = ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text"
# The text of these is the name of the icon that a font draws for it.
FONT_ICONS = (
    ".material-icons, .material-icons-outlined, .material-symbols-outlined, "
    ".material-symbols-rounded"
)

_NON_TEXT = (
    "script, style, template, svg, iframe, object, embed, canvas, audio, video, select, "
    "datalist, map, link, meta, title, noembed, noframes, rp, rt, source"
)
_ALWAYS_HIDDEN = (
    f"[hidden]:not([hidden=until-found]), dialog:not([open]), noscript, {FOR_SCREEN_READERS}, "
    f"{FONT_ICONS}"
)
_ENDS = r"\s*(?:[;}!]|\Z)"
_NO_DISPLAY = re.compile(r"display\s*:\s*none")
_SOME_DISPLAY = re.compile(r"display\s*:\s*(?!none)[a-z]")
_INVISIBLE = re.compile(r"visibility\s*:\s*hidden")
_VISIBLE = re.compile(r"visibility\s*:\s*visible")
_NO_SIZE = re.compile(rf"font-size\s*:\s*0(?:px|pt|r?em|%)?{_ENDS}")
_SOME_SIZE = re.compile(r"font-size\s*:\s*0?\.?[1-9]")
_UNDONE_BY = {_NO_DISPLAY: _SOME_DISPLAY, _INVISIBLE: _VISIBLE, _NO_SIZE: _SOME_SIZE}
_HIDING_STYLE = re.compile(
    rf"(?<![\w-])(?:{_NO_DISPLAY.pattern}|{_INVISIBLE.pattern}|(?:left|top)\s*:\s*-\d{{4}})"
)
# With only its height at zero, a box is more often an accordion's.
_NO_EXTENT = re.compile(rf"(?<![\w-])(?:width|height)\s*:\s*0(?:px)?{_ENDS}")
# A child can undo these, and animations start from them.
_FAINT_STYLE = re.compile(rf"(?<![\w-])(?:{_NO_SIZE.pattern}|opacity\s*:\s*0{_ENDS})")
_ANIMATED = re.compile(r"anim|transition|transform|fade|reveal|invisible|will-change|filter|wow")
_OPENS_ON_CLICK = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tabpanel|tabbed|tabitem|accordion|collaps|answer|faq|spoiler|toggle"
    r"|read-?more|full-?(?:text|desc)",
    re.I,
)
_MAY_BE_REVEALED = re.compile(
    r"more|show|load|expand|detail|panel|pane|content|slide|step|solution|hint|fold|body|desc|js|lang"
)
_NAME = re.compile(r"[.#]([\w-]+)")
# Shorter <noscript> text asks for scripts to be turned on; longer text is the page itself.
_NOSCRIPT_NOTICE_CHARS = 400
_LONGEST_UNSURE_CHARS = 600
_MOST_RULES = 50


def remove_non_text(body: Body) -> None:
    """Remove scripts, media, templates and menus of options."""
    body.element.remove(_NON_TEXT)


def remove_hidden(body: Body) -> None:
    """Remove what no click reveals. Closed tabs and accordions are content, and stay."""
    hidden = body.select(_ALWAYS_HIDDEN)
    hidden += [element for element in body.select("[style]") if _is_hidden_by_style(element)]
    hidden += _hidden_by_rules(body)
    if not hidden:
        return
    controls = body.select("[aria-controls]") if any(map(_id_of, hidden)) else []
    controlled = {control.attr("aria-controls") for control in controls}
    page_chars = 0
    gone = []
    for element in hidden:
        name = element.attr("id")
        if _opens_on_click(element) or (name and name in controlled):
            continue
        chars = _visible_chars(element)
        if chars > _NOSCRIPT_NOTICE_CHARS:
            page_chars = page_chars or _visible_chars(body.element)
            # Some sites hide the whole page until their scripts have run.
            if element.tag == "noscript" or chars > page_chars * (
                0.2 if element.find("h1") else 0.7
            ):
                continue
        gone.append(element)
    for element in gone:
        element.extract()


def _is_hidden_by_style(element: Element) -> bool:
    style = (element.attr("style") or "").lower()
    if ("none" in style or "hidden" in style or "-99" in style or "-10" in style) and (
        _HIDING_STYLE.search(style)
    ):
        return True
    if "overflow" in style and len(_NO_EXTENT.findall(style)) > 1:
        return _is_still_text(element) and len(element.text) < _LONGEST_UNSURE_CHARS
    if not ("font-size" in style or "opacity" in style) or not _FAINT_STYLE.search(style):
        return False
    # Site builders fade in whole blocks from `opacity: 0`, and say so in attributes of their own.
    is_bare = set(element.attrs) <= {"style", "aria-hidden"}
    return (is_bare or bool(_NO_SIZE.search(style))) and _is_still_text(element)


def _is_still_text(element: Element) -> bool:
    said = f"{element.attr('class')} {element.attr('style')}".lower()
    others = element.select_one("[class], [style], :not(p, b, i, em, strong, br)")
    return others is None and not _ANIMATED.search(said)


def _hidden_by_rules(body: Body) -> list[Element]:
    """A linked sheet or a script may undo any rule, so only a little plain text goes this way."""
    selectors = {hiding: _possible_selectors(body, hiding) for hiding in _UNDONE_BY}
    found = list(filter(_is_aside, body.select("", chain(*selectors.values()))))
    hidden = []
    for hiding, showing in _UNDONE_BY.items():
        rule = ",".join(selectors[hiding])
        matches = [x for x in found if rule and x.matches(rule)]
        if matches := [x for x in matches if hiding is _NO_DISPLAY or _is_still_text(x)]:
            shown = " ".join(names for names, _ in body.stylesheet.rules(showing))
            names = set(_NAME.findall(shown.lower()))
            hidden += [x for x in matches if names.isdisjoint([*classes(x), _id_of(x)])]
    return hidden


def _possible_selectors(body: Body, hiding: re.Pattern[str]) -> list[str]:
    return [
        selector
        for selector in dict.fromkeys(body.stylesheet.simple_selectors(hiding))
        if body.class_names.issuperset(selector.lower().partition("#")[0].split(".")[1:])
    ][:_MOST_RULES]


def _is_aside(element: Element) -> bool:
    """Whether it is short, and nothing about it says that it is shown at some time."""
    said = f"{element.attr('class')} {_id_of(element)}".lower()
    style = element.attr("style") or ""
    # Classes such as `md:block` and `d-md-block` are for wide screens.
    if ":" in said or "-md-" in said or "-lg-" in said or "-sm-" in said or "display" in style:
        return False
    if element.tag in ("pre", "tr", "td", "th", *HEADINGS) or _MAY_BE_REVEALED.search(said):
        return False
    return (
        has_text(element)
        and len(element.text) < _LONGEST_UNSURE_CHARS
        and element.select_one("pre, table, h1, h2, h3, h4") is None
        and not _follows_control(element)
    )


def _follows_control(element: Element) -> bool:
    before = element.previous_sibling
    if before is not None and not isinstance(before, Element) and not has_text(before):
        before = before.previous_sibling
    return isinstance(before, Element) and (
        before.matches("button, label, [onclick], [role=button], a[href^='#'], a[href^=javascript]")
        or _opens_on_click(before)
    )


def _id_of(element: Element) -> str:
    return (element.attr("id") or "").lower()


def _opens_on_click(element: Element) -> bool:
    return bool(_OPENS_ON_CLICK.search(f"{element.attr('role')} {element.attr('class')}"))


def _visible_chars(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
