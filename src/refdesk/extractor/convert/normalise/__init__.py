"""Reduce the many ways in which sites write the same thing to one plain form."""

from turbohtml import Document, Element

from refdesk.extractor.convert.normalise.code_blocks import normalise_code_blocks
from refdesk.extractor.convert.normalise.footnotes import mark_footnotes
from refdesk.extractor.convert.normalise.maths import convert_maths
from refdesk.extractor.convert.normalise.visibility import (
    inline_deferred_content,
    remove_hidden,
    remove_non_text,
)
from refdesk.extractor.convert.normalise.widgets import (
    label_tabs,
    mark_admonitions,
    remove_controls,
    remove_permalinks,
)


def normalise(page: Document) -> Element:
    """Rewrite `page` in place to hold only what a reader would read, and return its body."""
    body = page.select_one("body") or Element("body")
    inline_deferred_content(body)
    convert_maths(body)
    remove_non_text(body)
    label_tabs(body)
    normalise_code_blocks(body)
    remove_hidden(body)
    remove_controls(body)
    mark_footnotes(body)
    mark_admonitions(body)
    remove_permalinks(body)
    return body
