"""Write each signature as code, with the labels that belong to it."""

import re
from collections.abc import Sequence

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.markdown.places import ANCHORS
from refdesk.extractor.convert.tags import HEADINGS, plain_text

# Signatures that stand under their entry's heading, or are that heading.
_SIGNATURES = (
    ".member-signature, div.type-signature, .package-signature, .module-signature, "
    ".tsd-signature, .code-header, .memproto, .compoundTemplParams, p.src, "
    ".memberSignature, .method_details .signature, "
    "h4.name:has(> .type-signature)"
)
# Signatures that begin an entry with no heading of its own, and the rank that they take.
_HEADS = {
    ".pdoc > section > .attr": "h2",
    "span.structfield, .top > p.src, .pdoc .classattr > .attr": "h3",
    ".subs > p.src:has(.def), .method-heading": "h4",
    ".tsd-signatures > li:not(:only-child) > .tsd-signature": "h4",
}
# Definition terms that are signatures.
_TERMS = "dt.def-line, dl.def > dt"
_SELECTOR = ", ".join([_SIGNATURES, *_HEADS, _TERMS, "span.mw-geshi"])

_LABELS = ".mlabel, .fixity"
_SPACE_IN_BRACKETS = re.compile(r"(?<=\() | (?=[),])")


def write_signatures(body: Element) -> None:
    """Replace a signature's links and layout with its plain text, as code."""
    # JSDoc sets "opt" above the line, directly after a parameter's name.
    for mark in body.select("span.signature-attributes"):
        mark.set_text(f" [{mark.text}]")
    for element in body.select(_SELECTOR):
        if element.tag == "pre" or element.select_one(f"pre, {_SIGNATURES}"):
            continue
        if element.tag == "span" and element.has_class("mw-geshi"):
            _write_lines(element)
        elif element.tag == "dt":
            element.add_class("sig")
            # A manual may leave out the category, but its colon is still written.
            for category in element.select(".category, .category-def"):
                if category.text.strip() == ":":
                    category.extract()
        else:
            _write_signature(element)


def _write_lines(element: Element) -> None:
    """Code in a table's cell keeps its lines, as any may end with a comment."""
    if element.closest("code, a") is None:
        lines = [Element("code", None, [Text(line)]) for line in _lines(element)]
        _refill(element, [node for line in lines for node in (Element("br"), line)][1:])


def _write_signature(element: Element) -> None:
    labels = [f" ({plain_text(label)})" for label in element.select(_LABELS)]
    element.remove(_LABELS)
    for cell in element.select("td"):
        cell.append(Text(" "))
    lines = _lines(element)
    tag = next((tag for heads, tag in _HEADS.items() if element.matches(heads)), element.tag)
    if len(lines) > 1 and lines[-1].strip() == "}" and tag not in HEADINGS:
        code = Element("pre", None, [Text("\n".join(lines).replace("\xa0", " "))])
    else:
        element.tag = tag if tag in HEADINGS else "p"
        text = plain_text(element)
        is_laid_out = element.find("table") is not None
        code = Element(
            "code", None, [Text(_SPACE_IN_BRACKETS.sub("", text) if is_laid_out else text)]
        )
    _refill(element, [code, Text("".join(labels))])


def _lines(element: Element) -> list[str]:
    for line_break in element.select("br"):
        line_break.insert_after(Text("\n"))
    return [line for line in element.text.split("\n") if line.strip()]


def _refill(element: Element, content: Sequence[Node]) -> None:
    anchors = [
        Element("a", {"id": x.attr("id") or x.attr("name") or ""}) for x in element.select(ANCHORS)
    ]
    element.clear()
    element.extend([*anchors, *content])
