"""Convert an HTML page: read its metadata, normalise it, choose its content and write it."""

import re
from collections.abc import Callable

import turbohtml

from refdesk.common.document import Document, Style
from refdesk.extractor.convert.content import keep_main_content
from refdesk.extractor.convert.content.model import Model
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.metadata import read_metadata
from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.media import Media

_SELF_CLOSED = re.compile(r"<(a|div|span|script|style|title|iframe|textarea)(\s[^<>]*)?/>")


def parse_page(media: Media) -> turbohtml.Document:
    if media.type.endswith("xml"):
        # In HTML `<script/>` would swallow the rest of the page.
        return parse_html(_SELF_CLOSED.sub(r"<\1\2></\1>", media.text()))
    return turbohtml.parse(
        media.body, encoding=media.charset, detect_encoding=True, positions=False
    )


def parse_html(html: str) -> turbohtml.Document:
    return turbohtml.parse(html.removeprefix("\ufeff"), positions=False)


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
    base_url = page.base_url(url)
    declared = Declarations(page, url)
    body = normalise(page, after_step)
    metadata = read_metadata(declared, body)
    if style.main_content_only:
        keep_main_content(body, declared, metadata.title, model, after_step)
        raw_html = body.inner_html.strip() if style.raw_html else None
    text, headings = to_markdown(body, base_url, style.links)
    return Document(text, metadata, headings, raw_html)
