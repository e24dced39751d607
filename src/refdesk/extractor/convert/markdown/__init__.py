"""Write a normalised tree as Markdown."""

from turbohtml import Element

from refdesk.common.document import Document
from refdesk.extractor.convert.markdown.outline import Outline
from refdesk.extractor.convert.markdown.writer import Writer


def to_markdown(root: Element, base_url: str, links: bool) -> Document:
    """The text, headings and places. Writing rearranges the tree, so serialise it first."""
    writer = Writer(Outline(root), base_url, links)
    try:
        blocks = writer.blocks_of(root)
    finally:
        # They refer back to the writer. The garbage collector cannot see how large a tree is, so
        # one that is left in a cycle would stay for many pages.
        writer.handlers.clear()
    if blocks[-1:] == ["---"]:
        blocks.pop()
    return writer.outline.resolve("\n\n".join(blocks))
