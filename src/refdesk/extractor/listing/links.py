"""What a page's links say of the pages that they lead to."""

import re
from itertools import islice
from urllib.parse import unquote

import turbohtml
from turbohtml import Element

from refdesk.extractor.listing.collector import Collector

_MOST_LINKS = 200_000
_LONGEST_NAME_CHARS = 150
_LONGEST_CONTEXT_CHARS = 400
_BOXES = frozenset({"li", "dt", "dd", "tr", "p", "div", "nav", "body"})
_NO_TITLE = re.compile(r"\W*(?:next|prev|previous|up|home|top|here|back|more|\d*)\W*", re.I)


def read_links(page: turbohtml.Document, pages: Collector, is_docsify: bool) -> None:
    pages.base = page.base_url(pages.url)
    for frame in page.select("frame[src], iframe[src]"):
        pages.add(frame.attr("src") or "")
    links = page.select("a[href]")
    pages.is_cut |= len(links) > _MOST_LINKS
    contexts: dict[Element, tuple[str, str]] = {}
    described: set[tuple[Element, str]] = set()
    for link in links[:_MOST_LINKS]:
        reference = link.attr("href") or ""
        if is_docsify and reference.startswith("#/"):
            reference = _markdown_file(reference)
        path, _, fragment = reference.partition("#")
        is_route = fragment.startswith(("/", "!"))
        if not (path or is_route) or "nofollow" in (link.attr("rel") or ""):
            continue
        label = " ".join(link.text.split())[:_LONGEST_NAME_CHARS]
        label = "" if _NO_TITLE.fullmatch(label) else label
        names = f"{label} {unquote(fragment[:_LONGEST_NAME_CHARS]).partition('(')[0]}"
        term = text = ""
        if label and (box := _box_of(link)) is not None and (box, path) not in described:
            described.add((box, path))
            term, text = contexts[box] = contexts.get(box) or _context(box)
        pages.add(reference, "" if fragment and not is_route else label, f"{names} {term}", text)


def _markdown_file(route: str) -> str:
    path, _, heading = route[1:].partition("?id=")
    name = f"{path}README" if path.endswith("/") else path.removesuffix(".md")
    return f".{name}.md" + f"#{heading}" * bool(heading)


def _box_of(link: Element) -> Element | None:
    around = (x for x in islice(link.ancestors, 5) if isinstance(x, Element))
    return next((x for x in around if x.tag in _BOXES), None)


def _context(box: Element) -> tuple[str, str]:
    """The term of an index that the link follows, and the words that describe its page."""
    if box.tag != "dt":
        is_menu = len(box.select("a")) > 3
        return "", "" if is_menu else _short_text(box)
    after = next((x for x in box.next_siblings if isinstance(x, Element)), None)
    is_summary = after is not None and after.tag == "dd" and after.select_one("dl") is None
    first = next(iter(box.stripped_strings), "")[:_LONGEST_NAME_CHARS]
    return first, _short_text(after) if after is not None and is_summary else ""


def _short_text(box: Element) -> str:
    text = " ".join(islice(box.stripped_strings, _LONGEST_CONTEXT_CHARS))
    return text if len(text) <= _LONGEST_CONTEXT_CHARS else ""
