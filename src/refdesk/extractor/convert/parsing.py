"""Parse a page's HTML into a tree."""

import re

import turbohtml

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
