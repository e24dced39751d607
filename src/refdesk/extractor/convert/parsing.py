"""Parse a page's HTML into a tree."""

import re

import turbohtml

from refdesk.extractor.media import Media

_SELF_CLOSED = re.compile(r"<(a|div|span|script|style|title|iframe|textarea)(\s[^<>]*)?/>")


def parse_page(media: Media) -> turbohtml.Document:
    if media.type.endswith("xml"):
        # In HTML `<script/>` would swallow the rest of the page.
        return parse_html(_SELF_CLOSED.sub(r"<\1\2></\1>", media.text()))
    return _parse(media.body, media.charset)


def parse_html(html: str) -> turbohtml.Document:
    return _parse(html.removeprefix("\ufeff"))


def _parse(html: str | bytes, charset: str | None = None) -> turbohtml.Document:
    # Shadow trees stay templates, because a closed one could not be read once it was attached.
    return turbohtml.parse(
        html,
        encoding=charset,
        detect_encoding=True,
        positions=False,
        allow_declarative_shadow_roots=False,
    )
