"""The passages of one page, or of several, that answer a query."""

from collections.abc import Sequence

from refdesk.common.pages import Page
from refdesk.gateway.reading.index import Source
from refdesk.gateway.reading.index_store import INDEXES
from refdesk.gateway.reading.passage import Passage, lay_out
from refdesk.gateway.reading.ranking import rank
from refdesk.gateway.reading.sections import Section
from refdesk.gateway.reading.selection import choose_passages

# A passage of its own repeats its source and headings, so many scraps would swell the reply.
_PASSAGE_OVERHEAD_CHARS = 80


async def answer_from_page(
    query: str, page: Page, section: Section, budget: int
) -> tuple[str, list[Passage]]:
    """The text to show, within `budget`, and its passages in page order."""
    sources = [await INDEXES.source_for(page, section)]
    candidates = await rank(query, sources)
    passages = await choose_passages(candidates, sources, budget, lambda some: len(lay_out(some)))
    return lay_out(passages), passages


async def answer_from_pages(query: str, sources: Sequence[Source], budget: int) -> list[Passage]:
    """Best first. Their texts total at most `budget`."""
    passages = await choose_passages(await rank(query, sources), sources, budget, _quoted_chars)
    return sorted(passages, key=lambda passage: -passage.score)


def _quoted_chars(passages: Sequence[Passage]) -> int:
    overhead = _PASSAGE_OVERHEAD_CHARS * (len(passages) - 1)
    return overhead + sum(len(passage.text) for passage in passages)
