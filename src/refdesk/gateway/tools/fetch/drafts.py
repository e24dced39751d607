"""Reads each page as it arrives, and keeps only as much of it as the reply can still use."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from refdesk.common.document import Document, Heading
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Page
from refdesk.common.threads import in_thread
from refdesk.common.urls import route_of
from refdesk.gateway.pages.store import Fetched
from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS
from refdesk.gateway.reading.forms.paths import outline_headings
from refdesk.gateway.reading.outline import choose_outline, headings_within, spelled
from refdesk.gateway.reading.sections import Section
from refdesk.gateway.tools.base import MAX_REPLY_CHARS, Call
from refdesk.gateway.tools.fetch.arguments import FetchArguments
from refdesk.gateway.tools.fetch.budgets import Chars, share
from refdesk.gateway.tools.fetch.joined import Joined
from refdesk.gateway.tools.fetch.part import Part, find_part
from refdesk.gateway.tools.fetch.question import add_answer
from refdesk.gateway.tools.fetch.results import PageResult
from refdesk.text.headings import shortened

# With its key and the warning that it is incomplete, an outline stays under 5,000.
OUTLINE_BUDGET_CHARS = 4800
_HEADINGS_KEPT_WHOLE = 1000
_MOST_NAMED = 5
# Finding a tidy cut looks a little way past the budget.
_CUT_MARGIN_CHARS = 1000
# A page that came just before the deadline still gets this long to be read.
_LEAST_READING_SECONDS = 1


@dataclass
class Draft:
    """A result that still lacks its cut.

    `size` is that of the part asked for, and `room` the most of it that the reply may yet take.
    `text` begins at `text_offset` of the page's text, or is the part's excerpts, joined.
    `uncached` is set for a page that is cached only if it is cut.
    """

    result: PageResult
    part: Part
    size: Chars
    room: Chars
    page_chars: int
    text: str
    text_offset: int
    headings: Sequence[Heading]
    heading_count: int
    has_lost_fragment: bool
    uncached: Fetched | None

    def shrink(self, room: Chars) -> None:
        """For a batch, whose parts begin with a section and so never inside a code block."""
        self.room = Chars(*map(min, self.room, room))
        first = self.part.start - self.text_offset
        self.text = self.text[first : first + self.room.text + _CUT_MARGIN_CHARS]
        self.text_offset = self.part.start
        if self.result.raw_html:
            self.result.raw_html = self.result.raw_html[: self.room.raw_html]
        if len(self.headings) > _HEADINGS_KEPT_WHOLE:
            self.headings = choose_outline(self.headings, OUTLINE_BUDGET_CHARS)


class Drafts:
    """The drafts of one call."""

    def __init__(self, call: Call, arguments: FetchArguments) -> None:
        self._backends = call.backends
        self._pages = call.backends.pages
        self._settings = call.backends.settings
        self._arguments = arguments
        self._options = arguments.options()
        self._started = asyncio.get_running_loop().time()
        self._drafts: list[Draft] = []
        self._asked_chars = 0

    async def add(self, url: str) -> Draft:
        """Raises `RefdeskError`."""
        async with self._pages.open(url, self._options) as fetched:
            draft = await self._read_in_time(url, fetched)
            if self._arguments.urls:
                await self._make_room(draft)
        return draft

    async def keep_for_continuation(self, draft: Draft) -> None:
        fetched, draft.uncached = draft.uncached, None
        if fetched:
            await self._pages.keep_for_continuation(fetched)

    async def _make_room(self, new: Draft) -> None:
        limit = self._arguments.max_content_chars
        self._drafts.append(new)
        self._asked_chars += sum(new.size)
        # The earlier drafts give way only when all together could overfill the reply.
        drafts = list(self._drafts) if self._asked_chars > MAX_REPLY_CHARS else [new]
        sizes = [draft.size for draft in drafts]
        rooms = share(sizes, DEFAULT_BUDGET_CHARS if limit is None else limit)
        for draft, room in zip(drafts, rooms, strict=True):
            draft.shrink(room)
        for draft in drafts:
            if draft.room.text < draft.page_chars or draft.room != draft.size:
                await self.keep_for_continuation(draft)

    async def _read_in_time(self, url: str, fetched: Fetched) -> Draft:
        by_browser = fetched.page.via == "browser"
        usual = self._settings.browser_timeout if by_browser else self._settings.mcp_timeout
        seconds = self._arguments.timeout_seconds or usual
        earliest = asyncio.get_running_loop().time() + _LEAST_READING_SECONDS
        deadline = max(self._started + seconds, earliest)
        if not (
            self._arguments.query
            or _names_a_part(url, self._arguments)
            or fetched.page.document.syntax
        ):
            # Nothing is searched, and a timer would take longer than the reading.
            return await self._read(url, fetched, deadline)
        try:
            async with asyncio.timeout_at(deadline):
                return await self._read(url, fetched, deadline)
        except TimeoutError:
            message = f"The page was fetched, but searching it did not end within {seconds:g} s."
            raise RefdeskError(Code.TIMEOUT, f"{message} Raise timeout_seconds.") from None

    async def _read(self, url: str, fetched: Fetched, deadline: float) -> Draft:
        page, document, arguments = fetched.page, fetched.page.document, self._arguments
        part = await _part_of(page, url, arguments)
        section = part.section
        result = _without_text(url, fetched, part, arguments)
        if arguments.query:
            await add_answer(result, self._backends, fetched, section, arguments, deadline)
        text, text_offset, text_chars = document.text, 0, section.end - part.start
        if arguments.query:
            text, text_chars = "", len(result.text or "")
        elif part.excerpts:
            text, text_offset = Joined(part.excerpts).text(document.text), part.start
            text_chars = len(text)
        size = Chars(text_chars, len(document.raw_html or ""))
        # Only the first piece of a part has an outline, or a query that found nothing.
        may_have_outline = part.start == section.start and not result.passages
        headings = await _headings_of(document, section) if may_have_outline else ()
        is_found = section.heading or section.warnings or (page.via == "browser" and route_of(url))
        return Draft(
            result=result,
            part=part,
            size=size,
            room=size,
            page_chars=len(document.text),
            text=text,
            text_offset=text_offset,
            headings=headings,
            heading_count=len(headings),
            has_lost_fragment=bool(url.partition("#")[2]) and not is_found,
            uncached=fetched if page.freshness.no_store else None,
        )


def _names_a_part(url: str, arguments: FetchArguments) -> bool:
    return bool(arguments.section) or "#" in url


async def _part_of(page: Page, url: str, arguments: FetchArguments) -> Part:
    """Only looking for a name is worth a thread."""
    if _names_a_part(url, arguments):
        return await in_thread(find_part, page, url, arguments)
    return find_part(page, url, arguments)


async def _headings_of(document: Document, section: Section) -> Sequence[Heading]:
    if document.syntax:
        return await in_thread(outline_headings, document, section.start, section.end)
    return headings_within(document.headings, section.start, section.end)


def _without_text(url: str, fetched: Fetched, part: Part, arguments: FetchArguments) -> PageResult:
    page, document = fetched.page, fetched.page.document
    result = PageResult(
        url=url,
        final_url=page.final_url,
        status=page.status,
        metadata=document.metadata if arguments.include_metadata else None,
        raw_html=document.raw_html,
        via=page.via,
        cached=fetched.cached,
        revision=page.revision,
        warnings=[*document.warnings, *part.section.warnings] or None,
    )
    if heading := part.section.heading:
        result.section = spelled(heading)
        result.total_chars = len(document.text)
    if namesakes := part.section.namesakes:
        places = ", ".join(f'"{spelled(x)}" at offset {x.offset}' for x in namesakes)
        result.warn(f"Other sections match that name too: {places}.")
    if arguments.query and part.excerpts:
        others = ", ".join(shortened(x.name) for x in part.excerpts[1:_MOST_NAMED])
        result.warn(
            f"'query' searched only offsets {part.section.start} to {part.section.end}, and not "
            f"the section's other parts, such as {others}. Leave out 'query' or 'section'."
        )
    return result
