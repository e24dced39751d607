"""Turn what a person wrote, in HTML, Markdown or reStructuredText, into a part of a page."""

import re
from collections.abc import Callable
from itertools import pairwise
from urllib.parse import urljoin

from markdown_it import MarkdownIt
from turbohtml import Element

from refdesk.extractor.convert.apis.markup import code_block, element
from refdesk.extractor.convert.declared_text import clean
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.parsing import parse_html
from refdesk.extractor.convert.source_text import convert_source_text
from refdesk.extractor.convert.tags import HEADINGS
from refdesk.extractor.convert.threads.writing import demote

_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_RST_TITLE = re.compile(r"(?:([^\w\s])\1+[ \t]*\n(?=.*\n\1))?.*\n.*\n?")
_NOT_RELATIVE = re.compile(r"#|//|[a-z][a-z0-9+.-]*:", re.I)


def from_html(html: str) -> Element:
    """Each text is parsed alone, so that a tag which it leaves open cannot swallow the next."""
    page = parse_html(f"<body>{clean(html)}")
    # GitHub puts a heading's anchor after it, where it would mark only the text that follows.
    for anchor in page.select(".markdown-heading > a.anchor"):
        if isinstance(heading := anchor.previous_sibling, Element) and heading.tag in HEADINGS:
            heading.insert(0, anchor)
    # Pictures come through a proxy whose long addresses say nothing.
    for image in page.select("img[data-canonical-src]"):
        if (around := image.closest("a")) and around.attr("href") == image.attr("src"):
            del around.attrs["href"]
        image.attrs["src"] = image.attr("data-canonical-src") or ""
    body = element("div", *normalise(page).element)
    demote(list(body.iter_elements(HEADINGS)))
    return body


def from_markdown(text: str) -> Element:
    return from_html(_MARKDOWN.render(text))


def from_rst(text: str) -> Element:
    """Titles become headings. The rest stays as it was written, in code blocks."""
    text = text.replace("\r\n", "\n")
    titles = convert_source_text(text, "text/x-rst", "").headings
    offsets = [*(title.offset for title in titles), len(text)]
    body = element("div", code_block(text[: offsets[0]], "rst"))
    for title, (start, end) in zip(titles, pairwise(offsets), strict=True):
        heading = element(f"h{min(title.level + 2, 6)}", title.text, anchor=title.anchors[-1])
        body.extend([heading, code_block(_RST_TITLE.sub("", text[start:end], count=1), "rst")])
    return body


def resolve_in_repository(body: Element, repository_url: str, ref: str, folder: str) -> None:
    """Resolves links as GitHub does, where `/` is the repository's root. The parts are quoted."""

    def resolve(target: str, is_image: bool) -> str:
        root = f"{repository_url}/{'raw' if is_image else 'blob'}/{ref}/"
        base = root if target.startswith("/") or not folder else f"{root}{folder}/"
        return urljoin(base, target.lstrip("/"))

    _rewrite_relative(body, resolve)


def drop_relative_links(body: Element) -> None:
    """For a text whose folder is unknown, where they would lead to the wrong place."""
    _rewrite_relative(body, lambda *_: "")


def _rewrite_relative(body: Element, rewrite: Callable[[str, bool], str]) -> None:
    for node in body.select("a[href], img[src]"):
        name = "href" if node.tag == "a" else "src"
        target = (node.attr(name) or "").strip()
        if target and not _NOT_RELATIVE.match(target):
            node.attrs[name] = rewrite(target, node.tag == "img")
