"""Find when a page was published."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice

from turbohtml import Element, Text

from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.normalise.body import Body

_PUBLISHED = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date.issued", "dcterms.created", "dc.date", "date", "pubdate", "publish-date"),
    *("publish_date", "published_time", "og:published_time", "parsely-pub-date", "sailthru.date"),
    *("published", "published-date", "published_date", "publishdate", "dcterms.date", "ms.date"),
)
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "last-modified")
_DATED = "time, relative-time, [itemprop=datePublished], [class*=date i], [class*=publish], .byline"
# The starts of month names in English, German, French, Spanish, Portuguese, Italian, Dutch and
# Russian.
_MONTHS = (
    "jan ene gen янв",
    "feb fév fev фев",
    "mar mär maa мар",
    "apr avr abr апр",
    "may mai mag mei мая май",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aoû ago авг",
    "sep set сен",
    "oct okt out ott окт",
    "nov ноя",
    "dec dez déc dic дек",
)
_MONTH_NUMBERS = {start: n for n, starts in enumerate(_MONTHS, 1) for start in starts.split()}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAME = r"(?P<month>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
# 03/05/2024 is left alone: it is March in some countries and May in others.
_FORMATS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<!\d){_YEAR}(?:[-/.]|\s?[年년]\s?)(?P<month>\d\d?)(?:[-/.]|\s?[月월]\s?){_DAY}(?!\d)",
        rf"\b{_NAME} {_DAY},? {_YEAR}",
        rf"\b{_DAY}\.?[ -](?:de |of )?{_NAME},?[ -](?:de )?{_YEAR}",
        rf"\b{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
        rf"\b(?P<day>1[3-9]|[23]\d)[/-](?P<month>\d\d?)[/-]{_YEAR}",
        rf"\b(?P<month>\d\d?)[/-](?P<day>1[3-9]|[23]\d)[/-]{_YEAR}",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:$|T)",
    )
]
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
_LAST_UPDATE = re.compile(r"last.(?:updated|modified)", re.I)
_VERSION = re.compile(r"(?:version|release|\bv) ?\d+\.\d|\d\.\d+ \(", re.I)
_MOST_DATELINE_WORDS = 8


def find_date(declared: Declarations, body: Body) -> str:
    return next(filter(None, map(parse_date, _candidates(declared, body))), "")


def _candidates(declared: Declarations, body: Body) -> Iterator[str]:
    yield from declared.linked_data("datePublished")
    yield from map(declared.meta, _PUBLISHED)
    yield from declared.linked_data("dateCreated")
    yield from re.findall(r"/(\d{4}[/-]\d\d[/-]\d\d)\b", declared.url or declared.canonical)
    for element in islice(body.select(_DATED), 20):
        if _is_last_update(element):
            continue
        yield element.attr("datetime") or element.attr("content") or element.attr("title") or ""
        if len(text := element.text.strip()) < 200:
            yield text
    if headline := body.element.select_one("main h1, article h1") or body.element.find("h1"):
        for node in chain(islice(headline.following, 120), islice(headline.preceding, 20)):
            if isinstance(node, Text) and _may_be_dateline(node):
                yield node.data.strip()
    yield from declared.linked_data("dateModified")
    yield from map(declared.meta, _MODIFIED)


def _may_be_dateline(node: Text) -> bool:
    """A sentence or a version's number beside a date shows that it dates something else."""
    text = node.data.strip()
    if len(text) >= 100 or not _HAS_YEAR.search(text) or _is_last_update(node):
        return False
    return len(text.split()) <= _MOST_DATELINE_WORDS and not _VERSION.search(text)


def _is_last_update(node: Element | Text) -> bool:
    """In a footer, where manuals put it. In a byline it is often the only date that is given."""
    line = node.parent.closest("p, div, li, footer") if node.parent else None
    is_in_footer = line and line.closest("footer, [class*=footer]")
    return bool(line and is_in_footer and _LAST_UPDATE.search(line.text[:100]))


def parse_date(text: str) -> str:
    """The first date in `text` as YYYY-MM-DD, or empty."""
    if not _HAS_YEAR.search(text):
        return ""
    text = " ".join(text[:300].split())
    for pattern in _FORMATS:
        if found := pattern.search(text):
            name = found["month"].lower()
            month = (
                name
                if name.isdecimal()
                else _MONTH_NUMBERS.get(name[:4] if name[:3] == "jui" else name[:3], 0)
            )
            try:
                return date(int(found["year"]), int(month), int(found["day"])).isoformat()
            except ValueError:
                continue
    return ""
