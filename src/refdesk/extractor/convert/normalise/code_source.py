"""Read the exact source out of a code block's markup."""

import re
from collections.abc import Iterator
from itertools import pairwise

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.normalise.diffs import MAY_BE_SIGNED, Piece, sign_of
from refdesk.extractor.convert.normalise.popups import POPUPS, is_popup
from refdesk.extractor.convert.tags import BLOCKS, classes

GUTTERS = (
    "[class*=lineno i], [class*=linenum i], [class*=line-num i], [class*=line_num i], "
    "[class*=gutter], .ln, .lnt, .lnr, .blob-num, .listing_lines, .select-none, "
    "[style*=user-select], [aria-hidden=true], span[style*=padding-right]"
)
LINE_CLASSES = frozenset({"line", "code-line", "token-line", "ec-line", "cm-line", "giallo-l"})

_FURNITURE = (
    "button, [role=button], .copybutton, .copy-button, .CodeMirror-gutter-wrapper, "
    ".line-numbers-rows, .twoslash-popup-container, .hljs-ln-numbers, [hidden], div.ttc, "
    "a.test-arrow, span.boring, .sr-only, span[style*='display:none'], "
    "span[style*='display: none']"
)
_LINE_TAGS = BLOCKS - {"td", "th"}
_DIGITS = re.compile(r"[\d\s.:|]*")
_LEADING_NEWLINE = re.compile(r"\A[ \t]*\n")
_SPACES = re.compile(r"[ \t\n]+")
# Most blocks hold none of these, and need not be walked.
_MORE_THAN_TOKENS = ", ".join(
    [
        "br, div, p, tr, li, pre, [data-line]",
        *(f".{name}" for name in sorted(LINE_CLASSES)),
        *(_FURNITURE, GUTTERS, POPUPS, MAY_BE_SIGNED),
    ]
)


def source_pieces(block: Element) -> list[Piece]:
    """The block's text, without line numbers, buttons and tooltips. This consumes the block."""
    if block.matches("p > :is(code, tt):not(:has(br), [class], [style])"):
        _collapse_spaces(block)
    if block.select_one(_MORE_THAN_TOKENS) is None:
        return [Piece(block.text, "")]
    for element in block.select(_FURNITURE):
        if element.find("code") is None or not element.matches("button, [role=button]"):
            element.extract()
    for element in block.select(POPUPS):
        if is_popup(element):
            element.extract()
    _remove_gutters([each for each in block.select(GUTTERS) if _is_gutter(each)])
    _remove_unmarked_line_numbers(block)
    if block.tag != "pre":
        _remove_markup_newlines(block)
    return list(_pieces(block))


def _is_gutter(element: Element) -> bool:
    """Classes such as `line-numbers` also mark the code that has them, so look at the text."""
    text = element.text
    if element.tag in ("code", "tr") or not _DIGITS.fullmatch(text):
        return False
    return any(map(str.isdigit, text)) or (element.tag in ("div", "td") and not text)


def _remove_gutters(gutters: list[Element]) -> None:
    """Some tools set every number off with a no-break space, which is not the code's."""
    following = [gutter.next_sibling for gutter in gutters]
    spaced = [node for node in following if isinstance(node, Text) and node.data[:1] == "\xa0"]
    if len(spaced) == len(gutters):
        for node in spaced:
            node.data = node.data[1:]
    for gutter in gutters:
        gutter.extract()


def _remove_unmarked_line_numbers(block: Element) -> None:
    """Rows of two cells whose first cells count upwards, whatever their classes."""
    numbers = []
    for row in block.iter_elements(("div", "tr")):
        if len(row) == 2 and isinstance(cell := row[0], Element) and isinstance(row[1], Element):
            is_token = "token" in classes(cell) or "color" in (cell.attr("style") or "")
            if not is_token and len(text := cell.text.strip()) < 7 and text.isdecimal():
                numbers.append(cell)
    if len(numbers) > 1 and counts_up([cell.text for cell in numbers]):
        for cell in numbers:
            cell.extract()


def counts_up(numbers: list[str]) -> bool:
    return all(int(second) == int(first) + 1 for first, second in pairwise(numbers))


def _remove_markup_newlines(block: Element) -> None:
    """Where elements make the lines, the newlines between those elements only lay out the HTML."""
    if block.select_one("div, p, tr, li"):
        for node in block.descendants:
            if isinstance(node, Text) and "\n" in node.data and not node.data.strip(" \t\n"):
                node.data = ""
    following = [line_break.next_sibling for line_break in block.iter_elements("br")]
    starts = [x for x in following if isinstance(x, Text) and _LEADING_NEWLINE.match(x.data)]
    for node in starts:
        node.data = _LEADING_NEWLINE.sub("", node.data)
    # Blogs keep the author's indentation, and then some line starts at the margin.
    is_at_margin = any(node.data[:1] not in (" ", "\t") for node in starts if node.data)
    if starts and (not is_at_margin or "\xa0" in block.text):
        _collapse_spaces(block)


def _collapse_spaces(block: Element) -> None:
    """Leave the spaces that a browser shows in ordinary text."""
    last: Text | None = None
    for node in [*block.descendants, Element("br")]:
        if isinstance(node, Text):
            text = _SPACES.sub(" ", node.data)
            node.data = text if last and not last.data.endswith(" ") else text.lstrip(" ")
            last = node if node.data else last
        elif isinstance(node, Element) and (node.tag == "br" or node.tag in _LINE_TAGS) and last:
            last.data, last = last.data.rstrip(" "), None


def _pieces(block: Element) -> Iterator[Piece]:
    """A line element ends its line, unless the markup has a line break there already."""
    stack: list[tuple[Iterator[Node], bool, str]] = [(_children(block), False, "")]
    last = ""  # The last text of the current line element, or empty at its start.
    break_is_due = False
    while stack:
        children, _, sign = stack[-1]
        node = next(children, None)
        if node is None:
            break_is_due |= stack.pop()[1] and not last.endswith("\n")
        elif isinstance(node, Element) and node.tag != "br":
            sign = sign_of(node) or sign
            if is_line := _is_line(node):
                if break_is_due or (last and not last.endswith("\n")):
                    yield Piece("\n", "")
                last, break_is_due = "", False
            stack.append((_children(node), is_line, sign))
        elif isinstance(node, Element) or (isinstance(node, Text) and node.data):
            last = node.data if isinstance(node, Text) else "\n"
            if break_is_due and not last.startswith("\n"):
                yield Piece("\n", "")
            yield Piece(last, sign)
            break_is_due = False


def _children(element: Element) -> Iterator[Node]:
    """The space between a table's cells is never shown."""
    if element.tag in ("table", "tbody", "tr"):
        return (child for child in element if isinstance(child, Element))
    return iter(element)


def _is_line(element: Element) -> bool:
    return (
        element.tag in _LINE_TAGS
        or element.attr("data-line") is not None
        or not LINE_CLASSES.isdisjoint(classes(element))
    )
