"""Opens a site: where it is, and what it publishes about itself."""

import posixpath
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from pydantic import BaseModel

from refdesk.common.errors import RefdeskError
from refdesk.common.folders import address_in, page_key
from refdesk.common.listing import Entry, Listing, SiteFile
from refdesk.common.pages import Crawl
from refdesk.common.sites import Documentation
from refdesk.common.threads import in_thread
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.research.gathering import Report
from refdesk.gateway.research.site import scope
from refdesk.gateway.research.site.crawler import Crawler
from refdesk.gateway.research.site.files import expect_files, list_pending
from refdesk.gateway.research.site.memory import Memory
from refdesk.gateway.research.site.site_map import SiteMap
from refdesk.text.terms import Tokenizer

_MOST_SITEMAPS_NAMED = 50
_FILES_IN_WAVE = 4


class _Place(BaseModel):
    """What a `site` turned out to mean."""

    folder: str
    warnings: tuple[str, ...] = ()


class Opened(NamedTuple):
    """`first` is the site's first page, with its address, if it had to be fetched."""

    site: SiteMap
    warnings: tuple[str, ...]
    first: tuple[str, Fetched] | None = None


async def open_site(name: str, crawler: Crawler, memory: Memory, report: Report) -> Opened:
    """`name` is the `site` argument."""
    place = await memory.get(_Place, name)
    if place and (known := await memory.get(SiteMap, place.folder)):
        return Opened(known.own_copy(), place.warnings)
    await report(f"Opening {name}")
    found = await crawler.documentation(name) or Documentation(url=name)
    if found.pages:
        opened = Opened(await in_thread(_map_of_files, found), ())
    else:
        opened = await _open_url(found.url, crawler, memory, report)
    warnings = (*found.warnings, *opened.warnings)
    await memory.put(opened.site.own_copy(), opened.site.folder, opened.site.age_seconds)
    await memory.put(_Place(folder=opened.site.folder, warnings=warnings), name)
    return opened._replace(warnings=warnings)


def _map_of_files(found: Documentation) -> SiteMap:
    site = SiteMap(folder=found.url, home=found.pages[0], is_listed_by_api=True)
    tokenizer = Tokenizer()
    shared = len(posixpath.commonpath(map(posixpath.dirname, found.pages)).split("/"))
    # The two slashes after the scheme count as one there.
    paths = [unquote(url.split("/", shared + 1)[-1]) for url in found.pages]
    site.add(
        Entry(url, path, tokenizer.terms(path.rpartition(".")[0]).decode())
        for url, path in zip(found.pages, paths, strict=True)
    )
    return site


async def _open_url(asked: str, crawler: Crawler, memory: Memory, report: Report) -> Opened:
    def crawl_for(url: str) -> Crawl:
        scope.check_forward(asked, url)
        return Crawl(links_in=urljoin(url, "/"))

    first, failure = None, None
    try:
        first = await crawler.read(asked, crawl_for)
    except RefdeskError as error:
        # Many folders have no page of their own.
        if (error.details or {}).get("status") not in (403, 404):
            raise
        failure = error
    home = first[1].page.final_url if first else asked
    scope.check_forward(asked, home)
    start = scope.start_after_forward(asked, home)
    listing = (first and first[1].page.listing) or Listing()
    own_folder = scope.as_folder(start)
    is_root = any(address_in(own_folder, index.root) for index in listing.indexes)
    is_page = (
        first
        and scope.may_be_page(start)
        and not is_root
        and not _has_pages(own_folder, listing.entries)
    )
    folder = (is_page and scope.parent_of(own_folder)) or own_folder
    if known := await memory.get(SiteMap, folder):
        site = known.own_copy()
    else:
        await report(f"Looking for the index of {folder}")
        site = await _new_map(folder, home, listing, crawler)
    if failure and not site.entries:
        raise failure
    if is_page and _has_pages(own_folder, site.entries.values()):
        site.narrow(own_folder)
    if first and listing.own and address_in(site.folder, first[0]):
        site.add_read(replace(listing.own, url=first[0]))
    if first and page_key(site.folder) not in site.listed:
        site.add([Entry(site.folder)])
    is_as_asked = page_key(site.folder) == page_key(scope.as_folder(asked)) and address_in(
        site.folder, asked
    )
    return Opened(site, () if is_as_asked else (f"{asked} was taken to mean {site.folder}",), first)


def _has_pages(folder: str, entries: Iterable[Entry]) -> bool:
    own = page_key(folder)
    return any(
        address_in(folder, x.url) and page_key(x.url).partition("?")[0] != own for x in entries
    )


async def _new_map(folder: str, home: str, listing: Listing, crawler: Crawler) -> SiteMap:
    site = SiteMap(folder=folder, home=home, language=listing.language or "en")
    await in_thread(site.add, (x for x in listing.entries if address_in(folder, x.url)))
    expect_files(site, listing)
    if not listing.own:
        # A page above may still link into the folder, and name the generator.
        above = (urljoin(folder, path) for path in ("index.html", "..", "../.."))
        site.expect(*(SiteFile(url, "links") for url in dict.fromkeys(above) if url != folder))
    await list_pending(site, crawler, _FILES_IN_WAVE)
    if not (site.has_text_index or site.has_name_index):
        robots = await crawler.robots(folder)
        # A guess is not worth the wait that a delay puts on it.
        tops = dict.fromkeys([folder, urljoin(folder, "/")] if robots.delay_seconds < 1 else [])
        site.expect(*(SiteFile(f"{top}llms.txt", "llms") for top in tops))
        site.expect(*(SiteFile(f"{top}sitemap.xml", "sitemap") for top in tops))
        named = tuple(SiteFile(url, "sitemap") for url in robots.sitemaps[:_MOST_SITEMAPS_NAMED])
        expect_files(site, Listing(parts=named))
        await list_pending(site, crawler, 2 * _FILES_IN_WAVE)
    return site
