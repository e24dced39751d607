"""No legal page makes reading take time or memory out of proportion."""

import asyncio
import sys
import tracemalloc

import pytest

from refdesk.gateway.reading import cut, index_store
from refdesk.gateway.reading.answers import answer_from_page
from refdesk.gateway.reading.blocks import Kind, split_blocks
from refdesk.gateway.reading.index import build_index
from refdesk.gateway.reading.index_store import INDEXES, IndexStore
from refdesk.gateway.reading.sections import whole_page
from refdesk.gateway.research.mirrors import fingerprint_of, is_contained
from tests.gateway.reading.pages import markdown_page
from tests.support.gateway import fail, succeed
from tests.support.origin import Reply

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


async def source_for(page, store=INDEXES):
    return await store.source_for(page, whole_page(page.document))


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


@pytest.mark.parametrize("line", ["# a\n", "```\n```\n"])
def test_countless_tiny_blocks_are_joined(monkeypatch, line):
    monkeypatch.setattr("refdesk.gateway.reading.blocks._MOST_BLOCKS", 100)
    text = line * 10_000
    blocks = list(split_blocks(text))
    assert len(blocks) < 1000
    assert "\n".join(text[start:end] for start, end, _ in blocks) == text.rstrip()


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


def test_a_long_code_block_is_split_a_step_at_a_time():
    blocks = split_blocks("```\n" + "a```\n" * 50_000)
    assert lines_run(lambda: next(blocks)) < 10_000


def test_a_cut_does_not_pair_countless_fences():
    text = "```\n" * 50_000
    assert lines_run(lambda: cut.piece_end(text, 190_000, 1000)) < 10_000


async def test_a_query_holds_little_for_words_that_fill_the_page():
    words = " ".join(f"{first}{second}x" for first in "bcdfgh" for second in "aeio")
    page = markdown_page(f"{words}\n\n" * 800)
    await answer_from_page(words, markdown_page(words), whole_page(page.document), 1000)
    await source_for(page)
    tracemalloc.start()
    try:
        text, _ = await answer_from_page(words, page, whole_page(page.document), 1000)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert words in text
    assert peak < 1_000_000


async def test_an_index_larger_than_the_store_is_kept_until_the_next():
    store = IndexStore(limit_bytes=100)
    page, other = markdown_page("Gophers dig."), markdown_page("Voles hide.")
    index = (await source_for(page, store)).index
    assert (await source_for(page, store)).index is index
    await source_for(other, store)
    assert (await source_for(page, store)).index is not index


async def test_the_index_of_a_page_of_distinct_names_is_small():
    text = "".join(f"| name{n} | gophers dig |\n" for n in range(31_000))
    page = markdown_page(text)
    assert (await source_for(page)).index.size_bytes < 4 * len(text)
    answer, _ = await answer_from_page("name30999", page, whole_page(page.document), 40)
    assert answer == "| name30999 | gophers dig |"


async def test_large_pages_are_indexed_in_turn_and_a_small_one_does_not_wait(monkeypatch):
    building, has_begun, may_finish = [], asyncio.Event(), asyncio.Event()

    async def held_build(document):
        building.append(document.text[0])
        has_begun.set()
        if len(document.text) > 100:
            await may_finish.wait()
        return await build_index(markdown_page("Gophers dig.").document)

    monkeypatch.setattr(index_store, "build_index", held_build)
    store = IndexStore()
    large = [asyncio.create_task(source_for(markdown_page(x * 3_000_000), store)) for x in "abc"]
    await has_begun.wait()
    await source_for(markdown_page("small"), store)
    assert building == ["a", "s"]
    large[0].cancel()
    may_finish.set()
    await asyncio.gather(*large[1:])
    assert building == ["a", "s", "b", "c"]


async def test_a_long_page_has_a_bounded_fingerprint_that_still_tells_a_mirror(monkeypatch):
    monkeypatch.setattr("refdesk.gateway.research.mirrors._MOST_HASHES", 500)

    async def fingerprint(numbers):
        rows = (
            f"| {n} | gophers dig tunnels under every lawn throughout spring |\n" for n in numbers
        )
        return await fingerprint_of(await build_index(markdown_page("".join(rows)).document))

    page = await fingerprint(range(1700))
    assert len(page) <= 500
    assert is_contained(page, await fingerprint(range(30, 1730)))
    assert not is_contained(page, await fingerprint(range(500, 2200)))


@pytest.mark.parametrize("tiny", ["or", "|a|", "- a"])
def test_a_tiny_block_never_swallows_the_fence_after_it(tiny):
    prose = "A sentence of the manual that runs on for a while. " * 8
    text = f"{tiny}\n\n```sh\nls\n```\n\n" + f"{prose}\n\n" * 4000 + "```\npwd\n```"
    blocks = list(split_blocks(text))
    assert text[blocks[0].start : blocks[0].end] == tiny
    code = [text[start:end] for start, end, kind in blocks if kind in (Kind.CODE, Kind.MORE_CODE)]
    assert code == ["```sh\nls\n```", "```\npwd\n```"]
