"""Write an RSS or Atom feed as one section an entry."""

import re
from dataclasses import replace
from html import escape, unescape

import turbohtml
from turbohtml import Element, Entry, Text
from turbohtml.extract import feed as parse_feed

from refdesk.common.document import Document, Metadata, Style
from refdesk.common.urls import MAX_URL_CHARS
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.tags import HEADINGS

_CDATA = r"(?><!\[CDATA\[(.*?)(?:\]\]>|\Z))"
# Any other CDATA section is matched too, so that nothing inside it is taken for an element.
_TEXT_CONSTRUCT = re.compile(
    rf"{_CDATA}|(?P<start><(?P<tag>(?:atom:)?(?:content|summary|subtitle)|description)"
    rf"(?:\s[^<>]*)?(?<!/)>)(?P<text>(?:[^<]++|{_CDATA})*)(?=</(?P=tag)>)",
    re.S,
)
_TYPE = re.compile(r"""\stype\s*=\s*["']([^"']*)""")
_SIGN_OF_HTML = re.compile(r"</\w+>|<(?:p|br|hr|img|li)(?:\s[^<>]*)?/?>|&#?\w+;")


def convert_feed(xml: str, url: str, style: Style) -> Document | None:
    """None if the XML is not a feed after all."""
    feed = parse_feed(_TEXT_CONSTRUCT.sub(_as_html, xml.lstrip()))
    if feed is None or not (feed.title or feed.entries):
        return None
    title = " ".join((feed.title or "").split())
    root = Element("div", None, [Element("h1", None, [Text(title)]), _body(feed.description)])
    for entry in feed.entries:
        root.extend(_entry(entry))
    document = to_markdown(root, url, style.links)
    metadata = Metadata(title, date=parse_date(feed.updated or ""), url=feed.link or "")
    return replace(document, metadata=metadata, raw_html=xml if style.raw_html else None)


def _as_html(element: re.Match[str]) -> str:
    """Rewrite plain text as HTML, which is what the parser's results are taken for.

    Text with no declared type may be either: RSS does not say, and many Atom feeds forget to.
    """
    if not element["tag"]:
        return element[0]
    pieces = re.split(_CDATA, element["text"], flags=re.S)
    text = "".join(piece if n % 2 else unescape(piece) for n, piece in enumerate(pieces))
    declared = _TYPE.search(element["start"])
    is_plain = declared[1] in ("text", "text/plain") if declared else not _SIGN_OF_HTML.search(text)
    if not is_plain:
        return element[0]
    return element["start"] + escape(escape(text.strip()).replace("\n", "<br>"))


def _entry(entry: Entry) -> list[Element]:
    link = Element("a", {"href": entry.link or ""}, [Text(entry.title or entry.link or "")])
    facts = filter(None, [parse_date(entry.published or entry.updated or ""), entry.author])
    content = entry.content if isinstance(entry.content, str) else None
    body = _body(content or entry.summary)
    if entry.link and len(entry.link) > MAX_URL_CHARS:
        # Each relative link would repeat that address.
        body.rewrite_links(lambda link: link if link.startswith(("http://", "https://")) else "")
    elif entry.link and entry.link.startswith(("http://", "https://")):
        body.resolve_links(entry.link)
    return [Element("h2", None, [link]), Element("p", None, [Text(", ".join(facts))]), body]


def _body(html: str | None) -> Element:
    """An entry's own headings rank below its title."""
    body = normalise(turbohtml.parse(html or "", positions=False)).element
    for heading in list(body.iter_elements(HEADINGS)):
        heading.tag = f"h{min(int(heading.tag[1]) + 2, 6)}"
    return body
