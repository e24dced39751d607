"""Shorthands for converting small pages."""

from refdesk.common.document import Document, Style
from refdesk.extractor.convert import convert

URL = "https://example.org/v2/guide/"
SENTENCES = (
    "The council voted on Tuesday to rebuild the harbour wall, which the winter storms had broken.",
    "Engineers expect the work to take two years, and the fleet will move to the north quay.",
    "Most of the money comes from a regional fund, although the town must find a fifth of it.",
    "Residents who spoke at the meeting welcomed the plan, but several asked about lorry traffic.",
    "A first survey of the seabed begins in March, weather permitting, and will last six weeks.",
    "The old lighthouse, closed since the storms, is to reopen once the wall is finished.",
)


def whole(html: str, *, links: bool = True) -> Document:
    style = Style(main_content_only=False, links=links)
    return convert(html.encode(), "text/html; charset=utf-8", URL, style)


def main(html: str, url: str = URL) -> Document:
    return convert(html.encode(), "text/html; charset=utf-8", url, Style())


def paragraphs(sentences: tuple[str, ...] = SENTENCES) -> str:
    following = sentences[1:] + sentences[:1]
    return "".join(f"<p>{a} {b}</p>" for a, b in zip(sentences, following, strict=True))


def site(content: str, head: str = "") -> str:
    """`content` between a menu, a sidebar and a footer, none of them marked by its tag."""
    menu = "".join(f'<li><a href="/{n}">Menu entry {n}</a></li>' for n in range(12))
    stories = "".join(f'<li><a href="/s{n}">Popular story number {n}</a></li>' for n in range(8))
    return (
        f'<html><head>{head}</head><body><div class="header"><ul class="menu">{menu}</ul></div>'
        f'<div class="page">{content}<div class="sidebar"><ul>{stories}</ul></div></div>'
        '<div class="footer"><p>Copyright Example Ltd. All rights reserved.</p></div></body></html>'
    )
