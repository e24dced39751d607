"""Answers the `query` of a call from one page."""

from refdesk.gateway.backends import Backends
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.reading.answers import answer_from_page
from refdesk.gateway.reading.sections import Section
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.budgets import query_budget
from refdesk.gateway.tools.fetch.results import PageResult, PassagePlace


async def add_answer(
    result: PageResult,
    backends: Backends,
    fetched: Fetched,
    section: Section,
    arguments: FetchArguments,
) -> None:
    assert arguments.query
    page, budget = fetched.page, query_budget(arguments)
    result.text, passages = await answer_from_page(arguments.query, page, section, budget)
    result.passages = [
        PassagePlace(heading=passage.heading, offset=passage.start, length=len(passage.text))
        for passage in passages
    ]
    result.total_chars = len(page.document.text)
    if not passages:
        place = "section" if section.heading else "page"
        result.warn(f"Nothing in the {place} matches the query. Try other words, or no query.")
