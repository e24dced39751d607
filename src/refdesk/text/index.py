"""A document's chunks, with their terms."""

import re
from itertools import islice
from typing import NamedTuple

from refdesk.common.document import Document
from refdesk.text.bm25 import Field
from refdesk.text.chunks import Chunk, Entry, Span, split_chunks
from refdesk.text.fences import code_blocks
from refdesk.text.languages import language_of
from refdesk.text.terms import LINK_TARGET, Tokenizer

TITLE_WEIGHT = 2
_LONGEST_TITLE_CHARS = 300
_MOST_CODE_BLOCKS = 20_000
_CHUNK_CHARS = 450
_MOST_SMALL_CHUNKS = 5000
_GIST_CHARS = 1000
_CHUNK_BYTES = 700
# In code that no parser has read, what a chunk declares stands in for its title.
_DECLARED = re.compile(r"^(?:\w+ ){0,2}(?:def|function|func|fn|class) (\w+)[(<:]", re.MULTILINE)
_OPENER = re.compile(r"[\s,\]}]*+[^:(\n]{1,200}+:\s*+[{\[]?")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\.")


class Index:
    """It holds none of the document's text, only positions in it.

    A gist is a few chunks of one entry, which the embedding model reads as one.
    """

    def __init__(self, document: Document, chunk_chars: int) -> None:
        text = document.text
        self.chunk_chars = chunk_chars
        self.language = language_of(text, document.metadata.language)
        self.code = [] if document.syntax else list(islice(code_blocks(text), _MOST_CODE_BLOCKS))
        self.chunks: list[Chunk] = []
        self.bodies, self.titles, self.entries = Field(1), Field(TITLE_WEIGHT), Field(1)
        self.entry_of: list[int] = []
        self.gist_of: list[int] = []
        # Each gist's chunks, and the embeddings that have been made so far.
        self.gists: list[list[Chunk]] = []
        self.vectors: dict[int, bytes] = {}
        tokenizer, gist_chars = Tokenizer(self.language), 0
        for chunk in split_chunks(document, self.code, chunk_chars):
            body = visible(text, (max(chunk.start, chunk.entry.body), chunk.end))
            if document.syntax == "json":
                body = _ESCAPE.sub(lambda x: chr(int(x[1], 16)) if x[1] else " ", body)
            terms = tokenizer.terms(body)
            # What only opens or closes an object is in the path of each of its members.
            is_opener = document.syntax in ("json", "yaml") and _OPENER.fullmatch(body)
            if document.syntax and (not terms or is_opener):
                continue
            if is_first := not self.chunks or chunk.entry is not self.chunks[-1].entry:
                title = title_of(document, chunk.entry)
                self.entries.append(tokenizer.terms(title))
            self.entries.extend_last(terms)
            self.bodies.append(terms)
            self.titles.append(tokenizer.terms(" ".join([title, *_DECLARED.findall(body)])))
            gist_chars += len(body)
            if is_first or gist_chars > _GIST_CHARS:
                self.gists.append([])
                gist_chars = len(body)
            self.gists[-1].append(chunk)
            self.chunks.append(chunk)
            self.entry_of.append(len(self.entries) - 1)
            self.gist_of.append(len(self.gists) - 1)

    @property
    def size_bytes(self) -> int:
        fields = (self.bodies, self.titles, self.entries)
        return sum(field.size_bytes for field in fields) + _CHUNK_BYTES * len(self.chunks)


class Source(NamedTuple):
    """A document, with the offsets that may be quoted."""

    document: Document
    indexed: Index
    offsets: range


def chunk_chars_for(document: Document, budget: int) -> int:
    """A budget that holds few chunks is better filled with single paragraphs and rows."""
    smallest = min(len(document.text) // _MOST_SMALL_CHUNKS, _CHUNK_CHARS)
    return _CHUNK_CHARS if budget > 2 * _CHUNK_CHARS else smallest


def visible(text: str, span: Span) -> str:
    """What a reader sees, which leaves out the targets of links."""
    return LINK_TARGET.sub("", text[span[0] : span[1]])


def title_of(document: Document, entry: Entry) -> str:
    path = " ".join(x.text for x in (entry.path[::-1] if document.syntax else entry.path[-1:]))
    return (visible(document.text, (entry.start, entry.body)) or path)[:_LONGEST_TITLE_CHARS]
