"""Decide which parts of a page a reader can get to see."""

import re

from turbohtml import Element

from refdesk.extractor.convert.normalise.body import Body

_NON_TEXT = (
    "script, style, template, svg, iframe, object, embed, canvas, audio, video, select, "
    "datalist, map, link, meta, title, noembed, noframes, rp, rt, source, input:not(li input)"
)
_MAYBE_HIDDEN = (
    '[hidden], [style*="none" i], [style*="hidden" i], dialog:not([open]), noscript, '
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, "
    ".material-icons, .material-symbols-outlined"
)
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_HIDING_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader|material-", re.I)
_OPENS_ON_CLICK = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tabpanel|tabbed|tabitem|accordion|collaps|answer|faq|spoiler|toggle"
    r"|read-?more|full-?(?:text|desc)",
    re.I,
)
# Shorter <noscript> text asks for scripts to be turned on; longer text is the page itself.
_NOSCRIPT_NOTICE_CHARS = 400


def remove_non_text(body: Body) -> None:
    """Remove scripts, media, templates and form fields."""
    body.element.remove(_NON_TEXT)


def remove_hidden(body: Body) -> None:
    """Remove what no click reveals. Closed tabs and accordions are content, and stay."""
    hidden = [element for element in body.select(_MAYBE_HIDDEN) if _is_hidden(element)]
    if not hidden:
        return
    controlled = {control.attr("aria-controls") for control in body.select("[aria-controls]")}
    page_chars = 0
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
        element.extract()


def _is_hidden(element: Element) -> bool:
    return bool(
        element.tag in ("dialog", "noscript")
        or element.attr("hidden") not in (None, "until-found")
        or _HIDING_STYLE.search(element.attr("style") or "")
        or _HIDING_CLASS.search(element.attr("class") or "")
    )


def _opens_on_click(element: Element) -> bool:
    return bool(_OPENS_ON_CLICK.search(f"{element.attr('role')} {element.attr('class')}"))


def _visible_chars(element: Element) -> int:
    return sum(map(len, element.stripped_strings))
