"""Convert an HTML page: shape its posts and entries, choose its content and write it."""

from collections.abc import Callable
from dataclasses import replace

import turbohtml

from refdesk.common.document import Document, Style
from refdesk.extractor.convert.content import keep_main_content
from refdesk.extractor.convert.content.model import Model
from refdesk.extractor.convert.declared_text import add_declared_article
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.metadata import read_metadata
from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.reference import shape_entries
from refdesk.extractor.convert.threads import shape_thread


def convert_page(
    page: turbohtml.Document,
    url: str,
    style: Style,
    model: Model | None = None,
    after_step: Callable[..., None] = lambda *_: None,
) -> Document:
    """Consumes `page`. A `model` replaces the shipped one, for cross-validation.

    `after_step` is called with each step and the body or the choice that it left, for `trace.py`.
    """
    raw_html = page.html if style.raw_html and not style.main_content_only else None
    declared = Declarations(page, url)
    body = page.select_one("body") or turbohtml.Element("body")
    warnings = add_declared_article(body, declared)
    warnings += shape_thread(body, declared, style.main_content_only)
    after_step(shape_thread, body)
    searchable = normalise(page, after_step, keep_landmarks=not style.main_content_only)
    metadata = read_metadata(declared, searchable)
    shape_entries(searchable, after_step)
    body = searchable.element
    if style.main_content_only:
        warnings += keep_main_content(body, declared, metadata.title, model, after_step)
        raw_html = body.inner_html.strip() if style.raw_html else None
    document = to_markdown(body, declared.base_url, style.links)
    return replace(document, metadata=metadata, raw_html=raw_html, warnings=warnings)
