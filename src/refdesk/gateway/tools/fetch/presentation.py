"""Turns fetched parts into results that share one call's budget."""

import asyncio
from typing import NamedTuple

from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS, piece_end, share_fairly
from refdesk.gateway.reading.outline import choose_outline, headings_within, shortened
from refdesk.gateway.tools.base import Call
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.part import Part
from refdesk.gateway.tools.fetch.results import OutlineEntry, PageResult, PassagePlace

_QUERY_BUDGET_CHARS = 4000
# With its key and the warning that it is incomplete, an outline stays under 5,000.
_OUTLINE_BUDGET_CHARS = 4800
# Cutting looks at every code fence before the cut, and further in that takes noticeable time.
_CUT_IN_THREAD_FROM_CHARS = 500_000


class _Budget(NamedTuple):
    text: int
    raw_html: int


async def present(call: Call, parts: list[Part], arguments: FetchArguments) -> list[PageResult]:
    results = []
    wanting_outline = []
    for part, budget in zip(parts, _budgets(parts, arguments), strict=True):
        result = _without_text(part, budget, arguments)
        if arguments.query:
            await _add_passages(result, part, arguments.query, budget.text)
        else:
            await _add_piece(result, part, budget.text)
        if result.passages == [] or (result.next_offset and part.start == part.section.start):
            wanting_outline.append((result, part))
        if result.next_offset and not part.start and _has_lost_fragment(part):
            _warn(result, "The #fragment names no heading, so this is the page's top. Try 'query'.")
        if result.total_chars:
            await call.backends.pages.keep_for_continuation(part.fetched)
        results.append(result)
    for result, part in wanting_outline:
        _add_outline(result, part, _OUTLINE_BUDGET_CHARS // len(wanting_outline), len(parts) == 1)
    return results


def _budgets(parts: list[Part], arguments: FetchArguments) -> list[_Budget]:
    if arguments.max_content_chars is not None:
        return [_Budget(arguments.max_content_chars, arguments.max_content_chars)] * len(parts)
    sizes = []
    for part in parts:
        text_chars = _QUERY_BUDGET_CHARS if arguments.query else part.section.end - part.start
        sizes += [text_chars, len(part.fetched.page.document.raw_html or "")]
    shares = share_fairly(sizes, DEFAULT_BUDGET_CHARS)
    return list(map(_Budget, shares[::2], shares[1::2]))


def _without_text(part: Part, budget: _Budget, arguments: FetchArguments) -> PageResult:
    page, document = part.fetched.page, part.fetched.page.document
    result = PageResult(
        url=part.url,
        final_url=page.final_url,
        status=page.status,
        metadata=document.metadata if arguments.include_metadata else None,
        via=page.via,
        cached=part.fetched.cached,
        revision=page.revision,
        warnings=list(document.warnings) or None,
    )
    if document.raw_html is not None:
        result.raw_html = document.raw_html[: budget.raw_html or None]
        result.truncated = len(result.raw_html) < len(document.raw_html) or None
    if heading := part.section.heading:
        result.section = shortened(heading.text)
        result.total_chars = len(document.text)
    if namesakes := part.section.namesakes:
        places = ", ".join(f'"{shortened(x.text)}" at offset {x.offset}' for x in namesakes)
        _warn(result, f"Other sections have that name too: {places}.")
    return result


async def _add_piece(result: PageResult, part: Part, budget: int) -> None:
    text, end = part.fetched.page.document.text, part.section.end
    if budget and part.start + budget < end:
        if part.start + budget < _CUT_IN_THREAD_FROM_CHARS:
            end = piece_end(text, part.start, budget)
        else:
            end = await asyncio.to_thread(piece_end, text, part.start, budget)
        result.truncated = True
        result.total_chars = len(text)
        result.next_offset = end
    result.text = text[part.start : end]


async def _add_passages(result: PageResult, part: Part, query: str, budget: int) -> None:
    from refdesk.gateway.reading.answers import answer_from_page

    page = part.fetched.page
    result.text, passages = await answer_from_page(query, page, part.section, budget)
    result.passages = [
        PassagePlace(heading=passage.heading, offset=passage.start, length=len(passage.text))
        for passage in passages
    ]
    result.total_chars = len(page.document.text)
    if not passages:
        place = "section" if part.section.heading else "page"
        _warn(result, f"Nothing in the {place} matches the query. Try other words, or no query.")


def _has_lost_fragment(part: Part) -> bool:
    return part.section.heading is None and bool(part.url.partition("#")[2])


def _add_outline(result: PageResult, part: Part, budget: int, is_alone: bool) -> None:
    section = part.section
    headings = headings_within(part.fetched.page.document.headings, section.start, section.end)
    chosen = choose_outline(headings, budget)
    result.outline = [
        OutlineEntry(heading=shortened(heading.text), level=heading.level, offset=heading.offset)
        for heading in chosen
    ]
    # In a batch the warnings would take as much room as the outlines.
    if is_alone and len(chosen) < len(headings):
        shown = f"{len(chosen)} of {len(headings)}"
        _warn(result, f"The outline has {shown} headings. 'section' accepts the others too.")


def _warn(result: PageResult, warning: str) -> None:
    result.warnings = [*(result.warnings or ()), warning]
