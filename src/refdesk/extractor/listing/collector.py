"""Gathers what a file says of each page into entries, within a listing's bounds."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urljoin

from refdesk.common.document import Document
from refdesk.common.folders import address_in, page_key, page_path
from refdesk.common.listing import MOST_ENTRIES, MOST_TERM_CHARS, Entry, Listing, SiteFile
from refdesk.text.terms import LINK_TARGET, Tokenizer

_LONGEST_TITLE_CHARS = 150
# Further uses of a word add little to a page's score.
_MOST_REPEATS = 3
_MOST_OWN_TERMS = 8000
# Leaving out a word that more pages have loses little.
_TELLING_PAGES = 50
_NOT_A_PAGE = re.compile(
    r"(?<!\.d)\.(?:png|jpe?g|gif|svg|webp|ico|css|woff2?|ttf|mp[34]|webm|zip|t?gz|bz2|xz|jar|whl"
    r"|exe|dmg|deb|rpm|epub|inv|rss|atom)$|/llms[\w-]*\.txt$",
    re.IGNORECASE,
)
_ONLY_A_LINK = re.compile(r"^[\s*+>\d.-]*+\[[^\]\n]*+\]\s*?$", re.MULTILINE)


@dataclass(slots=True)
class Draft:
    """A page's entry in the making."""

    url: str
    title: str = ""
    name_terms: dict[str, None] = field(default_factory=dict)
    text_terms: list[str] = field(default_factory=list)


class Collector:
    """`url` is the file's own address, and `base` what its references are relative to."""

    def __init__(self, url: str, folder: str, language: str) -> None:
        self.url = self.base = url
        self.folder = folder
        self.is_cut = False
        self.indexes: list[SiteFile] = []
        self.parts: list[SiteFile] = []
        self._tokenizer = Tokenizer(language)
        self._drafts: dict[str, Draft] = {}
        self._draft_at = lru_cache(MOST_ENTRIES)(self._find_draft)
        # One object for each term, however many pages have it.
        self._terms: dict[str, str] = {}

    def terms(self, text: str) -> list[str]:
        return self._tokenizer.terms(text).decode().split()

    def add(self, reference: str, title: str = "", names: str = "", text: str = "") -> Draft | None:
        """None if `reference` is not a page in the folder. A page keeps its first title."""
        reference = reference.strip()
        is_route = "#/" in reference or "#!" in reference
        draft = self._draft_at(self.base, reference if is_route else reference.partition("#")[0])
        if draft:
            draft.title = draft.title or " ".join(title[:_LONGEST_TITLE_CHARS].split())
            if names:
                draft.name_terms.update(dict.fromkeys(self.terms(names)))
            if text:
                terms = self.terms(text)
                draft.text_terms += map(self._terms.setdefault, terms, terms)
        return draft

    def own_entry(self, document: Document) -> Entry:
        """A table of contents is not about what it lists, so lines that only link are left out."""
        title = document.metadata.title or "".join(x.text for x in document.headings[:1])
        names = self.terms(" ".join(heading.text for heading in document.headings))
        text = self.terms(_ONLY_A_LINK.sub("", LINK_TARGET.sub("", document.text)))
        title = " ".join(title[:_LONGEST_TITLE_CHARS].split())
        draft = Draft(self.url, title, dict.fromkeys(names), _few_repeats(text)[:_MOST_OWN_TERMS])
        return self._entry(draft)

    def listing(self) -> Listing:
        drafts = list(self._drafts.values())
        for draft in drafts:
            draft.text_terms = _few_repeats(draft.text_terms)
        self._leave_out_common_terms(drafts)
        return Listing(
            entries=tuple(map(self._entry, drafts)),
            indexes=tuple(self.indexes),
            parts=tuple(self.parts),
            is_cut=self.is_cut,
        )

    def _find_draft(self, base: str, reference: str) -> Draft | None:
        try:
            url = address_in(self.folder, urljoin(base, reference))
        except ValueError:
            return None
        if not url or _NOT_A_PAGE.search(url.partition("?")[0]):
            return None
        if (key := page_key(url)) not in self._drafts:
            if len(self._drafts) >= MOST_ENTRIES:
                self.is_cut = True
                return None
            self._drafts[key] = Draft(url)
        return self._drafts[key]

    def _entry(self, draft: Draft) -> Entry:
        steps = page_path(page_key(draft.url)).split("/")
        title_terms = dict.fromkeys(self.terms(f"{draft.title} {steps[-1]}"))
        name_terms = draft.name_terms | dict.fromkeys(self.terms(" ".join(steps[-3:-1])))
        return Entry(
            draft.url, draft.title, *map(" ".join, (title_terms, name_terms, draft.text_terms))
        )

    def _leave_out_common_terms(self, drafts: list[Draft]) -> None:
        """As few as makes the listing fit."""
        uses: Counter[str] = Counter()
        for draft in drafts:
            uses.update(draft.name_terms.keys())
            uses.update(draft.text_terms)
        excess = sum((len(term) + 1) * count for term, count in uses.items()) - MOST_TERM_CHARS
        unwanted = set()
        for term, count in uses.most_common() if excess > 0 else ():
            unwanted.add(term)
            excess -= (len(term) + 1) * count
            if excess <= 0:
                self.is_cut |= count <= _TELLING_PAGES
                break
        for draft in drafts if unwanted else ():
            draft.name_terms = {term: None for term in draft.name_terms if term not in unwanted}
            draft.text_terms = [term for term in draft.text_terms if term not in unwanted]


def _few_repeats(terms: list[str]) -> list[str]:
    counts = Counter(terms)
    if len(counts) == len(terms):
        return terms
    return [term for times in range(_MOST_REPEATS) for term in counts if counts[term] > times]
