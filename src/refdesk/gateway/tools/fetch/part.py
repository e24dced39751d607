"""Finds the part of a page that a call asks for."""

from typing import NamedTuple
from urllib.parse import urlsplit

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Page
from refdesk.gateway.reading.sections import Section, section_at_fragment, section_named
from refdesk.gateway.tools.fetch.arguments import FetchArguments


class Part(NamedTuple):
    """The text wanted runs from `start` to the end of `section`."""

    section: Section
    start: int


def find_part(page: Page, url: str, arguments: FetchArguments) -> Part:
    """Raises `RefdeskError`."""
    if arguments.revision and arguments.revision.lower() != page.revision:
        raise RefdeskError(
            Code.CHANGED,
            "The page has changed since that revision. Read it again from the start.",
            {"revision": page.revision},
        )
    if arguments.section:
        section = section_named(page.document, arguments.section)
    else:
        section = section_at_fragment(page.document, urlsplit(url).fragment)
    start = arguments.offset or section.start
    if not section.start <= start <= section.end:
        raise RefdeskError(Code.TOOL_ERROR, _bad_offset(section))
    return Part(section, start)


def _bad_offset(section: Section) -> str:
    if section.heading is None:
        return f"'offset' is past the end of the page, which has {section.end} characters"
    return (
        f"'offset' is outside the section, which runs from {section.start} to {section.end}. "
        "Offsets count from the top of the page; leave out 'section' and any #fragment to go there."
    )
