"""What the kinds of HTML element mean to every step of conversion."""

import re
from functools import lru_cache
from typing import Final

from turbohtml import Element, Node, Text

HEADINGS: Final = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

# The normalising steps leave their findings in the tree under these element and attribute names.
ADMONITION: Final = "admonition-box"
NOTE: Final = "foot-note"
NOTE_REFERENCE: Final = "note-reference"
TEX: Final = "tex-math"
CODE_LANGUAGE: Final = "data-code-language"
NOTE_LABEL: Final = "data-note-label"

# Elements that end the running line of text.
BLOCKS: Final = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"),
    *("header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "noscript", "ol", "p"),
    *("pre", "search", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead"),
    *("tr", "ul", ADMONITION, NOTE),
}

_BREAKS: Final = ("br", "div", "p", "li")
_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_CLASS_CHARS: Final = 500


def single_spaced(text: str) -> str:
    """Most text is so already, and finding that out is quicker than splitting it."""
    text = text.strip()
    return text if "  " not in text and text.isprintable() else " ".join(text.split())


def plain_text(element: Element) -> str:
    """The text on one line, with a space for each line break."""
    if element.select_one("br, div, p, li") is None:
        return single_spaced(element.text)
    pieces = [
        node.data if isinstance(node, Text) else " "
        for node in element.descendants
        if isinstance(node, Text) or (isinstance(node, Element) and node.tag in _BREAKS)
    ]
    return single_spaced("".join(pieces))


def classes(element: Element) -> list[str]:
    return (element.attr("class") or "").lower().split()


def child_elements(parent: Element) -> list[Element]:
    return [child for child in parent if isinstance(child, Element)]


def has_text(node: Node) -> bool:
    if isinstance(node, Text):
        return bool(node.data.strip())
    return next(node.stripped_strings, None) is not None


def class_words(element: Element) -> frozenset[str]:
    """The words in the class names, in lower case: `codeBlock_title` has three."""
    return _words_of((element.attr("class") or "")[:_LONGEST_CLASS_CHARS])


@lru_cache(maxsize=2048)
def _words_of(names: str) -> frozenset[str]:
    # A utility class such as `hover:block` or `[&_.add]:flex` holds only at times, or for others.
    plain = [name for name in names.split() if ":" not in name]
    return frozenset(map(str.lower, _WORD.findall(" ".join(plain))))


def identity(element: Element) -> dict[str, str]:
    """The attributes that an element passes on to its replacement."""
    return {name: value for name in ("id", "class") if (value := element.attr(name))}
