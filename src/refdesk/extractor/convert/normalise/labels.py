"""Put a space between inline elements that only their style sets apart."""

import re
from functools import cache
from itertools import islice

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import BLOCKS, HEADINGS, class_words, classes, has_text

_INLINE = "span, a, code, small, time, label, strong, b, button, em, kbd"
_BADGE_WORDS = frozenset(
    {"badge", "pill", "chip", "lozenge", "stab", "label", "tag", "classifier", "since", "required"}
)
_SPACED_NAMES = frozenset(
    {"block", "d-block"}
    | {f"{side}-{size}" for side in ("ml", "mr", "ms", "me", "mx", "px") for size in range(1, 5)}
)
_CANDIDATES = ", ".join(
    [
        f":is({_INLINE}) + :is({_INLINE})",
        "span[style*=-left], span[style*=block], code.tsd-tag",
        *(f"span.{name}" for name in sorted(_BADGE_WORDS | _SPACED_NAMES)),
        "span[class*=badge i], .flex > span, .inline-flex > span, .d-flex > span",
    ]
)
_SEPARATORS = "span.sep:empty, span.separator:empty, span.divider:empty, span.spacer:empty"
_ROW_NAMES = frozenset({"flex", "inline-flex", "grid", "inline-grid", "d-flex", "sl-flex"})
_ROW_STYLE = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)")
_SPACED_STYLE = re.compile(
    r"display\s*:\s*block|(?:margin|padding)-(?:left|right|inline[a-z-]*)\s*:\s*0?\.?[1-9]"
)
# In these, words are split to colour or to emphasise their parts.
_RUNNING_TEXT = HEADINGS | {"p", "em", "i", "b", "strong", "font", "u"}
_CODE = "code, kbd, samp, tt, var, .sig, .katex"
_LINE_ENDS = BLOCKS | {"br", "img"}
_CLOSING = ".,;:!?)]}%’”'"
_OPENING = "([{$€£#‘“"
_NEAR = 4
_LONGEST_BADGE_CHARS = 40


def separate_labels(body: Body) -> None:
    """Set apart badges, and the items of a row."""
    for separator in body.select(_SEPARATORS):
        separator.set_text(" ")
    row_names = cache(lambda: _ROW_NAMES | body.stylesheet.classes_with(_ROW_STYLE))
    is_row = cache(lambda parent: _is_row(parent, row_names()))
    for element in body.select(_CANDIDATES):
        before, after = element.previous_sibling, element.next_sibling
        if before is None and after is None:
            continue
        before, after = _shown(before, backwards=True), _shown(after, backwards=False)
        joins_before, joins_after = _are_joined(before, element), _are_joined(element, after)
        parent = element.parent
        if not isinstance(parent, Element):
            continue
        if parent.tag in HEADINGS and before is not None and has_text(before):
            _bracket_badge(element)
        if not (joins_before or joins_after) or parent.closest(_CODE):
            continue
        is_apart = _is_set_apart(element)
        if is_apart and joins_after:
            element.insert_after(Text(" "))
        if joins_before and (is_apart or _are_items(before, element, parent) or is_row(parent)):
            element.insert_before(Text(" "))


def _is_set_apart(element: Element) -> bool:
    return bool(
        _is_badge(element)
        or _SPACED_NAMES.intersection(classes(element))
        or _SPACED_STYLE.search(element.attr("style") or "")
    )


def _is_badge(element: Element) -> bool:
    words = class_words(element)
    return not _BADGE_WORDS.isdisjoint(words) and "token" not in words and "hljs" not in words


def _bracket_badge(element: Element) -> None:
    """After a heading's words, a badge would read as more of them."""
    if "badge" in class_words(element) and element.find(True) is None:
        text = element.text.strip()
        if 0 < len(text) < _LONGEST_BADGE_CHARS and text[0] != "(":
            element.set_text(f"({text})")


def _shown(node: Node | None, *, backwards: bool) -> Node | None:
    """The nearest node from here that is not a comment or an empty element such as <wbr>."""
    for _ in range(_NEAR):
        if node is None or type(node) is Text:
            return node
        if isinstance(node, Element):
            if node.tag in _LINE_ENDS:
                break
            if len(node):
                return node
        node = node.previous_sibling if backwards else node.next_sibling
    return None


def _are_joined(first: Node | None, second: Node | None) -> bool:
    if first is None or second is None:
        return False
    left, right = first.text, second.text
    if not left or not right or left[-1].isspace() or right[0].isspace():
        return False
    # Headlines are animated letter by letter.
    return left[-1] not in _OPENING and right[0] not in _CLOSING and len(left) + len(right) > 2


def _is_row(parent: Element, row_names: frozenset[str]) -> bool:
    style = parent.attr("style") or ""
    is_named = not row_names.isdisjoint(classes(parent))
    return is_named or parent.tag == "button" or _ROW_STYLE.search(style) is not None


def _are_items(first: Node | None, second: Element, parent: Element) -> bool:
    if not isinstance(first, Element):
        return False
    left, right = first.text, second.text
    if not left[-1].isalnum() or not right[0].isalnum() or min(len(left), len(right)) < 2:
        return False
    if first.tag == second.tag == "a":
        return first.attr("href") != second.attr("href")
    if {first.tag, second.tag} in ({"code", "span"}, {"code", "small"}):
        return True
    # The style is in a linked sheet, unless these are the runs into which an editor cuts text.
    if any(each.attr("style") and not each.attr("class") for each in (first, second)):
        return False
    is_running_text = parent.tag in _RUNNING_TEXT or parent.attr("style") is not None
    if is_running_text and not _are_named_apart(first, second):
        return False
    near = [*islice(second.previous_siblings, _NEAR), second, *islice(second.next_siblings, _NEAR)]
    return all(map(_is_whole_part, near))


def _are_named_apart(first: Element, second: Element) -> bool:
    """Editors number their classes, as in `c1` and `c12`. Designers name them."""
    names = [{word for word in class_words(each) if len(word) > 2} for each in (first, second)]
    if first.tag != second.tag:
        return any(names)
    return bool(names[0] - names[1] and names[1] - names[0])


def _is_whole_part(node: Node) -> bool:
    if isinstance(node, Element):
        return node.text == node.text.strip() or node.tag in BLOCKS
    return not isinstance(node, Text) or not has_text(node)
