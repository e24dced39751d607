"""Scripted agents, each of which looks for an answer in one way that its tool's description gives.

An agent is given the URL and the question's words, and nothing about the answer. After each call
it yields the text that it has just read. It goes on until it is stopped or has read the whole page.
A piece of a page is yielded with the pieces that adjoin it, since an answer may straddle two.
"""

import itertools
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable

from benchmarks.reading.headings import likeliest_headings

# Takes a tool's arguments other than the URL, and gives the text that a model would be shown.
Call = Callable[..., Awaitable[str]]
Agent = Callable[[Call, str], AsyncIterator[str]]

# mcp-searxng has no default size for a piece, so it gets refdesk's.
_SEARXNG_PIECE_CHARS = 30_000
# On the tuning questions, trying more sections adds calls and saves hardly any characters.
_MOST_SECTIONS = 3
_FETCH_REPLY = re.compile(
    r"Contents of \S+:\n(.*?)(?:\n\n<error>Content truncated\.[^<]* of (\d+) [^<]*</error>)?\Z",
    re.DOTALL,
)


async def refdesk_by_query(call: Call, question: str) -> AsyncIterator[str]:
    """Asks, reads on from each entry of `see_also`, and then reads what is left of the page."""
    reply = json.loads(await call(query=question))
    yield reply["text"]
    async for text in _refdesk_pieces(call, [x["offset"] for x in reply.get("see_also", ())]):
        yield text


def refdesk_in_order(call: Call, question: str) -> AsyncIterator[str]:
    return _refdesk_pieces(call, [])


async def _refdesk_pieces(call: Call, leads: list[int]) -> AsyncIterator[str]:
    """Replies give their offsets, so a piece never starts within one that has been read."""
    pieces: dict[range, str] = {}
    total_chars = None

    def first_unread(offset: int) -> int:
        while span := next((span for span in pieces if offset in span), None):
            offset = span.stop
        return offset

    while True:
        offset = next((x for x in leads if first_unread(x) == x), first_unread(0))
        if offset == total_chars:
            return
        reply = json.loads(await call(offset=offset))
        end = reply.get("next_offset", offset + len(reply["text"]))
        assert end > offset, "An empty piece would be asked for again and again"
        # The last piece has neither `next_offset` nor `total_chars`.
        total_chars = reply.get("total_chars", end)
        before = next((text for span, text in pieces.items() if span.stop == offset), "")
        after = next((text for span, text in pieces.items() if span.start == end), "")
        pieces[range(offset, end)] = reply["text"]
        yield before + reply["text"] + after


async def fetch_in_order(call: Call, question: str) -> AsyncIterator[str]:
    """Continues from the `start_index` that each reply of mcp-server-fetch ends with."""
    before, start = "", 0
    while parts := _FETCH_REPLY.search(await call(start_index=start)):
        yield before + parts[1]
        if not parts[2]:
            return
        before, start = parts[1], int(parts[2])


async def searxng_whole(call: Call, question: str) -> AsyncIterator[str]:
    yield await call()


async def searxng_in_order(call: Call, question: str) -> AsyncIterator[str]:
    before = ""
    for start in itertools.count(0, _SEARXNG_PIECE_CHARS):
        piece = await call(startChar=start, maxLength=_SEARXNG_PIECE_CHARS)
        yield before + piece
        # Only a short piece shows that the page has ended. JavaScript counts in UTF-16.
        if len(piece.encode("utf-16-le")) // 2 < _SEARXNG_PIECE_CHARS:
            return
        before = piece


async def searxng_by_headings(call: Call, question: str) -> AsyncIterator[str]:
    """Lists the headings, reads the likeliest sections, and then reads the page in order."""
    listing = await call(readHeadings=True)
    yield listing
    lines_read: set[str] = set()
    unread = (x for x in likeliest_headings(question, listing) if x not in lines_read)
    for heading in itertools.islice(unread, _MOST_SECTIONS):
        # The first heading that contains `section` is taken, so the whole line is the safest.
        section = await call(section=heading)
        yield section
        lines_read.update(section.split("\n"))
    async for text in searxng_in_order(call, question):
        yield text
