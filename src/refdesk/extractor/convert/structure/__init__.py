"""Finds the definitions of source code and the nodes of JSON and YAML. The text is not changed."""

from refdesk.common.document import Document
from refdesk.extractor.convert.structure.languages import LANGUAGES


def convert_structured(text: str, syntax: str) -> Document:
    """A file that is malformed, or in a language that has no parser here, gets no headings."""
    # Most workers never need these parsers.
    if syntax in ("json", "yaml"):
        from refdesk.extractor.convert.structure.data import convert_data  # noqa: PLC0415

        return convert_data(text, syntax)
    if syntax in LANGUAGES:
        from refdesk.extractor.convert.structure.code import convert_code  # noqa: PLC0415

        return convert_code(text, syntax)
    return Document(text, syntax=syntax)
