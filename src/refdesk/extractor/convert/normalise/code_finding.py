"""Find what a page shows as a block of code, whichever element holds it."""

import re
from itertools import islice

from turbohtml import Element

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.normalise.code_language import DIAGRAM_LANGUAGES
from refdesk.extractor.convert.normalise.code_source import LINE_CLASSES
from refdesk.extractor.convert.tags import child_elements, classes, has_text

# Editors, viewers and generators that lay code out without one enclosing <pre>.
_VIEWERS = (
    ".CodeMirror-code, .cm-content, .view-lines, .react-code-lines, .crayon-pre, .w3-code, "
    "table.rouge-line-table, table.js-file-line-container, table.diff-table:has(td.blob-code), "
    "table.highlight:has(td.blob-code), td.code > div.container, div.fragment:has(> div.line)"
)
# These give away the element that holds them.
_FIRST_LINES = (
    "div.line:first-child, div.code-line:first-child, div.token-line:first-child, "
    "tbody:first-of-type > tr:first-child > td[class*=lineno]:first-child, "
    "tbody:first-of-type > tr:first-child > td[class*=line-num]:first-child"
)
_BY_TAG = ("pre", "xmp", "listing")
_BY_STYLE = ("white-space", "mono", "courier", "consolas")
_DIAGRAMS = ", ".join(f"div.{name}, div.language-{name}" for name in DIAGRAM_LANGUAGES)
_CANDIDATES = ", ".join([*_BY_TAG, "textarea, code, tt, samp", _VIEWERS, _DIAGRAMS, _FIRST_LINES])
_STYLED = ":is(div, p, span)[style]:is({})".format(", ".join(f"[style*={x} i]" for x in _BY_STYLE))

_BLOCK_NAMES = frozenset({"programlisting", "lstlisting", "verbatim", "preformatted"})
_BLOCK_NAME = re.compile(
    r"(?:[\w-]*[-_])?(?:code[-_]?(?:block|snippet|sample|example|listing|box)|source-?code)"
    r"(?:_[\w-]+)?"
)
# To site builders, a code block is any HTML that was pasted in, such as an advertisement.
_PASTED_HTML = re.compile(r"ct-code-block|code-block-\d|sqs-block")
_LOOSE_NAMES = frozenset(
    {"code", "listing", "screen", "terminal", "console", "highlight", "syntax", "hljs", "shiki"}
    | {"prettyprint", "literallayout", "snippet"}
)
_EXAMPLE_NAMES = _LOOSE_NAMES | _BLOCK_NAMES | {"example", "codeblock", "code-block"}
_MONOSPACE_NAMES = frozenset({"font-mono", "font-monospace", "text-monospace", "monospace", "mono"})
_MONOSPACE = re.compile(r"font(?:-family)?\s*:[^;{}]{0,200}?(?:mono(?![a-rt-z])|courier|consolas)")
_LAST_FONT = re.compile(r"monospace\s*[;}!]")
# Text pasted from Google Docs has `pre` and then `pre-wrap`, of which the second holds.
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre(?![\w-])(?![^{}]{0,40}pre-wrap)")
_KEEPS_SPACES = re.compile(r"white-space\s*:\s*(?:pre(?!-line)|break-spaces)")
_NEVER_IN_CODE = "pre, textarea, h1, h2, h3, h4, h5, h6, ul, dl, table, img, blockquote, p ~ p a"
_NESTED = "pre, xmp, code, tt, samp, div, p, td, table, textarea, span[style*=white-space]"
_LABELS = "a, th, dt, summary, h1, h2, h3, h4, h5, h6"
_HIDDEN_AREAS = "[hidden], [aria-hidden=true], [style*=none], .hidden, .hide"
_LONGEST_MEAN_LINE_CHARS = 100
_LONGEST_SNIPPET_CHARS = 2000
_MOST_STYLED_NAMES = 30


def find_code_blocks(body: Body) -> list[Element]:
    """The outermost blocks, in the page's order."""
    style = _Style(body)
    names = sorted(x for x in style.telling_names if re.fullmatch(r"[a-z_][a-z\d_-]*", x))
    by_name = [f":is(div, p)[class~={name} i]" for name in names[:_MOST_STYLED_NAMES]]
    blocks: list[Element] = []
    nested: set[Element] = set()
    candidates = body.select(f"{_CANDIDATES}, {_STYLED}", by_name)
    for element in candidates:
        if element in nested:
            continue
        block = element if _is_code_block(element, style) else _holder_of_lines(element, style)
        if block is not None:
            blocks.append(block)
            nested.update(block.select(_NESTED))
    return blocks


def is_diagram_source(element: Element) -> bool:
    """Once a script has drawn the diagram, the element holds a picture instead."""
    is_named = any(x.removeprefix("language-") in DIAGRAM_LANGUAGES for x in classes(element))
    return is_named and element.select_one("svg, img, object, pre, div, p") is None


class _Style:
    """The class names on this page that say how their text is set."""

    def __init__(self, body: Body) -> None:
        sheet, present = body.stylesheet, body.class_names
        self.keep_spaces = present & (
            sheet.classes_with(_KEEPS_SPACES) | {"whitespace-pre", "whitespace-pre-wrap"}
        )
        self.keep_lines = self.keep_spaces and present & (
            sheet.classes_with(_KEEPS_LINES) | {"whitespace-pre"}
        )
        self.monospace = present & _MONOSPACE_NAMES
        if self.keep_spaces:
            self.monospace |= present & sheet.classes_with(_LAST_FONT)
        self.blocks = present & _BLOCK_NAMES | {
            name for name in present if "code" in name and _BLOCK_NAME.fullmatch(name[:100])
        }
        self.telling_names = self.keep_lines | self.monospace | self.blocks | present & _LOOSE_NAMES


def _is_code_block(element: Element, style: _Style) -> bool:
    if element.tag in _BY_TAG:
        return True
    if element.tag == "textarea":
        return _shows_text(element)
    if element.tag in ("code", "tt", "samp"):
        return _is_block_of_inline_code(element, style)
    if element.matches(_VIEWERS):
        return True
    if element.tag == "span":
        own = element.attr("style") or ""
        return _KEEPS_LINES.search(own) is not None and "\n" in element.text.strip()
    if element.tag == "td" or not has_text(element) or element.select_one(_NEVER_IN_CODE):
        return False
    if is_diagram_source(element):
        return True
    names, own = set(classes(element)), (element.attr("style") or "").lower()
    is_monospace = bool(names & style.monospace or _MONOSPACE.search(own))
    keeps_spaces = bool(names & style.keep_spaces or _KEEPS_SPACES.search(own))
    if is_monospace and keeps_spaces:
        return True
    if not _holds_only_lines(element):
        return False
    if names & style.blocks:
        return not _PASTED_HTML.search(element.attr("class") or "")
    has_newlines = "\n" in element.text.strip()
    if names & style.keep_lines or _KEEPS_LINES.search(own):
        return has_newlines
    if is_monospace:
        # Some sites set their prose in such a font too, and then the lines are paragraphs.
        lines = len(element.select(":scope > div, br")) + _has_breaks(element)
        return lines > 1 and len(element.text) < lines * _LONGEST_MEAN_LINE_CHARS
    is_wrapped_prose = element.tag == "p" or "highlight" in names
    return bool(names & _LOOSE_NAMES) and (
        any(not LINE_CLASSES.isdisjoint(classes(line)) for line in child_elements(element))
        or (not is_wrapped_prose and _has_breaks(element))
        or (has_newlines and (keeps_spaces or "code" in names) and element.find("div") is None)
    )


def _holder_of_lines(first: Element, style: _Style) -> Element | None:
    if first.tag not in ("div", "td") or not first.matches(_FIRST_LINES):
        return None
    holder = first.closest("table") if first.tag == "td" else first.parent
    if not isinstance(holder, Element) or holder.select_one(_NEVER_IN_CODE):
        return None
    if first.tag == "td":
        return holder if first.matches("tr:has(> :nth-child(2):last-child) > *") else None
    # Verse has lines too.
    around = [each for each in islice(first.ancestors, 3) if isinstance(each, Element)]
    is_code = not first.has_class("line") or any(
        not style.blocks.isdisjoint(classes(each)) or each.has_class("code") for each in around
    )
    return holder if is_code and holder.tag == "div" and _holds_only_lines(holder) else None


def _holds_only_lines(element: Element) -> bool:
    """A wrapper holds a title or a toolbar too, and those are unlike each other."""
    lines = [child for child in child_elements(element) if child.tag in ("div", "p")]
    if len({tuple(classes(line)[:1]) for line in lines}) > 1:
        return all(not LINE_CLASSES.isdisjoint(classes(line)) for line in lines)
    if len(lines) == 1 and lines[0].find("div"):
        return _holds_only_lines(lines[0])
    return True


def _has_breaks(element: Element) -> bool:
    return element.find("br") is not None and len(list(islice(element.stripped_strings, 2))) == 2


def _is_block_of_inline_code(code: Element, style: _Style) -> bool:
    parent = code.parent
    if not isinstance(parent, Element):
        return False
    has_newlines = "\n" in code.text.strip()
    has_lines = code.select_one("br, div, .line") is not None
    if not (has_newlines or has_lines or parent.tag == "div" or code.next_sibling is None):
        return False
    if code.find("pre") or parent.tag == "td" or parent.matches(_LABELS):
        return False
    if has_lines and (_has_breaks(code) or len(code.select(":scope > :is(div, .line)")) > 1):
        return parent.closest(_LABELS) is None
    own = code.attr("style") or ""
    keeps_spaces = style.keep_spaces.intersection(classes(code)) or _KEEPS_SPACES.search(own)
    if has_newlines and (keeps_spaces or code.matches(":not(p, li) > [class*=language-]")):
        return True
    neighbours = [*islice(code.previous_siblings, 3), *islice(code.next_siblings, 3)]
    if len(neighbours) > 2 or any(map(has_text, neighbours)):
        return False
    box = parent.parent if parent.tag == "p" else parent
    if isinstance(box, Element) and box.tag == "div" and _EXAMPLE_NAMES.intersection(classes(box)):
        return True
    return has_newlines and parent.tag not in ("p", "li", "span", "dd")


def _shows_text(area: Element) -> bool:
    """A box to write in is empty, or holds a prompt of one line."""
    if area.matches(_HIDDEN_AREAS) or not has_text(area):
        return False
    is_for_code = "code" in f"{area.attr('class')} {area.attr('id')} {area.attr('name')}".lower()
    # News sites offer the HTML of a whole article for republishing.
    if area.text.lstrip().startswith("<") and len(area.text) > _LONGEST_SNIPPET_CHARS:
        return is_for_code
    return is_for_code or area.matches("[readonly], [disabled]") or "\n" in area.text.strip()
