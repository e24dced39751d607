"""Reads the files that a site publishes about itself into its map."""

import asyncio
import re
from contextlib import suppress

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.folders import address_in, folder_of, page_key
from refdesk.common.listing import TEXT_INDEXES, Entry, Listing, SiteFile
from refdesk.common.threads import in_thread
from refdesk.common.urls import named, normalize_url
from refdesk.gateway.research.site.allowance import Spent
from refdesk.gateway.research.site.crawler import Crawler, is_lasting
from refdesk.gateway.research.site.likelihood import is_incidental
from refdesk.gateway.research.site.site_map import SiteMap

_MOST_FILES = 200
_WORD = re.compile(r"[\w.]+")


def expect_files(site: SiteMap, listing: Listing) -> None:
    """Notes the files that `listing` names, unless they are about another part of the site."""
    if len(site.files) >= _MOST_FILES or site.has_text_index:
        return
    site.expect(*(x for x in listing.indexes if _overlap(x.root, site.folder)))
    parts = []
    for part in listing.parts:
        with suppress(ValueError):
            url = normalize_url(part.url)
            if part.kind == "sitemap" or _overlap(folder_of(url), site.folder):
                parts.append(SiteFile(url, part.kind))
    # A large site has a sitemap for each language or product, and often names it so.
    own = {*_WORD.findall(site.folder), "docs"}
    parts.sort(
        key=lambda part: -len(own.intersection(_WORD.findall(part.url.removesuffix(".xml"))))
    )
    site.is_cut |= len(parts) > _MOST_FILES
    for part in parts[:_MOST_FILES]:
        site.expect(part)


async def list_pending(site: SiteMap, crawler: Crawler, most: int) -> None:
    """Lists up to `most` pending files. After a passing failure, the next call tries once more."""
    tried = crawler.files_tried
    while wave := [files for files in site.pending if files not in tried][:most]:
        most -= len(wave)
        tried.update(wave)
        outcomes = await asyncio.gather(*(_first_of(files, site, crawler) for files in wave))
        for files, (found, gap, is_final) in zip(wave, outcomes, strict=True):
            site.pending.remove(files)
            if not (is_final or site.files[files[0].url]):
                site.pending.append(files)
            site.files[files[0].url] = gap
            if found:
                await _learn(site, *found)


async def _first_of(
    files: tuple[SiteFile, ...], site: SiteMap, crawler: Crawler
) -> tuple[tuple[SiteFile, Listing] | None, str, bool]:
    """What was read, why a better file was not, and whether that is the last word."""
    gap, is_final = "", True
    for file in files:
        try:
            return (file, await crawler.list_pages(file, site.folder, site.language)), gap, is_final
        except Spent:
            return None, gap, False
        except RefdeskError as error:
            is_final &= is_lasting(error)
            # Most of these addresses are guesses, and it is no gap that a guess was wrong.
            if error.code is not Code.NOT_FOUND and (error.details or {}).get("status") != 403:
                gap = gap or f"{named(file.url)} was not used. {error.message}"
    return None, gap, is_final


async def _learn(site: SiteMap, file: SiteFile, listing: Listing) -> None:
    linked = list(site.entries.values())
    await in_thread(site.add, listing.entries)
    site.is_cut |= listing.is_cut
    if file.kind == "links":
        site.listed.add(page_key(file.url))
    if file.root and listing.entries and address_in(file.root, site.folder):
        site.has_name_index = True
        if file.kind in TEXT_INDEXES:
            site.has_text_index = True
            site.unindexed = await in_thread(_unindexed, linked, listing, site.home)
    expect_files(site, listing)


def _unindexed(linked: list[Entry], index: Listing, home: str) -> tuple[str, ...]:
    """The pages in folders that the index knows nothing of, such as another generator's."""
    known = {folder_of(url) for url in (home, *(entry.url for entry in index.entries))}
    pages = (x.url for x in linked if x.title and x.url.endswith(("/", ".html")))
    return tuple(x for x in pages if folder_of(x) not in known and not is_incidental(x))


def _overlap(folder: str, other: str) -> bool:
    return bool(address_in(folder, other) or address_in(other, folder))
