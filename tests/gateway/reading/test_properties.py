"""What holds for any page, query and budget."""

import asyncio

from hypothesis import given
from hypothesis import strategies as st

from refdesk.gateway.reading.answers import answer_from_page, answer_from_pages
from refdesk.gateway.reading.blocks import split_blocks
from refdesk.gateway.reading.cut import piece_end
from refdesk.gateway.reading.index_store import INDEXES
from refdesk.gateway.reading.sections import section_named, whole_page
from tests.gateway.reading.pages import FILLER, markdown_page

WORDS = ["gopher", "readFile", "--no-deps", "超时时间", "café", "$?"]
MARKUP = ["\n", "\n\n", "\r\n", " ", ":", "# ", "\n## ", "\n```", "\n```\n", "~~~", "\n| ", "\n- "]
BULK = [
    "\n| a | b |\n| --- | --- |\n",
    "\n\n**Term**\n\n",
    "\n> ",
    "[a](b)",
    FILLER * 8,
    "x" * 1000,
]
texts = st.lists(
    st.sampled_from([f" {word} " for word in WORDS] + MARKUP + BULK) | st.text(max_size=4),
    max_size=40,
).map("".join)
queries = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), min_size=1, max_size=3).map(
    " ".join
)
budgets = st.integers(1, 60) | st.integers(1, 3000)


@given(texts, budgets)
def test_pieces_keep_to_the_budget_and_join_to_the_whole(text, budget):
    pieces, offset = [], 0
    while offset < len(text):
        end = piece_end(text, offset, budget)
        assert 0 < end - offset <= budget
        pieces.append(text[offset:end])
        offset = end
    assert "".join(pieces) == text


@given(texts)
def test_blocks_are_in_order_and_leave_out_no_text(text):
    position = 0
    for start, end, _ in split_blocks(text):
        assert position <= start < end
        assert not text[position:start].replace(">", "").strip()
        position = end
    assert not text[position:].replace(">", "").strip()


@given(texts, texts, queries, budgets, st.booleans())
def test_passages_keep_to_the_budget_and_stand_at_their_offsets(
    before, after, query, budget, in_section
):
    page = markdown_page(f"{before}\n\n# Chosen\n\n{after}")
    document = page.document

    async def ask():
        section = section_named(document, "Chosen") if in_section else whole_page(document)
        return section, *await answer_from_page(query, page, section, budget)

    section, reply, passages = asyncio.run(ask())
    assert len(reply) <= budget
    position = section.start
    for passage in passages:
        assert passage.text
        assert passage.text in reply
        assert passage.start >= position
        assert document.text.startswith(passage.text, passage.start)
        position = passage.start + len(passage.text)
    assert position <= section.end


@given(st.lists(texts, min_size=1, max_size=3), budgets)
def test_passages_from_several_pages_do_too(page_texts, budget):
    pages = [markdown_page(f"A gopher.\n\n{text}") for text in page_texts]

    async def ask():
        sources = [await INDEXES.source_for(page, whole_page(page.document)) for page in pages]
        return await answer_from_pages("gopher", sources, budget)

    passages = asyncio.run(ask())
    assert 0 < sum(len(passage.text) for passage in passages) <= budget
    for passage in passages:
        assert pages[passage.source].document.text.startswith(passage.text, passage.start)


@given(st.integers(60, 400))
def test_a_cut_spares_a_code_block_that_starts_late_in_the_piece(budget):
    code = "```go\n" + "line()\n\n" * 60 + "```\n"
    text = "word " * (budget * 3 // 20) + "\n\n" + code
    assert piece_end(text, 0, budget) == text.index("```")
