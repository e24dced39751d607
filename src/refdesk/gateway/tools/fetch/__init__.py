"""The `web_fetch` tool."""

import asyncio
import itertools

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.tools.base import Answer, Call, CallFailed, Tool
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.part import Part, fetch_part
from refdesk.gateway.tools.fetch.presentation import present
from refdesk.gateway.tools.fetch.results import BatchResult, EitherResult, PageResult


async def _run(call: Call, arguments: FetchArguments) -> Answer:
    if arguments.urls is not None:
        return Answer(await _fetch_batch(call, arguments.urls, arguments))
    assert arguments.url
    try:
        part = await fetch_part(call, arguments.url, arguments)
    except RefdeskError as error:
        raise CallFailed(error, url=arguments.url) from error
    (result,) = await present(call, [part], arguments)
    return Answer(result)


async def _fetch_batch(call: Call, urls: list[str], arguments: FetchArguments) -> BatchResult:
    outcomes = await _fetch_all(call, urls, arguments)
    parts = [outcome for outcome in outcomes if isinstance(outcome, Part)]
    presented = iter(await present(call, parts, arguments))
    results = [
        next(presented)
        if isinstance(outcome, Part)
        else PageResult(success=False, url=url, error=outcome.to_json())
        for url, outcome in zip(urls, outcomes, strict=True)
    ]
    return BatchResult(
        count=len(urls),
        success_count=len(parts),
        failure_count=len(urls) - len(parts),
        results=results,
    )


async def _fetch_all(
    call: Call, urls: list[str], arguments: FetchArguments
) -> list[Part | RefdeskError]:
    finished = itertools.count(1)

    async def fetch(url: str) -> Part | RefdeskError:
        outcome: Part | RefdeskError
        try:
            outcome = await fetch_part(call, url, arguments)
        except RefdeskError as error:
            outcome = error
        await call.report_progress(next(finished), len(urls), url)
        return outcome

    tasks = [asyncio.create_task(fetch(url)) for url in urls]
    outcomes: list[Part | RefdeskError] = []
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


TOOL = Tool(
    name="web_fetch",
    title="Read web pages",
    description=(
        "Read web pages, PDFs or source files as Markdown, with code and tables intact. "
        "Use it when you have a URL. For one fact from a long page, pass query, with any names "
        "that the answer should contain. Otherwise a long page is cut and has an outline: "
        "pass a heading as section, or next_offset as offset. Further calls use the cached copy."
    ),
    arguments=FetchArguments,
    result=EitherResult,
    run=_run,
)
