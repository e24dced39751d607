"""Recognises a page that only sends its visitor on to another."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

import turbohtml

from refdesk.common.urls import named, route_of
from refdesk.extractor.obstacles import phrases
from refdesk.extractor.obstacles.addresses import other_pages
from refdesk.extractor.obstacles.obstacle import Obstacle
from refdesk.extractor.obstacles.survey import Survey

# A page that says that it has moved may explain itself at more length.
_MAX_SILENT_CHARS = 200
_MAX_EXPLAINED_CHARS = 600
_MAX_DELAY_SECONDS = 30
_MAX_SCRIPT_CHARS = 2000
_REFRESH_TAG = "meta[http-equiv=refresh i]"
_REFRESH = re.compile(r"(\d{1,6})(?:\.\d*)?[\s;,]++(?:url\s*=\s*)?+['\"]?([^'\"]+)", re.I)
# A bare `location` that is given a plain word is more likely a variable of the script's own.
_LEAVES = (
    r"(?<![\w$.-])(?<!var |let )(?<!const )(?:(?:window|document|top|self)\.){0,2}location"
    r"(?:\.(?:replace|assign)\s*\(|\.href\s*=|\s*=(?!\s*.[\w ]+['\"]))(?!=)\s*+"
)
_ANY_JUMP = re.compile(_LEAVES)
# The address is a literal, to which at most the visitor's own query or fragment is added.
_PLAIN_JUMP = re.compile(
    _LEAVES + r"""(["'`])([^"'`${]+)\1\s*?(?:[);}\n]|$|\+[\s(]*[\w.]*(?:hash|search|anchor))"""
)
_AT_ONCE = re.compile(r"""(?:setTimeout\(|onload\s*=|[dD]["'],)\s*(?:function\s*\(\)|\(\)\s*=>)""")
_CONDITION = re.compile(r"\b(?:if|function|case|catch)\b|=>|\?|&&|\|\||(?<!:)//.*\Z")
_LONG_TIMER = re.compile(r"\}\s*,\s*(?:[4-9]\d{4}|\d{6}|\d+\s*\*\s*60)")

_UNKNOWN_TARGET = Obstacle("possible shell", "The page's scripts forward to another page.")


def find_forward(survey: Survey) -> Obstacle | None:
    says_so = phrases.MOVED.search(f"{survey.title} {survey.lines}")
    if survey.prose_chars > (_MAX_EXPLAINED_CHARS if says_so else _MAX_SILENT_CHARS):
        return None
    scripts = [one.text for one in survey.scripts]
    scripts += [one.attr("onload") or "" for one in survey.page.select("body[onload]")]
    scripts = [one.replace("\\/", "/") for one in scripts if len(one) <= _MAX_SCRIPT_CHARS]
    if targets := other_pages(survey, _targets(survey, scripts)):
        has_place = urlsplit(targets[0]).fragment and not route_of(targets[0])
        note = f"The page forwards to {named(targets[0])}. Fetch that for only the part meant."
        return Obstacle("forward", note if has_place else "", targets[0])
    is_brief = survey.prose_chars <= _MAX_SILENT_CHARS
    return _UNKNOWN_TARGET if says_so and is_brief and any(map(_ANY_JUMP.search, scripts)) else None


def _targets(survey: Survey, scripts: list[str]) -> Iterator[str]:
    """The most certain comes first."""
    yield from _refreshes(survey.page)
    for script in scripts:
        jump = _PLAIN_JUMP.search(script)
        if not jump or _LONG_TIMER.search(script):
            continue
        if not _CONDITION.search(_AT_ONCE.sub("", script[: jump.start()])):
            yield jump[2]
    code = " ".join(scripts)
    for target in _refreshes(turbohtml.parse("".join(survey.noscripts))):
        # Unless the scripts go there too, that page only asks for them to be turned on.
        if not survey.has_active_scripts or (target in code and _ANY_JUMP.search(code)):
            yield target
    links = {link.attr("href") or "" for link in survey.select("a[href]")}
    if len(links) == 1 and phrases.REDIRECTING.search(survey.lines):
        yield from links


def _refreshes(page: turbohtml.Document) -> Iterator[str]:
    tag = page.select_one(_REFRESH_TAG)
    refresh = _REFRESH.match((tag.attr("content") or "").strip()) if tag is not None else None
    if refresh and int(refresh[1]) <= _MAX_DELAY_SECONDS:
        yield refresh[2]
