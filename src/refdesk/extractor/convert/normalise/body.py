"""Search a page's body for many tools' markup, without a walk of the tree for each tool."""

import re
from collections.abc import Iterable
from functools import cache

from turbohtml import Document, Element

from refdesk.extractor.convert.normalise.stylesheet import Stylesheet

_PARENTHESES = re.compile(r"\([^()]*\)")
_ALTERNATIVE = re.compile(r"(?:\([^()]*\)|[^,])+")
_CLASS = re.compile(r"\.([\w-]+)")
_PART_OF_CLASS = re.compile(r"\[class\*=([\w-]+)")
_LONGEST_NAME_CHARS = 100


class Body:
    """Knows the class names that the page was parsed with, and its style rules."""

    def __init__(self, page: Document) -> None:
        self.element = page.select_one("body") or Element("body")
        attributes = {each.attr("class") or "" for each in self.element.select("[class]")}
        names = set(" ".join(attributes).lower().split())
        self.class_names = frozenset(name for name in names if len(name) <= _LONGEST_NAME_CHARS)
        self._joined_names = " ".join(names)
        self.stylesheet = Stylesheet(page)

    def select(self, selectors: str, more: Iterable[str] = ()) -> list[Element]:
        """As `Element.select`, for a constant list of `selectors` without nested parentheses.

        Selectors that were made for this page go in `more`.
        """
        possible = [
            selector
            for selector, names, parts in _requirements(selectors)
            if names <= self.class_names and all(part in self._joined_names for part in parts)
        ]
        possible += more
        return self.element.select(",".join(possible)) if possible else []

    def remove(self, selectors: str) -> None:
        for element in self.select(selectors):
            element.extract()


@cache
def _requirements(selectors: str) -> list[tuple[str, frozenset[str], list[str]]]:
    """Each selector, with the class names and the parts of names that it cannot match without."""
    found = []
    for selector in _ALTERNATIVE.findall(selectors):
        required = _PARENTHESES.sub("", selector).lower()
        names = frozenset(_CLASS.findall(required))
        found.append((selector, names, _PART_OF_CLASS.findall(required)))
    return found
