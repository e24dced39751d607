"""Deal with what stands beside a code block: its line numbers, toolbar and title."""

from itertools import chain, islice

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.code_source import GUTTERS, counts_up
from refdesk.extractor.convert.normalise.widgets import TAB_LABEL_CLASS
from refdesk.extractor.convert.tags import CODE_LANGUAGE, class_words

_TOOLBARS = ".toolbar, span.lang, .language-name, a.test-arrow, .example-wrap > .tooltip"
_TOOLBAR_WORDS = frozenset(
    {"copy", "copied", "copied!", "code", "to", "clipboard", "edit", "run", "this"}
)
_TITLE_WORDS = frozenset({"title", "filename", "caption"})
_NOT_IN_A_TITLE = "pre, h1, h2, h3, h4, h5, h6"


def tidy_surroundings(block: Element) -> None:
    """Remove the gutter and toolbar inside a block's own wrappers, and make its title a label."""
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
            elif isinstance(other, Element) and _is_title(other, words, inner):
                other.tag = "legend"
                other.add_class(TAB_LABEL_CLASS)
            elif len(words) > 3 or wrapper.tag == "tr":
                return
        inner = wrapper


def _is_toolbar(element: Element, words: list[str], labels: frozenset[str | None]) -> bool:
    if element.tag not in ("div", "span", "a") or element.find("pre"):
        return False
    return labels.issuperset(words) or element.matches(_TOOLBARS)


def _is_title(element: Element, words: list[str], code: Element) -> bool:
    if element.tag not in ("div", "span", "figcaption") or code not in element.next_siblings:
        return False
    is_named = element.tag == "figcaption" or not _TITLE_WORDS.isdisjoint(class_words(element))
    return is_named and len(words) < 12 and element.select_one(_NOT_IN_A_TITLE) is None


def _numbers_lines(element: Element, words: list[str], line_count: int, code: Element) -> bool:
    if not all(word.isdecimal() and len(word) < 7 for word in words) or not counts_up(words):
        return False
    if code in element.next_siblings:
        return element.matches(GUTTERS) or len(words) == line_count > 1
    # A column of numbers after the code is more often its output.
    return element.tag != "pre" and element.matches(GUTTERS) and len(words) == line_count
