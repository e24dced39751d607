"""Write a normalised tree as Markdown."""

from turbohtml import Element

from refdesk.common.document import Document
from refdesk.extractor.convert.markdown.outline import Outline
from refdesk.extractor.convert.markdown.writer import Writer


def to_markdown(root: Element, base_url: str, links: bool) -> Document:
    """The text, headings and places. Writing rearranges the tree, so serialise it first."""
    writer = Writer(Outline(root), base_url, links)
    blocks = writer.blocks_of(root)
    if blocks[-1:] == ["---"]:
        blocks.pop()
    return writer.outline.resolve("\n\n".join(blocks))
