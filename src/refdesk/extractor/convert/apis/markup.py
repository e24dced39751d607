"""Build the tree of a page from an API's values, for the Markdown writer.

A plain string always becomes a text node, so nothing in it is taken for markup.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from turbohtml import Element, Node, Text

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.tags import CODE_LANGUAGE

Part = Node | str


def element(tag: str, *parts: Part, anchor: str = "") -> Element:
    children = [Text(part) if isinstance(part, str) else part for part in parts]
    return Element(tag, {"id": anchor} if anchor else None, children)


def link(label: str, address: str) -> Part:
    if not re.match(r"https?://", address, re.I):
        return label
    return Element("a", {"href": address}, [Text(label)])


def literal(text: str) -> Part:
    """For text to be copied. An address written so is still there when links are off."""
    return element("code", text) if text else ""


def code_block(code: str, language: str = "") -> Element:
    return Element("pre", {CODE_LANGUAGE: language}, [Text(code)])


def bullets(items: Iterable[Part]) -> Element:
    return element("ul", *(element("li", item) for item in items))


def facts(*rows: tuple[str, Part]) -> Element:
    """A list of names and values, without the rows whose value is empty."""
    return bullets(element("span", f"{name}: ", value) for name, value in rows if value != "")


def finish(
    parts: Iterable[Part], metadata: Metadata, links: bool, warnings: Iterable[str] = ()
) -> Document:
    """The page, under its title. Relative links are resolved against `metadata.url`."""
    root = element("div", element("h1", metadata.title), *parts)
    document = to_markdown(root, metadata.url, links)
    return replace(document, metadata=metadata, warnings=tuple(warnings))
