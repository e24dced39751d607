"""The lists that any site may publish: `llms.txt` and sitemaps."""

import html
import re
import zlib
from urllib.parse import urljoin

from refdesk.common.listing import MOST_FILE_BYTES, SiteFile
from refdesk.extractor.listing.collector import Collector
from refdesk.extractor.media import Media

_MOST_PARTS = 1000
_LONGEST_NOTE_CHARS = 500
_MARKDOWN_LINK = re.compile(
    r"(?<!!)\[([^\[\]\n]{0,300}+)\]\(<?((?:[^\s()<>]|\([^\s()]{0,99}+\)){1,1000}+)[^()\n]{0,300}+\)"
    r"(?=:?([^\[\n]*+))"
)
# An XML parser would expand entities, and give up on a file that was cut short.
_LOCATION = re.compile(r"<(?:(?!image|video)\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[)?\s*+([^<\]\s]++)")
_LINE = re.compile(r"^\s?(https?://\S++)", re.MULTILINE)


def read_markdown_links(text: str, pages: Collector) -> None:
    for link in _MARKDOWN_LINK.finditer(text):
        label, reference, note = link.groups()
        if reference.endswith("/llms.txt") and len(pages.parts) < _MOST_PARTS:
            pages.parts.append(SiteFile(urljoin(pages.url, reference), "llms"))
        elif not reference.startswith("#"):
            pages.add(reference, label, label, note[:_LONGEST_NOTE_CHARS])


def read_llms(media: Media, pages: Collector) -> None:
    read_markdown_links(media.text(), pages)


def read_sitemap(media: Media, pages: Collector) -> None:
    if media.body.startswith(b"\x1f\x8b"):
        media = Media(zlib.decompressobj(wbits=31).decompress(media.body, MOST_FILE_BYTES), "")
        pages.is_cut |= len(media.body) >= MOST_FILE_BYTES
    text = media.text()
    is_index = "sitemapindex" in text[:2000]
    for found in (_LOCATION if text.lstrip()[:1] == "<" else _LINE).finditer(text):
        # Without its semicolon, `&copy=1` in a query is not an entity.
        url = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), found[1])
        if not is_index:
            pages.add(url)
        elif len(pages.parts) < _MOST_PARTS:
            pages.parts.append(SiteFile(urljoin(pages.url, url), "sitemap"))
