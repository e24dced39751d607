"""Recognises a page that only shows another document: in frames, or in an API viewer."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from turbohtml import Element

from refdesk.common.urls import named
from refdesk.extractor.obstacles.addresses import other_pages
from refdesk.extractor.obstacles.obstacle import Obstacle
from refdesk.extractor.obstacles.survey import Survey

_MAX_CAPTION_CHARS = 80
_MAX_INTRODUCTION_CHARS = 250
_FRAMES = (
    "iframe[src]:not([width='0'], [width='1'], [height='0'], [height='1'], [aria-hidden=true], "
    "[style*=hidden], [src*=captcha], [src*=doubleclick], [src*=googletagmanager])"
)
_DOCUMENTS = "embed[src][type$=pdf], embed[src$='.pdf'], object[data][type$=pdf]"
_FRAME_SIZE = re.compile(r"\s*(\d{0,5})[\d.]*\s*([%*]?)")
# Javadoc's index.html?a/B.html shows that page in its main frame.
_PAGE_IN_QUERY = re.compile(r"\w[\w./-]*\.html")

# Redoc and RapiDoc, Stoplight Elements, and Scalar.
_SPECIFICATION_ATTRIBUTES = {
    "[spec-url]": "spec-url",
    "elements-api": "apidescriptionurl",
    "#api-reference": "data-url",
}
_VIEWER_CALLS = ("SwaggerU", "createApiReference", "Redoc.init")
_SPECIFICATION_OPTION = re.compile(
    r"""(?:(?<![\w.])url["']?\s*+:|Redoc\.init\()\s*+(["'`])([^"'`${\s]+)\1\s*+[,})]"""
)
# With `configUrl` the address is often left at the demonstration's, and in a specification that
# is written out in the script, a `url` is that of a server or a licence.
_OTHER_SOURCE = re.compile(r"""configUrl|\bpaths\\?["']?\s*+:""")
# The files in which Swagger UI's own distribution, and its wrapper for Express, keep the options.
_OPTIONS_FILE = "script[src*=swagger-initializer], script[src*=swagger-ui-init]"


def find_frames(survey: Survey) -> Obstacle | None:
    if (frameset := survey.page.select_one("frameset")) is not None:
        asked = _PAGE_IN_QUERY.fullmatch(urlsplit(survey.url).query)
        main = asked[0] if asked else _largest_frame(frameset).attr("src")
        sources = [main, *(frame.attr("src") for frame in frameset.select("frame"))]
    elif survey.prose_chars <= _MAX_CAPTION_CHARS and not survey.has_recovered_text:
        frames = survey.select(f"{_FRAMES}, {_DOCUMENTS}")
        sources = [frame.attr("src") or frame.attr("data") for frame in frames]
    else:
        return None
    urls = other_pages(survey, filter(None, sources))
    if not urls:
        return None
    if frameset is None and (len(urls) > 1 or survey.prose or survey.headings):
        advice = f"The page has little text outside its frames. Fetch {named(*urls)} for theirs."
        return Obstacle("framed part", advice)
    others = f" Its other frames are {named(*urls[1:])}." if urls[1:] else ""
    return Obstacle("frame", f"The page shows {named(urls[0])} in a frame.{others}", urls[0])


def _largest_frame(element: Element) -> Element:
    while children := [one for one in element.children if isinstance(one, Element)]:
        sizes = map(_percent, (element.attr("cols") or element.attr("rows") or "*").split(","))
        # Of two equals, the later is the content and the earlier its menu.
        element = max(reversed(list(zip(sizes, children, strict=False))), key=lambda x: x[0])[1]
    return element


def _percent(size: str) -> float:
    """Roughly, in a window of 1,000 pixels."""
    match = _FRAME_SIZE.match(size)
    assert match
    number = int(match[1] or 1)
    return {"%": number, "*": 50 * number, "": number / 10}[match[2]]


def find_specification(survey: Survey) -> Obstacle | None:
    if survey.prose_chars > _MAX_INTRODUCTION_CHARS or survey.has_recovered_text:
        return None
    if urls := other_pages(survey, _specifications(survey)):
        others = f" It also offers {named(*urls[1:])}." if urls[1:] else ""
        note = f"The page is a viewer for the API specification {named(urls[0])}.{others}"
        return Obstacle("specification", note, urls[0])
    files = (one.attr("src") or "" for one in survey.scripts if one.matches(_OPTIONS_FILE))
    if urls := other_pages(survey, files):
        note = f"The page is an API viewer, and {named(urls[0])} names or holds its specification."
        return Obstacle("shell", note)
    return None


def _specifications(survey: Survey) -> Iterator[str]:
    for selector, attribute in _SPECIFICATION_ATTRIBUTES.items():
        scripts = [script for script in survey.scripts if script.matches(selector)]
        yield from (one.attr(attribute) or "" for one in [*survey.select(selector), *scripts])
    for script in survey.scripts:
        options = script.attr("data-configuration") if script.matches("#api-reference") else None
        code = (options or script.text).replace("\\/", "/")
        starts = [0] if options else [code.find(call) for call in _VIEWER_CALLS if call in code]
        if starts and not _OTHER_SOURCE.search(code):
            found = _SPECIFICATION_OPTION.findall(code, min(starts))
            yield from (url for _, url in found or _SPECIFICATION_OPTION.findall(code))
