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
from refdesk.common.urls import named, normalize_url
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
# An API that failed may soon do better.
_DOUBTFUL_SECONDS = 300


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
        opened = await _open_url(normalize_url(found.url), crawler, memory, report)
    warnings = (*found.warnings, *opened.warnings)
    site = opened.site
    await memory.put(site.own_copy(), site.folder, site.seconds_left(memory.ttl_seconds))
    seconds = _DOUBTFUL_SECONDS if found.warnings else memory.ttl_seconds
    await memory.put(_Place(folder=site.folder, warnings=warnings), name, seconds)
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
    first = await _first_page(asked, crawler)
    page = None if isinstance(first, RefdeskError) else first[1].page
    home, listing = (page.final_url, page.listing or Listing()) if page else (asked, Listing())
    scope.check_forward(asked, home)
    own_folder, may_be_page = _own_folder(asked, home, listing)
    is_page = page and may_be_page and not await in_thread(_has_pages, own_folder, listing.entries)
    folder = urljoin(own_folder, "..") if is_page else own_folder
    known = await memory.get(SiteMap, folder)
    site = (
        known.own_copy()
        if known
        else SiteMap(folder=folder, home=home, language=listing.language or "en")
    )
    await in_thread(site.add, (x for x in listing.entries if address_in(folder, x.url)))
    if not known:
        await report(f"Looking for the index of {folder}")
        await _read_own_files(site, own_folder, listing, crawler)
    # A menu that scripts write has no links, so only the site's files show that this is a folder.
    if is_page and await in_thread(_has_pages, own_folder, site.entries.values()):
        await in_thread(site.narrow, own_folder)
    if isinstance(first, RefdeskError):
        if not site.entries:
            raise RefdeskError(first.code, f"{named(asked)}: {first.message}", first.details)
        is_file = page_key(asked) != page_key(folder)
        return Opened(
            site, (f"{named(asked)} was not read, only its folder. {first.message}",) * is_file
        )
    if listing.own and address_in(site.folder, first[0]):
        site.add_read(replace(listing.own, url=first[0]))
    if page_key(site.folder) not in site.listed:
        site.add([Entry(site.folder)])
    return Opened(site, _notes_on_folder(asked, site.folder, listing), first)


def _notes_on_folder(asked: str, folder: str, listing: Listing) -> tuple[str, ...]:
    note = f"{named(asked)} was taken to mean the pages in {named(folder)}"
    root = next((index.root for index in listing.indexes), folder)
    if not address_in(folder, root) and page_key(asked) != page_key(folder):
        return (f"{note} and not the whole manual, which is at {named(root)}",)
    return () if folder == scope.as_folder(asked) else (note,)


async def _first_page(asked: str, crawler: Crawler) -> tuple[str, Fetched] | RefdeskError:
    """An error is returned if it leaves hope, as many folders have no page of their own."""

    def crawl_for(url: str) -> Crawl:
        scope.check_forward(asked, url)
        return Crawl(links_in=urljoin(url, "/"))

    try:
        return await crawler.read(asked, crawl_for)
    except RefdeskError as error:
        if (error.details or {}).get("status") not in (403, 404):
            raise
        return error


def _own_folder(asked: str, home: str, listing: Listing) -> tuple[str, bool]:
    """The folder that `asked` names, and whether that may be only a page in the one above."""
    start = scope.start_after_forward(asked, home)
    folder = scope.as_folder(start)
    for root in (index.root for index in listing.indexes[:1]):
        if address_in(folder, root) and address_in(root, home):
            return root, False
        # Inside one build, a page may have a name such as "dev" or "2.0".
        if address_in(root, folder):
            return folder, not scope.is_file(start)
    return folder, not scope.is_file(start) and not scope.is_top(folder)


def _has_pages(folder: str, entries: Iterable[Entry]) -> bool:
    own = page_key(folder)
    return any(
        address_in(folder, x.url) and page_key(x.url).partition("?")[0] != own for x in entries
    )


async def _read_own_files(
    site: SiteMap, own_folder: str, listing: Listing, crawler: Crawler
) -> None:
    """`listing` is that of the first page, which may be `own_folder` and not the whole folder."""
    folder = site.folder
    expect_files(site, listing)
    if not listing.own:
        # A page above may still link into the folder, and name the generator.
        above = (urljoin(folder, path) for path in ("index.html", "..", "../.."))
        site.expect(*(SiteFile(url, "links") for url in dict.fromkeys(above) if url != folder))
    await list_pending(site, crawler, _FILES_IN_WAVE)
    if not (site.has_text_index or site.has_name_index):
        robots = await crawler.robots(folder)
        # A guess is not worth the wait that a delay puts on it.
        tops = dict.fromkeys(
            [own_folder, folder, urljoin(folder, "/")] if robots.delay_seconds < 1 else []
        )
        site.expect(*(SiteFile(f"{top}llms.txt", "llms") for top in tops))
        site.expect(*(SiteFile(f"{top}sitemap.xml", "sitemap") for top in tops))
        maps = tuple(SiteFile(url, "sitemap") for url in robots.sitemaps[:_MOST_SITEMAPS_NAMED])
        expect_files(site, Listing(parts=maps))
        await list_pending(site, crawler, 2 * _FILES_IN_WAVE)
