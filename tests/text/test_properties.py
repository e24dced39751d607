"""What holds for any page, query and budget."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from refdesk.gateway.reading.cut import piece_end
from refdesk.text.answers import answer_from
from refdesk.text.ranking import by_words
from refdesk.text.terms import LINK_TARGET
from tests.gateway.reading.pages import FILLER
from tests.text.asking import ask, markdown, source_of

WORDS = ["gopher", "readFile", "--no-deps", "超时时间", "café", "$?"]
MARKUP = ["\n", "\n\n", "\r\n", " ", ":", "# ", "\n## ", "\n```", "\n```\n", "~~~", "\n| ", "\n- "]
BULK = [
    "\n| a | b |\n| --- | --- |\n",
    "\n\n**Term**\n\n",
    "\n> ",
    "[a](b)",
    "\n\nNew in version 1.2\n\n",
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


@given(texts, budgets)
def test_chunks_are_in_order_and_leave_out_no_text(text, budget):
    position = 0
    for start, end, *_ in source_of(markdown(text), budget).indexed.chunks:
        assert position <= start < end
        assert not text[position:start].replace(">", "").strip()
        position = end
    assert not text[position:].replace(">", "").strip()


@given(texts, texts, queries, budgets, st.booleans(), st.sampled_from(["", "go"]))
def test_passages_keep_to_the_budget_and_stand_at_their_offsets(
    before, after, query, budget, in_section, syntax
):
    document = replace(markdown(f"{before}\n\n# Chosen\n\n{after}"), syntax=syntax)
    section = range(len(before) + 2 if in_section else 0, len(document.text))
    reply, (passages, leads, _) = ask(document, query, budget, section)
    assert len(LINK_TARGET.sub("", reply)) <= budget
    assert len(reply) <= 2 * budget
    assert all(lead.offset in section for lead in leads)
    position = section.start
    for passage in passages:
        assert passage.text
        assert passage.text in reply
        assert passage.start >= position
        assert document.text.startswith(passage.text, passage.start)
        position = passage.start + len(passage.text)
    assert position <= section.stop


@given(st.lists(texts, min_size=1, max_size=3), budgets)
def test_passages_from_several_pages_do_too(page_texts, budget):
    sources = [source_of(markdown(f"A gopher.\n\n{text}"), budget) for text in page_texts]

    def measure(passages):
        return sum(len(passage.text) for passage in passages)

    passages = answer_from(by_words("gopher", sources), sources, budget, measure).passages
    assert 0 < measure(passages) <= budget + sum(passage.link_chars for passage in passages)
    for passage in passages:
        assert sources[passage.source].document.text.startswith(passage.text, passage.start)


@given(st.integers(60, 400))
def test_a_cut_spares_a_code_block_that_starts_late_in_the_piece(budget):
    code = "```go\n" + "line()\n\n" * 60 + "```\n"
    text = "word " * (budget * 3 // 20) + "\n\n" + code
    assert piece_end(text, 0, budget) == text.index("```")
