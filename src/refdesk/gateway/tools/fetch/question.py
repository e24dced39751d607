"""Answers the `query` of a call from one page."""

import asyncio

from refdesk.gateway.backends import Backends
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.reading.reader import GISTS_IN_CALL
from refdesk.gateway.reading.sections import Section
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.budgets import query_budget
from refdesk.gateway.tools.fetch.results import PageResult, PassagePlace, Quotation, SeeAlso
from refdesk.text.passages import Passage, lay_out
from refdesk.text.query import phrases_in

_WEAK = (
    "Weak match: these passages may not answer the query. Ask again with likely identifiers or "
    "synonyms, or read on from an offset in see_also."
)
_LEADS_IN_BATCH = 3


async def add_answer(
    result: PageResult,
    backends: Backends,
    fetched: Fetched,
    section: Section,
    arguments: FetchArguments,
    deadline: float,
) -> None:
    """`deadline` is by the event loop's clock."""
    assert arguments.query
    page, text = fetched.page, fetched.page.document.text
    answer = await backends.reader.answer(
        arguments.query,
        [(page, range(section.start, section.end))],
        query_budget(arguments),
        lambda passages: len(lay_out(passages, text)),
        model_deadline=(asyncio.get_running_loop().time() + deadline) / 2,
        most_gists=GISTS_IN_CALL // len(arguments.urls or [page]),
    )
    leads = [SeeAlso(heading=x.heading, offset=x.offset, preview=x.preview) for x in answer.leads]
    result.total_chars = len(text)
    result.quote(
        _quotation(answer.passages, leads[:_LEADS_IN_BATCH] if arguments.urls else leads, text)
    )
    if not answer.passages:
        place = "section" if section.heading else "page"
        quotes = "Words in double quotes must appear exactly. " * bool(phrases_in(arguments.query))
        result.warn(
            f"Nothing in the {place} matches the query. {quotes}Try other words, or no query."
        )
    elif answer.is_weak:
        result.warn(_WEAK)
        top, *_ = ranked = sorted(answer.passages, key=lambda passage: -passage.score)
        best = [x for x in answer.passages if (x.entry, x.score) == (top.entry, top.score)]
        rest = [SeeAlso(heading=x.heading, offset=x.start) for x in ranked if x not in best]
        result._briefly = _quotation(best, [*rest, *leads][:_LEADS_IN_BATCH], text)


def keep_to_answers(results: list[PageResult]) -> None:
    """Beside a page that matches well, one that matches weakly keeps only its best passage."""
    if any(result.passages and not result._briefly for result in results):
        for result in results:
            if result._briefly:
                result.quote(result._briefly)


def _quotation(passages: list[Passage], see_also: list[SeeAlso], text: str) -> Quotation:
    places = [PassagePlace(heading=x.heading, offset=x.start, length=len(x.text)) for x in passages]
    return Quotation(lay_out(passages, text), places, see_also)
