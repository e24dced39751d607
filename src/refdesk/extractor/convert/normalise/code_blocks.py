"""Rewrite every highlighter's code block as a bare <pre> that holds the exact source."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.normalise.code_language import code_language
from refdesk.extractor.convert.tags import BLOCKS, CODE_LANGUAGE, classes

# Editors and viewers that lay code out without one enclosing <pre>.
_VIEWERS = (
    ".CodeMirror-code, .cm-content, .view-lines, .react-code-lines, .crayon-pre, .w3-code, "
    "table.rouge-line-table, table.js-file-line-container, "
    "table.highlight:has(td.blob-code), td.code > div.container"
)
_CANDIDATES = f"pre, xmp, listing, {_VIEWERS}, div > code:only-child, div[style*='white-space']"
_VIEWER_FURNITURE = ".CodeMirror-measure, .CodeMirror-gutters, .cm-gutters, .react-line-numbers"
_FURNITURE = (
    "button, [role=button], .copybutton, .copy-button, .CodeMirror-gutter-wrapper, "
    ".line-numbers-rows, .twoslash-popup-container, .hljs-ln-numbers, [hidden]"
)
_GUTTERS = (
    "[class*=lineno i], [class*=linenum i], [class*=line-num i], [class*=line_num i], "
    "[class*=gutter], .ln, .lnt, .blob-num, .select-none, [style*=user-select], "
    "[aria-hidden=true], span[style*=padding-right]"
)
_LINE_CLASSES = frozenset({"line", "code-line", "token-line", "ec-line", "cm-line", "giallo-l"})
_LINES = ", ".join(["br, div, p, tr, li, pre, [data-line]", *(f".{c}" for c in _LINE_CLASSES)])
_NEEDS_CARE = f"{_LINES}, {_FURNITURE}, {_GUTTERS}"
_LINE_TAGS = BLOCKS - {"td", "th"}
_PRESERVES_SPACE = re.compile(r"white-space\s*:\s*pre", re.I)
_PADDING = re.compile("(?<![^\n])\u200b(?![^\n])")
_DIGITS = re.compile(r"[\d\s.:|]*")
_TOOLBAR_WORDS = frozenset({"copy", "copied", "copied!", "code", "to", "clipboard", "edit"})


def normalise_code_blocks(body: Element) -> None:
    """Keep a code block's source, without its line numbers and toolbar."""
    blocks = [block for block in body.select(_CANDIDATES) if _is_code_block(block)]
    if not blocks:
        return
    body.remove(_VIEWER_FURNITURE)
    nested: set[Element] = set()
    for block in blocks:
        if block in nested or block.parent is None:
            continue
        nested.update(block.select(_CANDIDATES))
        plain = [_plain_block(version) for version in _versions(block)]
        block.replace_with(*plain)
        _remove_surroundings(plain[0])


def _is_code_block(element: Element) -> bool:
    if element.tag == "code":
        parent = element.parent
        is_multiline = "\n" in element.text.strip() or element.find("br") is not None
        return is_multiline and parent is not None and parent.text.strip() == element.text.strip()
    style = element.attr("style") or ""
    if element.tag == "div" and "white-space" in style and not element.matches(_VIEWERS):
        return bool(_PRESERVES_SPACE.search(style)) and "mono" in style.lower()
    return True


def _versions(block: Element) -> list[Element]:
    """Node.js's manual puts a sample's ESM and CommonJS versions in one <pre>."""
    codes = [child for child in block if isinstance(child, Element) and child.tag == "code"]
    if len(codes) > 1 and all("language-" in (code.attr("class") or "") for code in codes):
        return codes
    return [block]


def _plain_block(block: Element) -> Element:
    attributes = {CODE_LANGUAGE: code_language(block)}
    if block.select_one(_NEEDS_CARE) is None:
        source = block.text
    else:
        block.remove(_FURNITURE)
        for gutter in block.select(_GUTTERS):
            if _is_gutter(gutter):
                gutter.extract()
        _remove_unmarked_line_numbers(block)
        source = "".join(_source_pieces(block))
    # Pages indent with no-break spaces and pad empty lines with zero-width ones.
    source = _PADDING.sub("", source).replace("\xa0", " ")
    return Element("pre", attributes, [Text(source)])


def _is_gutter(element: Element) -> bool:
    """Classes such as `line-numbers` also mark the code that has them, so look at the text."""
    text = element.text
    if element.tag in ("code", "tr") or not _DIGITS.fullmatch(text):
        return False
    return any(map(str.isdigit, text)) or (element.tag in ("div", "td") and not text)


def _remove_unmarked_line_numbers(block: Element) -> None:
    """Rows of two cells whose first cells count upwards, whatever their classes."""
    numbers = []
    for row in block.iter_elements(("div", "tr")):
        if len(row) == 2 and isinstance(cell := row[0], Element) and isinstance(row[1], Element):
            is_token = "token" in classes(cell) or "color" in (cell.attr("style") or "")
            if not is_token and len(text := cell.text.strip()) < 7 and text.isdecimal():
                numbers.append(cell)
    if len(numbers) > 1 and _counts_up([cell.text for cell in numbers]):
        for cell in numbers:
            cell.extract()


def _counts_up(numbers: list[str]) -> bool:
    return all(int(second) == int(first) + 1 for first, second in pairwise(numbers))


def _source_pieces(block: Element) -> Iterator[str]:
    """A line element ends its line, unless the markup has a line break there already."""
    stack: list[tuple[Iterator[Node], bool]] = [(_children(block), False)]
    last = ""  # The last text of the current line element, or empty at its start.
    break_is_due = False
    while stack:
        node = next(stack[-1][0], None)
        if node is None:
            break_is_due |= stack.pop()[1] and not last.endswith("\n")
        elif isinstance(node, Element) and node.tag != "br":
            if is_line := _is_line(node):
                if break_is_due or (last and not last.endswith("\n")):
                    yield "\n"
                last, break_is_due = "", False
            stack.append((_children(node), is_line))
        elif isinstance(node, Element) or (isinstance(node, Text) and node.data):
            last = node.data if isinstance(node, Text) else "\n"
            if break_is_due and not last.startswith("\n"):
                yield "\n"
            yield last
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
        or not _LINE_CLASSES.isdisjoint(classes(element))
    )


def _remove_surroundings(block: Element) -> None:
    """Remove the gutter and toolbar that stand beside a block, inside its own wrappers."""
    labels = _TOOLBAR_WORDS | {block.attr(CODE_LANGUAGE)}
    line_count = block.text.strip("\n").count("\n") + 1
    inner = block
    for wrapper in list(islice(block.ancestors, 4)):
        # Iterating over the wrapper would first list all its children, which may be the page's.
        siblings = islice(chain(inner.previous_siblings, inner.next_siblings), 9)
        if not isinstance(wrapper, Element) or len(list(siblings)) == 9:
            return
        if wrapper.tag not in ("div", "figure", "td", "tr", "code"):
            return
        for other in list(wrapper):
            if other == inner or not isinstance(other, Element | Text):
                continue
            words = " ".join(islice(other.stripped_strings, line_count + 8)).lower().split()
            if not words:
                continue
            if isinstance(other, Element) and (
                _is_toolbar(other, words, labels) or _numbers_lines(other, words, line_count, inner)
            ):
                other.extract()
            elif len(words) > 3 or wrapper.tag == "tr":
                return
        inner = wrapper


def _is_toolbar(element: Element, words: list[str], labels: frozenset[str | None]) -> bool:
    if element.tag not in ("div", "span", "a") or element.find("pre"):
        return False
    return labels.issuperset(words) or element.matches(".toolbar, span.lang, .language-name")


def _numbers_lines(element: Element, words: list[str], line_count: int, code: Element) -> bool:
    if not all(word.isdecimal() and len(word) < 7 for word in words) or not _counts_up(words):
        return False
    # A column of numbers after the code is its output.
    is_gutter = element.matches(_GUTTERS) or len(words) == line_count > 1
    return is_gutter and code in element.next_siblings
