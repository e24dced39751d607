"""Join a PDF's pages, with a heading for each page and each bookmark."""

import re
from collections import defaultdict
from typing import Any

from refdesk.common.document import Heading

_DEEPEST_BOOKMARK = 5
# A number, which the bookmark may lack, and the marks of our own Markdown.
_BEFORE_TITLE = r"^(?:Chapter |Appendix |[A-Z](?=\.\d))?[\d. ]{0,12}(?:[^\w\n]|_){0,5}"

Bookmarks = dict[int, list[tuple[str, int]]]


def bookmarks_of(pdf: Any) -> Bookmarks:
    bookmarks: Bookmarks = defaultdict(list)
    for bookmark in pdf.get_toc():
        destination, title = bookmark.get_dest(), " ".join(bookmark.get_title().split())
        if title and destination and (index := destination.get_index()) is not None:
            bookmarks[index].append((title, min(bookmark.level + 1, _DEEPEST_BOOKMARK)))
    return bookmarks


def join_pages(pages: list[str], bookmarks: Bookmarks) -> tuple[str, tuple[Heading, ...]]:
    """Pages rank below every bookmark, so that a chapter runs on over its pages."""
    level = 1 + max((rank for marks in bookmarks.values() for _, rank in marks), default=1)
    pieces: list[str] = []
    headings: list[Heading] = []
    offset = 0
    for index, text in enumerate(pages):
        name = f"Page {index + 1}"
        piece = f"{'#' * level} {name}\n\n{text}".rstrip()
        on_page = [Heading(name, level, offset, (f"page={index + 1}",))]
        for title, rank in bookmarks.get(index, ()):
            on_page.append(Heading(title, rank, offset + _line_of(title, piece)))
        headings += sorted(on_page, key=lambda heading: (heading.offset, heading.level))
        pieces.append(piece)
        offset += len(piece) + 2
    return "\n\n".join(pieces), tuple(headings)


def _line_of(title: str, page: str) -> int:
    """Where the line that holds the title starts, or else the page."""
    words = r"[\W_]{0,9}".join(re.findall(r"[^\W_]+", title)[:8])
    start = _BEFORE_TITLE + words
    # A line that holds nothing else is likelier to be the title than a mention of it.
    alone = re.search(rf"{start}[^\w\n]{{0,3}}$", page, re.I | re.M)
    found = alone or re.search(start, page, re.I | re.M)
    return found.start() if found and words else 0
