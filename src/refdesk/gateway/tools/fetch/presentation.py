"""Cuts the drafts of one call to their shares of its budget."""

from refdesk.gateway.reading.cut import piece_end
from refdesk.gateway.reading.outline import choose_outline, spelled
from refdesk.gateway.tools.base import MAX_REPLY_CHARS
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.budgets import Chars, share
from refdesk.gateway.tools.fetch.drafts import OUTLINE_BUDGET_CHARS, Draft
from refdesk.gateway.tools.fetch.joined import Joined
from refdesk.gateway.tools.fetch.results import OutlineEntry

_REPLY_IS_FULL = (
    f"The page was cut, because a reply holds at most {MAX_REPLY_CHARS:,} characters. "
    "Fetch it by itself, from next_offset."
)


def present(drafts: list[Draft], arguments: FetchArguments) -> None:
    """Completes each draft's result."""
    wanting_outline = []
    shares = share([draft.size for draft in drafts], arguments.max_content_chars)
    for draft, its_share in zip(drafts, shares, strict=True):
        result, part, budget = draft.result, draft.part, Chars(*map(min, its_share, draft.room))
        if result.raw_html is not None:
            result.raw_html = result.raw_html[: budget.raw_html]
            result.truncated = budget.raw_html < draft.size.raw_html or None
        if not arguments.query:
            _add_piece(draft, budget.text)
        found_nothing = result.passages == [] and len(drafts) == 1
        if found_nothing or (result.next_offset and part.start == part.section.start):
            wanting_outline.append(draft)
        if result.next_offset and not part.start and draft.has_lost_fragment:
            result.warn("The #fragment is not in the text, so this is the page's top. Try 'query'.")
        if _got_less_than_asked(draft.size, budget, arguments.max_content_chars):
            result.warn(_REPLY_IS_FULL)
    for draft in wanting_outline:
        _add_outline(draft, OUTLINE_BUDGET_CHARS // len(wanting_outline), len(drafts) == 1)


def _got_less_than_asked(size: Chars, budget: Chars, limit: int | None) -> bool:
    pairs = zip(size, budget, strict=True)
    return limit is not None and any(given < min(has, limit or has) for has, given in pairs)


def _add_piece(draft: Draft, budget: int) -> None:
    result, text = draft.result, draft.text
    start = draft.part.start - draft.text_offset
    if budget >= draft.size.text:
        result.text = text[start : start + budget]
        return
    result.truncated = True
    result.total_chars = draft.page_chars
    if draft.part.excerpts:
        result.text, result.next_offset, warning = Joined(draft.part.excerpts).cut(text, budget)
        if warning:
            result.warn(warning)
    else:
        end = piece_end(text, start, budget)
        result.text, result.next_offset = text[start:end], draft.text_offset + end


def _add_outline(draft: Draft, budget: int, is_alone: bool) -> None:
    chosen = choose_outline(draft.headings, budget)
    draft.result.outline = [
        OutlineEntry(heading=spelled(heading), level=heading.level, offset=heading.offset)
        for heading in chosen
    ]
    # In a batch the warnings would take as much room as the outlines.
    if is_alone and len(chosen) < draft.heading_count:
        shown = f"{len(chosen)} of {draft.heading_count}"
        draft.result.warn(f"The outline has {shown} headings. 'section' accepts the others too.")
