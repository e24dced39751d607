"""The `web_research` tool."""

import asyncio
import itertools
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.mcp.arguments import Text, TruncatedNumber
from refdesk.gateway.mcp.schemas import Result
from refdesk.gateway.pages.store import FetchOptions
from refdesk.gateway.research.gathering import Outcome, Reading
from refdesk.gateway.research.inquiry import Found, Inquiry
from refdesk.gateway.research.results import read_results
from refdesk.gateway.research.site.scope import site_name
from refdesk.gateway.search.models import DomainsWithPaths, SearchFilters
from refdesk.gateway.tools.base import MAX_REPLY_CHARS, Answer, Call, Tool
from refdesk.text.answers import Lead
from refdesk.text.passages import Passage

_DEFAULT_TIMEOUT_SECONDS = 20
_WEB_PAGES, _SITE_PAGES = 5, 10
_MOST_OTHER_PAGES, _MOST_PAGES_WITH_LEADS = 12, 4
_LONGEST_TITLE_CHARS = 150
# A passage of its own repeats its source and headings, so many scraps would swell the reply.
_PASSAGE_OVERHEAD_CHARS = 80
# The model may run this long even after a slow page has used up the time.
_LEAST_MODEL_SECONDS = 1
_WEAK = "Weak match: these passages may not answer the query. Add likely identifiers or synonyms."
# These steer the search engine, and say nothing of what a passage should hold.
_SEARCH_OPERATOR = re.compile(r"(?<!\S)(?:-?(?:site|filetype|inurl):\S+|intitle:|OR(?!\S))")


class ResearchArguments(SearchFilters):
    include_domains: DomainsWithPaths = Field([], max_length=50)
    site: Annotated[Text, AfterValidator(site_name)] = Field(
        "", description="Look only in this docs URL, GitHub repository, pypi:NAME or npm:NAME"
    )
    max_pages: TruncatedNumber | None = Field(
        None, ge=1, le=10, description=f"Default: {_WEB_PAGES}, or {_SITE_PAGES} with site"
    )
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


class OtherPage(Result):
    title: str
    url: str


class ResearchResult(Result):
    query: str
    passages: list[QuotedPassage]
    sources: list[SourceResult]
    see_also: list[OtherPage] | None = None
    warnings: list[str] | None = None


async def _run(call: Call, arguments: ResearchArguments) -> Answer:
    backends, clock = call.backends, asyncio.get_running_loop().time
    default_seconds = min(_DEFAULT_TIMEOUT_SECONDS, backends.settings.mcp_timeout)
    seconds = arguments.timeout_seconds or default_seconds
    steps = itertools.count(1)

    async def report(message: str) -> None:
        await call.report_progress(next(steps), None, message)

    inquiry = Inquiry(
        query=_SEARCH_OPERATOR.sub("", arguments.query),
        filters=arguments,
        wanted=arguments.max_pages or (_SITE_PAGES if arguments.site else _WEB_PAGES),
        options=FetchOptions(timeout_seconds=arguments.timeout_seconds),
        seconds=seconds,
        deadline=clock() + seconds,
        report=report,
    )
    if arguments.site:
        # At the top, it would delay `tools/list`.
        from refdesk.gateway.research.site.reading import read_site  # noqa: PLC0415

        found = await read_site(backends, inquiry, arguments.site)
    else:
        found = await read_results(backends, inquiry)
    outcomes = found.outcomes
    readings = {url: outcome for url, outcome in outcomes.items() if isinstance(outcome, Reading)}
    sources = {url: _source(url, found.titles[url], x) for url, x in outcomes.items()}
    pages = [reading.fetched.page for reading in readings.values()]
    answer = await backends.reader.answer(
        inquiry.query,
        [(page, range(len(page.document.text))) for page in pages],
        # The targets of links may take as much again.
        min(arguments.max_content_chars or MAX_REPLY_CHARS, MAX_REPLY_CHARS // 2),
        _quoted_chars,
        model_deadline=max(inquiry.deadline, clock() + _LEAST_MODEL_SECONDS),
        most_gists=found.most_gists,
    )
    read = [sources[url] for url in readings]
    passages = _best_first(answer.passages, read)
    warnings = [*found.warnings, *_gaps(outcomes, len(readings), len(passages))]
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
            see_also=_see_also(answer.leads, read, found) if arguments.site else None,
            warnings=warnings or None,
        )
    )


def _source(url: str, title: str, outcome: Outcome) -> SourceResult:
    if isinstance(outcome, RefdeskError):
        return SourceResult(success=False, url=url, error=outcome.to_json())
    page = outcome.fetched.page
    return SourceResult(
        success=True,
        url=url,
        title=(page.document.metadata.title or title)[:_LONGEST_TITLE_CHARS],
        via=page.via,
        cached=outcome.fetched.cached,
        revision=page.revision,
    )


def _see_also(leads: list[Lead], read: list[SourceResult], found: Found) -> list[OtherPage]:
    """The pages with good passages that did not fit, and then the likeliest that were not read."""
    with_leads = list(dict.fromkeys(lead.source for lead in leads))[:_MOST_PAGES_WITH_LEADS]
    titles = {read[number].url: read[number].title or "" for number in with_leads}
    titles |= {url: title for url, title in found.titles.items() if url not in found.outcomes}
    return [OtherPage(title=title, url=url) for url, title in titles.items()][:_MOST_OTHER_PAGES]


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


def _gaps(outcomes: dict[str, Outcome], read: int, quoted: int) -> list[str]:
    """What the answer lacks, in words."""
    gaps = []
    late = [
        url
        for url, outcome in outcomes.items()
        if isinstance(outcome, RefdeskError) and outcome.code is Code.TIMEOUT
    ]
    if late:
        gaps.append(f"Not ready in time, and so missing from the answer: {' '.join(late)}")
    if outcomes and not read:
        gaps.append("No page could be read; 'sources' gives each reason.")
    elif read and not quoted:
        gaps.append("Nothing in the pages that were read matches the query. Try other words.")
    return gaps


TOOL = Tool(
    name="web_research",
    title="Research a question",
    description=(
        "Answer a question from the web in one call: searches, reads the best pages and returns "
        "their most relevant passages, quoted exactly, best first. Use it when you have no URL, "
        "or with site to ask one library's docs, naming likely identifiers. "
        "To read on from a passage, pass its url and offset to web_fetch."
    ),
    arguments=ResearchArguments,
    result=ResearchResult,
    run=_run,
)
