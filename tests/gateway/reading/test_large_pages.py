"""No legal page makes reading take time or memory out of proportion."""

import asyncio
import sys
import threading

import pytest

from refdesk.common.pages import Page
from refdesk.common.threads import in_thread
from refdesk.gateway.pages.cache import MemoryCache
from refdesk.gateway.reading import cut, reader
from refdesk.gateway.reading.model import Model
from refdesk.text.index import Index
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply
from tests.support.processes import eventually
from tests.text.asking import ask, markdown, source_of

TOOL = "web_fetch"
# Work that grows with the square of these takes minutes, or for the digits years.
REPETITIVE = {
    "spaces": " " * 4_000_000 + "a",
    "backticks": "`" * 4_000_000 + "a`",
    "a table's rule": "| a |\n|" + "-" * 500_000 + "a",
    "digits in a heading": "# " + "1" * 60 + "a",
}


def serve_markdown(origin, text):
    return origin.serve("/page.md", Reply(text, content_type="text/markdown"))


def new_reader(**options):
    return reader.Reader(Model("none"), MemoryCache(), 60, **options)


async def read(a_reader, text):
    document = markdown(text)
    page = Page(final_url="", status=200, via="direct", revision=text[:9], document=document)
    return await a_reader.answer("gophers", [(page, range(len(text)))], 4000, len, 0)


@pytest.mark.parametrize("name", REPETITIVE)
async def test_a_page_of_one_repeated_thing_is_read_within_the_deadline(client, origin, name):
    url = serve_markdown(origin, f"Voles hide.\n\n{REPETITIVE[name]}\n\nGophers dig.")
    async with asyncio.timeout(30):
        page = await succeed(client, TOOL, url=f"{url}#nowhere", query="gophers")
    assert page["text"].endswith("Gophers dig.")


async def test_past_the_most_headings_the_text_is_whole_and_the_caller_is_told(client, origin):
    text = "# a\n" * 20_000 + "# Late\n\nGophers dig.\n"
    url = serve_markdown(origin, text)
    page = await succeed(client, TOOL, url=url, query="gophers")
    assert "Gophers dig." in page["text"]
    assert page["passages"][0]["heading"] == "Rest of the page"
    assert page["total_chars"] == len(text)
    assert "first 20,000 headings" in page["warnings"][0]
    rest = await succeed(client, TOOL, url=url, section="Rest of the page")
    assert rest["text"] == "# Late\n\nGophers dig.\n"
    assert "first 20,000 headings" in (await fail(client, TOOL, url=url, section="Late"))["message"]


@pytest.mark.parametrize("line", ["a\n\n", "```\n```\n", "| name{} | gophers dig |\n"])
def test_the_index_of_countless_tiny_blocks_is_small(line):
    text = "".join(map(line.format, range(31_000)))
    assert source_of(markdown(text)).indexed.size_bytes < 5 * len(text)


def test_one_row_is_found_among_countless():
    text = "".join(f"| name{n} | gophers dig |\n" for n in range(31_000))
    assert "| name30999 | gophers dig |" in ask(markdown(text), "name30999", 400)[0]


def lines_run(work):
    """How many lines of Python `work` runs."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(previous)
    return count


def test_a_cut_does_not_pair_countless_fences():
    text = "```\n" * 50_000
    assert lines_run(lambda: cut.piece_end(text, 190_000, 1000)) < 10_000


async def test_an_index_is_kept_until_the_next_even_if_it_is_larger_than_the_store(monkeypatch):
    built = []
    monkeypatch.setattr(reader, "Index", lambda *x: built.append(x[0].text) or Index(*x))
    small_store = new_reader(limit_bytes=100)
    for text in ("Gophers dig.", "Gophers dig.", "Voles hide.", "Gophers dig."):
        await read(small_store, text)
    assert built == ["Gophers dig.", "Voles hide.", "Gophers dig."]


async def test_large_pages_are_indexed_in_turn_and_a_small_one_does_not_wait(monkeypatch):
    building, may_finish = [], threading.Event()

    def held_build(document, size):
        building.append(document.text[0])
        if len(document.text) > 100:
            may_finish.wait(30)
        return Index(markdown("Gophers dig."), size)

    monkeypatch.setattr(reader, "Index", held_build)
    shared = new_reader()
    large = [asyncio.create_task(read(shared, letter * 3_000_000)) for letter in "abc"]
    await eventually(lambda: building)
    await read(shared, "small")
    assert building == ["a", "s"]
    may_finish.set()
    await asyncio.gather(*large)
    assert building == ["a", "s", "b", "c"]


async def test_indexing_stops_when_its_caller_is_cancelled():
    has_begun, is_cancelled, outcomes = threading.Event(), threading.Event(), []

    def build():
        has_begun.set()
        is_cancelled.wait(30)
        try:
            outcomes.append(Index(markdown("Gophers dig."), 450))
        except asyncio.CancelledError:
            outcomes.append("stopped")

    call = asyncio.create_task(in_thread(build))
    await eventually(has_begun.is_set)
    call.cancel()
    await asyncio.wait([call])
    is_cancelled.set()
    assert await eventually(lambda: outcomes) == ["stopped"]
