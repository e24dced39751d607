"""Find who wrote a page."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import plain_text

_META_NAMES = ("author", "article:author", "citation_author", "dc.creator", "parsely-author")
_BYLINES = (
    "[class*=uthor], [class*=yline], [rel=author], [itemprop=author], a[href*='/author'], "
    ".username, .user-details a"
)
_NOT_THE_AUTHOR = "nav, #comments, .comments, .comment, .comment-list, [class*=related]"
_LEAD_IN = re.compile(
    r"^(?:.{0,30}?\b(?:written|posted|published|words|story) by"
    r"|by|von|par|por|author|about the author)"
    r"\b[:\s]*|^(?:作者|著者|автор)[:：\s]+",
    re.I,
)
_TRAILER = re.compile(
    r"\s*(?:[|•·/(]|\s[-–—]\s|\s(?:on|in|at)\s|\b(?:updated|published|posted|last|reviewed)\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d|\s\d).*",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|\w@\w|[{}<>]|^\W*$|^\d+$"
    r"|^(?:authors?|admin|by|share|follow|about.*|view.*|read.*|more.*|see .*|our .*|meet .*)$",
    re.I,
)


def find_author(declared: Declarations, body: Body) -> str:
    for candidate in _candidates(declared, body):
        name = _LEAD_IN.sub("", " ".join(candidate[:400].split())).strip(" ,:;-")
        if 1 < len(name) <= 200 and not _NOT_A_NAME.search(name):
            return name
    return ""


def _candidates(declared: Declarations, body: Body) -> Iterator[str]:
    yield ", ".join(dict.fromkeys(declared.linked_data("author")))
    yield from map(declared.meta, _META_NAMES)
    if declared.meta("twitter:label1").lower() == "written by":
        yield declared.meta("twitter:data1")
    for byline in islice(body.select(_BYLINES), 30):
        if len(byline.text) > 2000 or byline.closest(_NOT_THE_AUTHOR):
            continue
        named = byline.select("[itemprop=name], [class*=name], a")
        text = next(filter(None, map(plain_text, named)), "") or plain_text(byline)
        name = _TRAILER.sub("", _LEAD_IN.sub("", text))
        if len(name.split()) <= 6:
            yield name
    yield from _bylines_after_headline(body.element)


def _bylines_after_headline(body: Element) -> Iterator[str]:
    headline = body.find("h1")
    following = islice(headline.following, 80) if headline else ()
    for node in following:
        if isinstance(node, Element) and len(node) < 8 and node.tag in ("p", "span", "div"):
            start = next(node.stripped_strings, "")
            if _LEAD_IN.match(start) and len(text := plain_text(node)) < 120:
                name = _TRAILER.sub("", _LEAD_IN.sub("", text))
                if len(name.split()) <= 6 and not name[:1].islower():
                    yield name
