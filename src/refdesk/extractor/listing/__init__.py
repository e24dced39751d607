"""Reads what a site's files tell of its pages. All of it is data, and none is ever run."""

import zlib
from collections.abc import Callable
from dataclasses import replace

from refdesk.common.document import Document
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.listing import MOST_FILE_BYTES, Kind, Listing, SiteFile
from refdesk.extractor.convert.parsing import parse_page
from refdesk.extractor.listing import indexes, lists, sphinx
from refdesk.extractor.listing.collector import Collector
from refdesk.extractor.listing.generators import is_docsify, recognise_generator
from refdesk.extractor.listing.links import read_links
from refdesk.extractor.media import Format, Media
from refdesk.text.languages import language_of

__all__ = ["list_file", "list_page"]


def _read_html(media: Media, pages: Collector) -> None:
    page = parse_page(media)
    read_links(page, pages, is_docsify(page))
    recognise_generator(page, pages)


_READERS: dict[Kind, Callable[[Media, Collector], None]] = {
    "llms": lists.read_llms,
    "sitemap": lists.read_sitemap,
    "links": _read_html,
    "sphinx": lambda media, pages: sphinx.read_search_index(media, pages, in_folders=False),
    "sphinx folders": lambda media, pages: sphinx.read_search_index(media, pages, in_folders=True),
    "inventory": sphinx.read_inventory,
    "mkdocs": indexes.read_mkdocs,
    "mdbook": indexes.read_mdbook,
    "javadoc packages": indexes.read_javadoc_packages,
}


def list_file(media: Media, file: SiteFile, folder: str, language: str) -> Listing:
    pages, kind = Collector(file.url, folder, language), file.kind
    pages.is_cut = len(media.body) >= MOST_FILE_BYTES
    # Many sites answer every unknown address with a page.
    if kind != "links" and media.body[:500].lstrip().lower().startswith((b"<!doctype h", b"<html")):
        raise RefdeskError(Code.NOT_FOUND, "The site sent a page in its place.")
    try:
        if kind == "javadoc":
            indexes.read_javadoc_members(media, pages, dict(file.modules))
        else:
            _READERS[kind](media, pages)
    # The readers trust the shape of their format, and these are how another shape shows.
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        zlib.error,
    ) as error:
        if pages.is_cut:
            message = f"It is larger than the limit of {MOST_FILE_BYTES >> 20} MB."
            raise RefdeskError(Code.TOO_LARGE, message) from error
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, "It is not in the usual format.") from error
    return pages.listing()


def list_page(media: Media, url: str, document: Document, folder: str, language: str) -> Listing:
    """The links of a page, menus included, and the page's own terms."""
    language = language or language_of(document.text, document.metadata.language)
    pages = Collector(url, folder, language)
    if media.format() is Format.HTML:
        _read_html(media, pages)
    else:
        lists.read_markdown_links(document.text, pages)
    # A site that offers Markdown shows its menus and its generator only in its HTML.
    if media.type == "text/markdown":
        pages.parts.append(SiteFile(url, "links"))
    return replace(pages.listing(), own=pages.own_entry(document), language=language)
