"""The forms of `section` and `#fragment` for source, data, lines and changelogs."""

from urllib.parse import unquote

from refdesk.common.document import Document
from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.reading.forms.changelog import release_range
from refdesk.gateway.reading.forms.data import data_section
from refdesk.gateway.reading.forms.definitions import definition_section
from refdesk.gateway.reading.forms.lines import line_range
from refdesk.gateway.reading.sections import Section, section_at_fragment, section_named, whole_page


def find_section(document: Document, name: str) -> Section:
    """Raises `not_found` with near names."""
    return _in_special_form(document, name) or section_named(document, name)


def find_fragment(document: Document, fragment: str) -> Section:
    """The whole page, if the fragment names nothing."""
    if not fragment:
        return whole_page(document)
    name = unquote(fragment).partition(":~:")[0].strip()
    try:
        section = _in_special_form(document, name) if name.strip("/") else None
    except RefdeskError as miss:
        warning = f"The #fragment was not found, so this is the page from its top. {miss.message}"
        return whole_page(document)._replace(warnings=(warning,))
    return section or section_at_fragment(document, fragment)


def _in_special_form(document: Document, name: str) -> Section | None:
    if lines := line_range(document, name):
        return lines
    if not document.syntax:
        return release_range(document, name)
    if document.structure and document.syntax in ("json", "yaml"):
        return data_section(document, name)
    if document.headings:
        return definition_section(document, name)
    raise RefdeskError(
        Code.NOT_FOUND,
        f"The file is read as plain text, because no {document.syntax} structure was found in it. "
        "It may be malformed or cut short. Use 'query', or lines such as \"L20-L40\".",
    )
