"""Recognises a page that its scripts have yet to fill."""

import re

from turbohtml import Element

from refdesk.extractor.obstacles import phrases
from refdesk.extractor.obstacles.obstacle import Obstacle
from refdesk.extractor.obstacles.survey import Survey

_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #__docusaurus, #svelte, #q-app, #react-root, "
    "#swagger-ui, app-root, [ng-view], [ui-view], router-outlet, router-view, redoc, rapi-doc"
)
_SPINNERS = (
    "[aria-busy=true], [role=progressbar], [class*=spinner i], [class*=skeleton i], "
    ".loader, .loading"
)
_MEDIA = "img[alt]:not([alt='']), video, audio, iframe[src], embed, object, [type=password]"
_CONTAINER_NAME = re.compile(r"\b(?:app|root|mount|view|react|vue|content)\b")
# A tagline is shorter than the first, and a page with something to say is longer than the other.
_MAX_SHELL_CHARS = 80
_MAX_POSSIBLE_SHELL_CHARS = 250

_SHELL = Obstacle("shell")
_POSSIBLE_SHELL = Obstacle(
    "possible shell", "The page has very little text, and its scripts may add the rest."
)


def find_shell(survey: Survey, rendered: bool) -> Obstacle | None:
    """A `rendered` page keeps its scripts and its <noscript>, which then prove nothing."""
    if survey.prose_chars > 2 * _MAX_POSSIBLE_SHELL_CHARS or survey.page.select("frameset"):
        return None
    notices = [line for line in survey.prose if _is_notice(line)]
    chars = survey.prose_chars - sum(map(len, notices))
    is_marked = survey.own.tag != "body"
    # Where nothing marks the main content, links may be a menu.
    if chars + survey.link_chars * is_marked > _MAX_POSSIBLE_SHELL_CHARS:
        return None
    if not survey.has_active_scripts or survey.has_recovered_text:
        return None
    headings = [heading for heading in survey.headings if not _is_notice(heading)]
    waits = bool(notices) or len(headings) < len(survey.headings)
    is_unfilled = waits or any(map(_is_empty, survey.select(_MOUNT_POINTS)))
    if survey.chars_outside > _MAX_POSSIBLE_SHELL_CHARS:
        # That text may be the page, or more of its surroundings.
        return _POSSIBLE_SHELL if waits or (is_unfilled and not rendered) else None
    is_bare = not (chars or survey.link_chars or survey.select(_MEDIA))
    is_blank = not survey.document.text.strip()
    if is_bare and not headings and (is_unfilled or is_blank or is_marked):
        return _SHELL
    if rendered:
        return _POSSIBLE_SHELL if waits or (is_bare and is_unfilled) else None
    if is_unfilled:
        is_sure = chars <= _MAX_SHELL_CHARS and survey.link_chars <= _MAX_POSSIBLE_SHELL_CHARS
        return _SHELL if is_sure else _POSSIBLE_SHELL
    if any(map(phrases.NEEDS_SCRIPTS.search, survey.noscripts)):
        return _SHELL if is_bare else _POSSIBLE_SHELL
    if is_blank or (chars <= _MAX_SHELL_CHARS and _has_room_for_content(survey, is_bare)):
        return _POSSIBLE_SHELL
    return None


def _is_notice(line: str) -> bool:
    return len(line) <= _MAX_POSSIBLE_SHELL_CHARS and bool(
        phrases.LOADING.fullmatch(line) or phrases.ASKS_FOR_SCRIPTS.search(line)
    )


def _has_room_for_content(survey: Survey, is_bare: bool) -> bool:
    if (is_bare or survey.own.tag != "body") and any(map(_is_empty, survey.select(_SPINNERS))):
        return True
    return survey.link_chars <= _MAX_POSSIBLE_SHELL_CHARS and any(
        _is_empty(element)
        and (is_bare or _CONTAINER_NAME.search((element.attr("id") or element.tag).lower()))
        for element in survey.select(":not(a, span, img, input, hr, br)")
        if "-" in element.tag or (element.attr("id") and element.tag in ("div", "section"))
    )


def _is_empty(element: Element) -> bool:
    return next(element.stripped_strings, None) is None
