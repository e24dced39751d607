"""Turn a response body into a Document."""

import re

import turbohtml

from refdesk.common.document import Document, Heading, Metadata, Style
from refdesk.common.errors import Code, RefdeskError

__all__ = ["convert"]


def convert(body: bytes, content_type: str, url: str, style: Style) -> Document:
    if b"\0" in body[:1024]:
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, "The response is binary data, not text.")
    if "html" not in content_type.lower():
        text = body.decode("utf-8-sig", "replace")
        return Document(text, headings=_headings(text))
    page = turbohtml.parse(body)
    page.resolve_links(page.base_url(url))
    article = page.article()
    content = (style.main_content_only and article.element) or page
    if not style.links:
        content.strip_tags("a")
    text = content.to_markdown()
    metadata = Metadata(article.title or "", article.byline or "", language=article.lang or "")
    return Document(text, metadata, _headings(text), content.html if style.raw_html else None)


def _headings(text: str) -> tuple[Heading, ...]:
    return tuple(
        Heading(found[2], len(found[1]), found.start())
        for found in re.finditer(r"^(#{1,6}) (.+)$", text, re.MULTILINE)
    )
