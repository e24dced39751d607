"""Makes what engines send fit to pass on: plain, valid Unicode, and of a bounded size."""

import html
import re
from collections.abc import Iterable

from refdesk.common.urls import MAX_URL_CHARS
from refdesk.gateway.search.models import Hit

MAX_LABEL_CHARS = 100
MAX_TITLE_CHARS = 300
MAX_SNIPPET_CHARS = 1500
MAX_HITS_PER_PAGE = 500
# Room for the markup and spaces that are removed before a text is cut.
_RAW_CHARS_PER_CHAR = 10

# Only what engines highlight matches with: `vector<int>` and `<div>` are what programmers look for.
_HIGHLIGHT = re.compile(r"<(b|em|mark|strong)>([^<]*)</\1>|<span class=[^<>]*>([^<]*)</span>")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Engines that cut a snippet by UTF-16 units leave half an emoji, which UTF-8 cannot carry.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def plain(text: str, max_chars: int, *, marked_up: bool = False) -> str:
    """One line of at most `max_chars`, which ends in an ellipsis if it was cut."""
    text = text.strip()
    start = text[: max_chars * _RAW_CHARS_PER_CHAR]
    is_whole = len(start) == len(text)
    if marked_up:
        start = _HIGHLIGHT.sub(lambda tag: tag[2] or tag[3] or "", start)
        # Whole entities only: `html.unescape` would also turn `&copy=1` in a URL into a sign.
        start = _ENTITY.sub(lambda entity: html.unescape(entity[0]), start)
    line = " ".join(_SURROGATE.sub("", start).split())
    return line if is_whole and len(line) <= max_chars else line[: max_chars - 1].rstrip() + "…"


def plain_list(texts: Iterable[str], max_items: int, max_chars: int) -> list[str]:
    """The first distinct texts that are not empty."""
    lines: dict[str, None] = {}
    for text in texts:
        if len(lines) == max_items:
            break
        if line := plain(text, max_chars, marked_up=True):
            lines[line] = None
    return list(lines)


def new_hit(
    *, title: str, url: str, snippet: str, engine: str, published: str, marked_up: bool
) -> Hit | None:
    """None if the URL cannot be fetched: a cut or mended URL would name another page."""
    if not url or len(url) > MAX_URL_CHARS or _SURROGATE.search(url):
        return None
    return Hit(
        title=plain(title, MAX_TITLE_CHARS, marked_up=marked_up),
        url=url,
        snippet=plain(snippet, MAX_SNIPPET_CHARS, marked_up=marked_up),
        engine=plain(engine, MAX_LABEL_CHARS),
        published=plain(published, MAX_LABEL_CHARS) or None,
    )
