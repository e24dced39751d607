"""All that is known of the pages in one folder of a site."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from pydantic import BaseModel, Field

from refdesk.common.folders import address_in, page_key
from refdesk.common.listing import MOST_ENTRIES, MOST_TERM_CHARS, Entry, SiteFile

# Reading may add to an index that has used all of its own room.
_MOST_KEPT_CHARS = MOST_TERM_CHARS * 3 // 2


class SiteMap(BaseModel):
    """Pages are known by their `page_key`."""

    folder: str
    # The page that the site opens with, whose version and language are the ones to prefer.
    home: str
    language: str = "en"
    learned_at: float = Field(default_factory=time.time)
    entries: dict[str, Entry] = {}
    # The pages whose text has been seen, and those whose links have.
    read: set[str] = set()
    listed: set[str] = set()
    # The addresses that have turned out to be no page, or that of another.
    gone: set[str] = set()
    # The pages that the site names, but that are missing or lead out of the folder.
    lost: set[str] = set()
    # Pages that the first one links to, but that the index of the text lacks.
    unindexed: tuple[str, ...] = ()
    # Each item is a file to list, and then those to try if it cannot be read.
    pending: list[tuple[SiteFile, ...]] = []
    # Every file that has ever been pending, with the reason if that has left a gap.
    files: dict[str, str] = {}
    has_text_index: bool = False
    has_name_index: bool = False
    # An API has named all the pages, so neither links nor robots.txt have a part.
    is_listed_by_api: bool = False
    # A first question has had its larger share of requests.
    is_explored: bool = False
    is_cut: bool = False

    def seconds_left(self, ttl_seconds: int) -> float:
        """Learning more does not renew a map, or a busy site's index would never be read again."""
        return self.learned_at + ttl_seconds - time.time()

    def own_copy(self) -> Self:
        """The memory cache hands the same object to every call."""
        changing = ("entries", "read", "listed", "gone", "lost", "pending", "files")
        return self.model_copy(update={name: getattr(self, name).copy() for name in changing})

    def expect(self, *files: SiteFile) -> None:
        if files and files[0].url not in self.files:
            self.files[files[0].url] = ""
            self.pending.insert(0 if files[0].root else len(self.pending), files)

    def add(self, entries: Iterable[Entry]) -> None:
        room = self._room()
        for entry in entries:
            if (key := page_key(entry.url)) in self.gone:
                continue
            if known := self.entries.get(key):
                entry = _merged(known, entry, key in self.read)
            room -= entry.term_chars - (known.term_chars if known else 0)
            if room < 0 or (not known and len(self.entries) >= MOST_ENTRIES):
                self.is_cut = True
            else:
                self.entries[key] = entry

    def add_read(self, own: Entry) -> None:
        """What a page says of itself replaces what others said, except for its names."""
        key = page_key(own.url)
        known = self.entries.get(key, own)
        if own.term_chars > self._room():
            own, self.is_cut = Entry(own.url, own.title), True
        self.entries[key] = replace(
            own,
            title=own.title or known.title,
            title_terms=_union(known.title_terms, own.title_terms),
            name_terms=_union(known.name_terms, own.name_terms),
        )
        self.read.add(key)
        self.listed.add(key)
        self.gone.discard(key)

    def remove(self, url: str) -> None:
        self.gone.add(key := page_key(url))
        self.entries.pop(key, None)

    def narrow(self, folder: str) -> None:
        self.folder = folder
        self.entries = {key: x for key, x in self.entries.items() if address_in(folder, x.url)}
        self.read &= self.entries.keys()

    def _room(self) -> int:
        return _MOST_KEPT_CHARS - sum(entry.term_chars for entry in self.entries.values())


def _merged(known: Entry, new: Entry, is_read: bool) -> Entry:
    text = known.text_terms
    if not is_read:
        text = _union(*sorted([text, new.text_terms], key=len, reverse=True))
    return Entry(
        known.url,
        known.title or new.title,
        known.title_terms if known.title else _union(known.title_terms, new.title_terms),
        _union(known.name_terms, new.name_terms),
        text,
    )


def _union(terms: str, more: str) -> str:
    """Menus repeat on every page, and must not count again each time."""
    if not more or terms == more:
        return terms
    known = set(terms.split())
    return " ".join([terms, *(term for term in more.split() if term not in known)]).strip()
