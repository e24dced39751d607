"""The `web_fetch` tool."""

import asyncio
import itertools

from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.tools.base import Answer, Call, CallFailed, Tool
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.drafts import Draft, Drafts
from refdesk.gateway.tools.fetch.presentation import present
from refdesk.gateway.tools.fetch.question import keep_to_answers
from refdesk.gateway.tools.fetch.results import BatchResult, EitherResult, PageResult


async def _run(call: Call, arguments: FetchArguments) -> Answer:
    drafts = Drafts(call, arguments)
    if arguments.urls is not None:
        return Answer(await _fetch_batch(call, drafts, arguments.urls, arguments))
    assert arguments.url
    try:
        draft = await drafts.add(arguments.url)
    except RefdeskError as error:
        raise CallFailed(error, url=arguments.url) from error
    await _finish(drafts, [draft], arguments)
    return Answer(draft.result)


async def _finish(drafts: Drafts, wanted: list[Draft], arguments: FetchArguments) -> None:
    present(wanted, arguments)
    for draft in wanted:
        if draft.result.total_chars:
            await drafts.keep_for_continuation(draft)


async def _fetch_batch(
    call: Call, drafts: Drafts, urls: list[str], arguments: FetchArguments
) -> BatchResult:
    outcomes = await _fetch_all(call, drafts, urls, arguments)
    read = [outcome for outcome in outcomes if isinstance(outcome, Draft)]
    await _finish(drafts, read, arguments)
    keep_to_answers([draft.result for draft in read])
    results = [
        outcome.result
        if isinstance(outcome, Draft)
        else PageResult(success=False, url=url, error=outcome.to_json())
        for url, outcome in zip(urls, outcomes, strict=True)
    ]
    return BatchResult(
        count=len(urls),
        success_count=len(read),
        failure_count=len(urls) - len(read),
        results=results,
    )


async def _fetch_all(
    call: Call, drafts: Drafts, urls: list[str], arguments: FetchArguments
) -> list[Draft | RefdeskError]:
    finished = itertools.count(1)

    async def fetch(url: str) -> Draft | RefdeskError:
        outcome: Draft | RefdeskError
        try:
            outcome = await drafts.add(url)
        except RefdeskError as error:
            # Without its traceback, whose frames hold the page.
            outcome = RefdeskError(error.code, error.message, error.details)
        await call.report_progress(next(finished), len(urls), url)
        return outcome

    tasks = []
    outcomes: list[Draft | RefdeskError] = []
    try:
        for url in urls:
            tasks.append(asyncio.create_task(fetch(url)))
            # Started together, they would keep in step, and each request would wait for all.
            await asyncio.sleep(0)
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
        "Read web pages, PDFs, notebooks and Word files as Markdown, with code and tables intact, "
        "or source, JSON, YAML and OpenAPI files. Use it when you have a URL. For one fact from a "
        "long page, pass query, with likely identifiers and synonyms; if it misses, read on from "
        "see_also. Otherwise a long page is cut and has an outline: pass a heading as section, or "
        "next_offset as offset. Pages are cached."
    ),
    arguments=FetchArguments,
    result=EitherResult,
    run=_run,
)
