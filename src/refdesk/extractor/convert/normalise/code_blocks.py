"""Rewrite every kind of code block as a bare <pre> that holds the exact source."""

import html
import re
from collections import Counter
from textwrap import dedent

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.normalise.code_finding import find_code_blocks, is_diagram_source
from refdesk.extractor.convert.normalise.code_language import code_language
from refdesk.extractor.convert.normalise.code_source import source_pieces
from refdesk.extractor.convert.normalise.code_surroundings import tidy_surroundings
from refdesk.extractor.convert.normalise.diffs import Piece, as_diff
from refdesk.extractor.convert.tags import CODE_LANGUAGE, child_elements, identity

_VIEWER_FURNITURE = ".CodeMirror-measure, .CodeMirror-gutters, .cm-gutters, .react-line-numbers"
# Javadoc also puts one after a method's name, where a line may break.
_PADDING = re.compile(r"(?<![^\n])\u200b(?![^\n])|(?<=\w)\u200b(?=\()")
_PADDED_LINE = re.compile("(?<![^\n]) (?![^\n])")


def normalise_code_blocks(body: Body) -> None:
    """Keep a code block's source, without its line numbers and toolbar."""
    body.remove(_VIEWER_FURNITURE)
    sources = set()
    # An editor keeps a second copy of its code in a text area, so those come last.
    for block in sorted(find_code_blocks(body), key=lambda block: block.tag == "textarea"):
        if block.parent is None:
            continue
        if block.tag == "textarea" and "".join(block.text.split()) in sources:
            block.extract()
            continue
        versions = _versions(block)
        plain = [_plain_block(version) for version in versions]
        plain[0].attrs.update(identity(block))
        block.replace_with(*plain)
        tidy_surroundings(plain[0])
        plain[0].insert_before(*_anchors(block, plain[0].text.count("\n")))
        sources.add("".join(plain[0].text.split()))


def _versions(block: Element) -> list[Element]:
    """Node.js's manual puts a sample's ESM and CommonJS versions in one <pre>."""
    codes = [child for child in child_elements(block) if child.tag == "code"]
    if len(codes) > 1 and all("language-" in (code.attr("class") or "") for code in codes):
        return codes
    return [block]


def _plain_block(block: Element) -> Element:
    language = code_language(block)
    if block.tag != "pre" and is_diagram_source(block):
        # The tags in a diagram's labels are a part of its source.
        pieces = [Piece(dedent(html.unescape(block.inner_html)), "")]
    else:
        pieces = source_pieces(block)
    if source := as_diff(pieces, language):
        language = "diff"
    else:
        source = "".join(piece.text for piece in pieces)
    # Pages indent with no-break spaces, and pad empty lines so that they keep their height.
    source = _PADDING.sub("", source).replace("\xa0", " ")
    if block.tag != "pre":
        source = _PADDED_LINE.sub("", source)
    return Element("pre", {CODE_LANGUAGE: language}, [Text(source)])


def _anchors(block: Element, line_count: int) -> list[Element]:
    """The ids inside a block, but for those that number its lines."""
    names = [x.attr("id") or x.attr("name") or "" for x in block.select("[id], a[name]")]
    stems = [name.rstrip("0123456789") for name in names]
    counts = Counter(stems)
    return [
        Element("a", {"id": name})
        for name, stem in zip(names, stems, strict=True)
        if name and (name == stem or 2 * counts[stem] < line_count)
    ]
