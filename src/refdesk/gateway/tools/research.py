"""The `web_research` tool."""

import asyncio
import itertools
import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.mcp.arguments import TruncatedNumber
from refdesk.gateway.mcp.schemas import Result
from refdesk.gateway.pages.store import FetchOptions
from refdesk.gateway.research.gathering import Gathering, Outcome, Reading
from refdesk.gateway.search.models import Hit, SearchFilters, SearchResult
from refdesk.gateway.tools.base import MAX_REPLY_CHARS, Answer, Call, Tool
from refdesk.text.passages import Passage

_DEFAULT_TIMEOUT_SECONDS = 20
_SPARE_RESULTS = 5
_LONGEST_TITLE_CHARS = 150
# A passage of its own repeats its source and headings, so many scraps would swell the reply.
_PASSAGE_OVERHEAD_CHARS = 80
# The model may run this long even after a slow page has used up the time.
_LEAST_MODEL_SECONDS = 1
_WEAK = "Weak match: these passages may not answer the query. Add likely identifiers or synonyms."
# These steer the search engine, and say nothing of what a passage should hold.
_SEARCH_OPERATOR = re.compile(r"(?<!\S)(?:-?(?:site|filetype|inurl):\S+|intitle:|OR(?!\S))")


class ResearchArguments(SearchFilters):
    max_pages: TruncatedNumber = Field(5, ge=1, le=10)
    max_content_chars: TruncatedNumber = Field(12_000, ge=0, description="For all passages")
    timeout_seconds: TruncatedNumber | None = Field(
        None, ge=1, le=120, description="Then return what is ready. Default: 20"
    )


class QuotedPassage(Result):
    text: str
    url: str
    title: str
    heading: str
    offset: int


class SourceResult(Result):
    success: bool
    url: str
    title: str | None = None
    via: Literal["direct", "browser"] | None = None
    cached: bool | None = None
    revision: str | None = None
    error: dict[str, Any] | None = None


class ResearchResult(Result):
    query: str
    passages: list[QuotedPassage]
    sources: list[SourceResult]
    warnings: list[str] | None = None


async def _run(call: Call, arguments: ResearchArguments) -> Answer:
    backends = call.backends
    default_seconds = min(_DEFAULT_TIMEOUT_SECONDS, backends.settings.mcp_timeout)
    seconds = arguments.timeout_seconds or default_seconds
    deadline = asyncio.get_running_loop().time() + seconds
    steps = itertools.count(1)

    async def report(message: str) -> None:
        await call.report_progress(next(steps), None, message)

    await report("Searching")
    found = await _search(call, arguments, seconds)
    hits = _by_page(found.results)
    await report(f"Reading the best of {len(hits)} results")
    options = FetchOptions(timeout_seconds=arguments.timeout_seconds)
    query = _SEARCH_OPERATOR.sub("", arguments.query)
    gathering = Gathering(backends.pages, options, query, list(hits), arguments.max_pages)
    outcomes = await gathering.run(deadline, report)
    readings = {url: outcome for url, outcome in outcomes.items() if isinstance(outcome, Reading)}
    sources = {url: _source(url, hits[url], outcome) for url, outcome in outcomes.items()}
    pages = [reading.fetched.page for reading in readings.values()]
    answer = await backends.reader.answer(
        query,
        [(page, range(len(page.document.text))) for page in pages],
        # The targets of links may take as much again.
        min(arguments.max_content_chars or MAX_REPLY_CHARS, MAX_REPLY_CHARS // 2),
        _quoted_chars,
        model_deadline=max(deadline, asyncio.get_running_loop().time() + _LEAST_MODEL_SECONDS),
    )
    passages = _best_first(answer.passages, [sources[url] for url in readings])
    warnings = [*(found.warnings or ()), *_gaps(hits, outcomes, len(readings), len(passages))]
    if passages and answer.is_weak:
        warnings.append(_WEAK)
    for url, reading in readings.items():
        await backends.pages.keep_for_continuation(reading.fetched)
        warnings += [f"{url}: {warning}" for warning in reading.fetched.page.document.warnings]
    return Answer(
        ResearchResult(
            query=arguments.query,
            passages=passages,
            sources=list(sources.values()),
            warnings=warnings or None,
        )
    )


async def _search(call: Call, arguments: ResearchArguments, seconds: float) -> SearchResult:
    try:
        async with asyncio.timeout(seconds):
            count = arguments.max_pages + _SPARE_RESULTS
            return await call.backends.search.search(arguments, count)
    except TimeoutError:
        message = f"The search did not answer within {seconds:g} s. Raise timeout_seconds."
        raise RefdeskError(Code.TIMEOUT, message) from None


def _by_page(hits: list[Hit]) -> dict[str, Hit]:
    """Without fragments, which would confine a later `web_fetch` to one section."""
    by_url: dict[str, Hit] = {}
    for hit in hits:
        by_url.setdefault(hit.url.partition("#")[0], hit)
    return by_url


def _source(url: str, hit: Hit, outcome: Outcome) -> SourceResult:
    if isinstance(outcome, RefdeskError):
        return SourceResult(success=False, url=url, error=outcome.to_json())
    page = outcome.fetched.page
    return SourceResult(
        success=True,
        url=url,
        title=(page.document.metadata.title or hit.title)[:_LONGEST_TITLE_CHARS],
        via=page.via,
        cached=outcome.fetched.cached,
        revision=page.revision,
    )


def _quoted_chars(passages: Sequence[Passage]) -> int:
    overhead = _PASSAGE_OVERHEAD_CHARS * (len(passages) - 1)
    return overhead + sum(len(passage.text) for passage in passages)


def _best_first(passages: list[Passage], sources: list[SourceResult]) -> list[QuotedPassage]:
    return [
        QuotedPassage(
            text=passage.text,
            url=sources[passage.source].url,
            title=sources[passage.source].title or "",
            heading=passage.heading,
            offset=passage.start,
        )
        for passage in sorted(passages, key=lambda passage: -passage.score)
    ]


def _gaps(hits: dict[str, Hit], outcomes: dict[str, Outcome], read: int, quoted: int) -> list[str]:
    """What the answer lacks, in words."""
    gaps = []
    late = [
        url
        for url, outcome in outcomes.items()
        if isinstance(outcome, RefdeskError) and outcome.code is Code.TIMEOUT
    ]
    if late:
        gaps.append(f"Not ready in time, and so missing from the answer: {' '.join(late)}")
    if not hits:
        gaps.append("The search found nothing. Try other words or fewer filters.")
    elif not read:
        gaps.append("No page could be read; 'sources' gives each reason.")
    elif not quoted:
        gaps.append("Nothing in the pages that were read matches the query. Try other words.")
    return gaps


TOOL = Tool(
    name="web_research",
    title="Research a question",
    description=(
        "Answer a question from the web in one call: searches, reads the best pages and returns "
        "their most relevant passages, quoted exactly, best first. Use it when you have no URL. "
        "To read on from a passage, pass its url and offset to web_fetch."
    ),
    arguments=ResearchArguments,
    result=ResearchResult,
    run=_run,
)
