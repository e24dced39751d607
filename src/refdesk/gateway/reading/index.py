"""A page's blocks and their terms.

Whole terms are looked up in an inverted index. Phrases, and scripts without spaces, are searched
for in one string that has a line of terms for each block.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from refdesk.common.document import Document
from refdesk.gateway.reading.blocks import Kind, split_blocks
from refdesk.gateway.reading.languages import language_of
from refdesk.gateway.reading.pace import Pace
from refdesk.gateway.reading.sections import encloses
from refdesk.gateway.reading.words import LINK_TARGET, Analyser

NONE = -1
_ENTRY_BYTES = 170
# Past either, as in a page of hashes, every term is searched for as phrases are.
_MOST_POSTED_TERMS = 30_000
_MOST_POSTED_BYTES = 10_000_000
# A longer term is a run of a script without spaces, which is never looked up whole.
_LONGEST_POSTED_TERM_BYTES = 400
_MOST_LONGER_TERMS = 40
_LONGEST_TITLE_CHARS = 400


class PageIndex:
    """Holds no text of the page, only positions in it.

    A topic is a run of titles (headings and labels) with the blocks up to the next such run.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.terms = bytearray()
        self.vocabulary = b""
        # None if the page has too many terms.
        self.postings: dict[bytes, array[int]] | None = {}
        # Lines of a word in plain lower case and its spelling, in a sixth of a dict's memory.
        self.spellings = b""
        # By block.
        self.starts = array("i")
        self.ends = array("i")
        self.kinds = bytearray()
        self.topics = array("i")
        self.link_shares = array("f")
        self.term_starts = array("i", [0])
        # By topic: its first block, and the first that is not a title.
        self.topic_starts = array("i")
        self.body_starts = array("i")
        # By heading: the one that it is under.
        self.parents = array("i")
        self.is_under_one_title = False

    @property
    def size_bytes(self) -> int:
        columns = sum(map(sys.getsizeof, vars(self).values()))
        postings = self.postings or {}
        return columns + sum(map(sys.getsizeof, postings.values())) + _ENTRY_BYTES * len(postings)

    def spelling_of(self, plain_word: str) -> str:
        """How the page writes a word whose capitals or accents matter; otherwise empty."""
        key = f"\n{plain_word}\t".encode()
        if (found := self.spellings.find(key)) < 0:
            return ""
        return self.spellings[found + len(key) : self.spellings.index(b"\n", found + 1)].decode()

    def term_bytes(self, first: int, stop: int) -> int:
        return self.term_starts[stop] - self.term_starts[first]

    def topic_stop(self, topic: int) -> int:
        is_last = topic + 1 == len(self.topic_starts)
        return len(self.starts) if is_last else self.topic_starts[topic + 1]

    def blocks_within(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def posted(self, needle: str) -> "array[int] | None":
        """The blocks with the whole term `needle`, once for each use; None if it takes a search."""
        if self.postings is None or not needle.startswith(" "):
            return None
        postings = [self.postings.get(term, array("i")) for term in needle.encode().split()]
        if len(postings) > 1 and all(postings):
            return None
        return min(postings, key=len, default=array("i"))

    def search(self, needle: str) -> Iterator[int]:
        """The blocks whose terms hold `needle`."""
        wanted = needle.encode()
        position = 0
        while (found := self.terms.find(wanted, position)) >= 0:
            following = bisect_right(self.term_starts, found)
            yield following - 1
            position = self.term_starts[following]

    def terms_containing(self, part: str, at_start: bool) -> list[str]:
        wanted = b" " * at_start + part.encode()
        vocabulary = self.vocabulary
        terms: list[str] = []
        end = 0
        while len(terms) < _MOST_LONGER_TERMS and (found := vocabulary.find(wanted, end)) >= 0:
            start, end = vocabulary.rindex(b" ", 0, found + 1), vocabulary.index(b" ", found + 1)
            terms.append(vocabulary[start + 1 : end].decode())
        return terms

    def line(self, block: int) -> bytes:
        return bytes(self.terms[self.term_starts[block] : self.term_starts[block + 1]])


@dataclass(frozen=True)
class Source:
    """A page, with the offsets that may be quoted and the blocks that overlap them."""

    document: Document
    index: PageIndex
    offsets: range
    blocks: range


async def build_index(document: Document) -> PageIndex:
    text, pace = document.text, Pace()
    index = PageIndex(language_of(text, document.metadata.language))
    analyser = Analyser(index.language)
    heading_offsets = array("i", (heading.offset for heading in document.headings))
    labels: set[str] = set()
    next_heading = 0
    for start, end, kind in split_blocks(text):
        content, links = LINK_TARGET.subn("", text[start:end])
        headings_passed = bisect_left(heading_offsets, end, next_heading)
        if headings_passed > next_heading and len(content) <= _LONGEST_TITLE_CHARS:
            kind = Kind.HEADING if kind in (Kind.PROSE, Kind.LABEL) else kind
        elif kind is Kind.LABEL and content != "---":
            # One that recurs, such as "Note" or "Example", does not name a topic.
            kind = Kind.PROSE if content in labels else kind
            labels.add(content)
        _add_to_topic(index, kind, headings_passed > next_heading)
        next_heading = headings_passed
        _add_terms(index, analyser.terms(content))
        index.starts.append(start)
        index.ends.append(end)
        index.kinds.append(kind)
        index.link_shares.append(1 - len(content) / (end - start) if links else 0)
        if pace.is_due():
            await pace.pause()
    if index.postings is not None:
        index.vocabulary = _vocabulary(index.postings)
    index.spellings = "\n".join(["", *map("\t".join, analyser.spellings.items()), ""]).encode()
    await _link_headings(index, document, pace)
    return index


def _add_terms(index: PageIndex, terms: bytes) -> None:
    block, postings = len(index.starts), index.postings
    index.terms += b" %b \n" % terms
    index.term_starts.append(len(index.terms))
    if postings is None:
        return
    for term in terms.split():
        try:
            postings[term].append(block)
        except KeyError:
            if len(term) <= _LONGEST_POSTED_TERM_BYTES:
                postings[term] = array("i", [block])
    if len(postings) >= _MOST_POSTED_TERMS or len(index.terms) > _MOST_POSTED_BYTES:
        index.vocabulary, index.postings = _vocabulary(postings), None


def _vocabulary(postings: dict[bytes, "array[int]"]) -> bytes:
    return b" %b " % b" ".join(postings)


def _add_to_topic(index: PageIndex, kind: Kind, has_heading: bool) -> None:
    block = len(index.starts)
    is_title = kind >= Kind.LABEL
    if not block or ((is_title or has_heading) and index.body_starts[-1] < block):
        index.topic_starts.append(block)
        index.body_starts.append(block)
    index.body_starts[-1] += is_title
    index.topics.append(len(index.topic_starts) - 1)


async def _link_headings(index: PageIndex, document: Document, pace: Pace) -> None:
    headings = document.headings
    for number, heading in enumerate(headings):
        parent = number - 1
        while parent != NONE and not encloses(headings[parent], heading):
            parent = index.parents[parent]
        index.parents.append(parent)
        if pace.is_due():
            await pace.pause()
    index.is_under_one_title = index.parents.count(NONE) == 1 and headings[0].level == 1
