"""The `web_fetch` tool."""

import asyncio
import itertools
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from refdesk.common.document import Metadata, Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Render
from refdesk.common.urls import normalize_url
from refdesk.gateway.arguments import AnyCase, Arguments, Text, TruncatedNumber, WholeNumber
from refdesk.gateway.fetch_options import Fetched, FetchOptions
from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS, piece_end, share_fairly
from refdesk.gateway.schemas import Result
from refdesk.gateway.tools.base import Answer, Call, CallFailed, Tool


class FetchArguments(Arguments):
    url: Text | None = None
    urls: list[Text] | None = Field(None, min_length=1, max_length=25, description="Instead of url")
    max_content_chars: TruncatedNumber | None = Field(
        None, ge=0, description="Per URL; 0: no limit. Default: 30000 per call"
    )
    offset: WholeNumber | None = Field(None, ge=0, description="Read on from a next_offset")
    revision: Text | None = Field(None, description="With offset: fail if the page has changed")
    render: Annotated[Render, AnyCase] = Field("auto", description="Whether to use a browser")
    fresh: bool = Field(False, description="Skip the cache")
    prefer_readable_text: bool = Field(True, description="false: whole page, menus included")
    preserve_links: bool = True
    include_metadata: bool = True
    raw_html: bool = Field(False, description="Also return the HTML")
    timeout_seconds: TruncatedNumber | None = Field(None, ge=1, le=120)
    fail_fast: bool = Field(False, description="Skip the urls after a failure")

    @classmethod
    def is_absent(cls, name: str, value: object) -> bool:
        return value is None if name == "url" else super().is_absent(name, value)

    @model_validator(mode="after")
    def _check_urls(self) -> Self:
        if self.urls is not None:
            for index, url in enumerate(self.urls):
                _check_url(f"urls[{index}]", url)
            if self.url is not None:
                raise ValueError("provide either 'url' or 'urls', not both")
            if self.offset or self.revision:
                raise ValueError("'offset' and 'revision' work with a single 'url' only")
        elif self.url is None:
            raise ValueError("either 'url' or 'urls' parameter is required")
        elif not self.url:
            raise ValueError("'url' cannot be empty")
        else:
            _check_url("url", self.url)
        return self

    def options(self) -> FetchOptions:
        style = Style(self.prefer_readable_text, self.preserve_links, self.raw_html)
        return FetchOptions(style, self.render, self.fresh, self.timeout_seconds)


def _check_url(name: str, url: str) -> None:
    try:
        normalize_url(url)
    except ValueError as error:
        raise ValueError(f"'{name}' is invalid: {error}") from None


class PageResult(Result):
    success: bool = True
    url: str | None = None
    final_url: str | None = None
    status: int | None = None
    metadata: Metadata | None = None
    text: str | None = None
    raw_html: str | None = None
    truncated: bool | None = None
    total_chars: int | None = None
    next_offset: int | None = None
    via: Literal["direct", "browser"] | None = None
    cached: bool | None = None
    revision: str | None = None
    warnings: list[str] | None = None
    error: dict[str, Any] | None = None


class BatchResult(Result):
    count: int
    success_count: int
    failure_count: int
    results: list[PageResult]


class _EitherResult(BatchResult, PageResult):
    """Only for the output schema."""


async def _run(call: Call, arguments: FetchArguments) -> Answer:
    if arguments.urls is not None:
        return Answer(await _fetch_batch(call, arguments.urls, arguments))
    assert arguments.url
    try:
        fetched = await call.backends.pages.get(arguments.url, arguments.options())
        _check_continuation(fetched, arguments)
        (budgets,) = _budgets([fetched], arguments)
        return Answer(await _present(call, arguments.url, fetched, budgets, arguments))
    except RefdeskError as error:
        raise CallFailed(error, url=arguments.url) from error


async def _fetch_batch(call: Call, urls: list[str], arguments: FetchArguments) -> BatchResult:
    outcomes = await _fetch_all(call, urls, arguments)
    pages = [outcome for outcome in outcomes if isinstance(outcome, Fetched)]
    budgets = iter(_budgets(pages, arguments))
    results = [
        await _present(call, url, outcome, next(budgets), arguments)
        if isinstance(outcome, Fetched)
        else PageResult(success=False, url=url, error=outcome.to_json())
        for url, outcome in zip(urls, outcomes, strict=True)
    ]
    return BatchResult(
        count=len(urls),
        success_count=len(pages),
        failure_count=len(urls) - len(pages),
        results=results,
    )


async def _fetch_all(
    call: Call, urls: list[str], arguments: FetchArguments
) -> list[Fetched | RefdeskError]:
    options = arguments.options()
    finished = itertools.count(1)

    async def fetch(url: str) -> Fetched | RefdeskError:
        outcome: Fetched | RefdeskError
        try:
            outcome = await call.backends.pages.get(url, options)
        except RefdeskError as error:
            outcome = error
        await call.report_progress(next(finished), len(urls), url)
        return outcome

    tasks = [asyncio.create_task(fetch(url)) for url in urls]
    outcomes: list[Fetched | RefdeskError] = []
    try:
        for task in tasks:
            outcomes.append(await task)
            if arguments.fail_fast and isinstance(outcomes[-1], RefdeskError):
                break
    finally:
        for task in tasks:
            task.cancel()
    skipped = RefdeskError(Code.SKIPPED, "Skipped: an earlier URL failed and 'fail_fast' is set.")
    return outcomes + [skipped] * (len(urls) - len(outcomes))


def _check_continuation(fetched: Fetched, arguments: FetchArguments) -> None:
    page = fetched.page
    if arguments.revision and arguments.revision.lower() != page.revision:
        raise RefdeskError(
            Code.CHANGED,
            "The page has changed since that revision. Read it again from the start.",
            {"revision": page.revision},
        )
    total_chars = len(page.document.text)
    if arguments.offset and arguments.offset > total_chars:
        message = f"'offset' is past the end of the page, which has {total_chars} characters"
        raise RefdeskError(Code.TOOL_ERROR, message)


def _budgets(pages: list[Fetched], arguments: FetchArguments) -> list[tuple[int, int]]:
    """For each page, how many characters of `text` and of `raw_html` it may have."""
    if arguments.max_content_chars is not None:
        return [(arguments.max_content_chars,) * 2] * len(pages)
    sizes = []
    for fetched in pages:
        document = fetched.page.document
        sizes += [len(document.text) - (arguments.offset or 0), len(document.raw_html or "")]
    shares = share_fairly(sizes, DEFAULT_BUDGET_CHARS)
    return list(zip(shares[::2], shares[1::2], strict=True))


async def _present(
    call: Call, url: str, fetched: Fetched, budgets: tuple[int, int], arguments: FetchArguments
) -> PageResult:
    page, document = fetched.page, fetched.page.document
    text_budget, html_budget = budgets
    start = arguments.offset or 0
    end = piece_end(document.text, start, text_budget)
    result = PageResult(
        url=url,
        final_url=page.final_url,
        status=page.status,
        metadata=document.metadata if arguments.include_metadata else None,
        text=document.text[start:end],
        via=page.via,
        cached=fetched.cached,
        revision=page.revision,
        warnings=list(document.warnings) or None,
    )
    if document.raw_html is not None:
        result.raw_html = document.raw_html[: html_budget or None]
        result.truncated = len(result.raw_html) < len(document.raw_html) or None
    if end < len(document.text):
        result.truncated = True
        result.total_chars = len(document.text)
        result.next_offset = end
        await call.backends.pages.keep_for_continuation(fetched)
    return result


TOOL = Tool(
    name="web_fetch",
    title="Read web pages",
    description=(
        "Read web pages, PDFs or source files as Markdown, with code and tables intact. "
        "Use it when you have a URL. A long page is cut: pass next_offset as offset to read on."
    ),
    arguments=FetchArguments,
    result=_EitherResult,
    run=_run,
)
