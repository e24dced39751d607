"""Finds the part of a page that a call asks for."""

from typing import NamedTuple
from urllib.parse import urlsplit

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Page
from refdesk.gateway.reading.forms import find_fragment, find_section
from refdesk.gateway.reading.sections import Excerpt, Section
from refdesk.gateway.tools.fetch.arguments import FetchArguments


class Part(NamedTuple):
    """The text wanted runs from `start` to the end of `section`.

    If the section is in several places, `excerpts` are what is left of it from `start` on.
    """

    section: Section
    start: int
    excerpts: tuple[Excerpt, ...] = ()


def find_part(page: Page, url: str, arguments: FetchArguments) -> Part:
    """Raises `RefdeskError`."""
    if arguments.revision and arguments.revision.lower() != page.revision:
        raise RefdeskError(
            Code.CHANGED,
            "The page has changed since that revision. Read it again from the start.",
            {"revision": page.revision},
        )
    if arguments.section:
        section = find_section(page.document, arguments.section)
    else:
        section = find_fragment(page.document, urlsplit(url).fragment)
    start = arguments.offset or section.start
    if section.excerpts:
        return Part(section, start, _excerpts_from(section, start))
    if not section.start <= start <= section.end:
        raise RefdeskError(Code.TOOL_ERROR, _bad_offset(section))
    return Part(section, start)


def _excerpts_from(section: Section, start: int) -> tuple[Excerpt, ...]:
    excerpts = (Excerpt("", section.start, section.end), *section.excerpts)
    for number, excerpt in enumerate(excerpts):
        if excerpt.start <= start < excerpt.end:
            has_label = excerpt.has_label and start == excerpt.start
            return excerpt._replace(start=start, has_label=has_label), *excerpts[number + 1 :]
    raise RefdeskError(Code.TOOL_ERROR, _bad_offset(section))


def _bad_offset(section: Section) -> str:
    if section.heading is None:
        return f"'offset' is past the end of the page, which has {section.end} characters"
    return (
        f"'offset' is outside the section, which runs from {section.start} to {section.end}. "
        "Offsets count from the top of the page; leave out 'section' and any #fragment to go there."
    )
