"""Search a page's body for many tools' markup, without a walk of the tree for each tool."""

import re
from collections.abc import Iterable
from functools import cache
from typing import cast

from turbohtml import Element

from refdesk.extractor.convert.normalise.stylesheet import Stylesheet

_NESTED = re.compile(r"\([^()]*\)|'[^']*'")
_ALTERNATIVE = re.compile(r"(?:\([^()]*\)|[^,])+")
_CLASS = re.compile(r"\.([\w-]+)")
_PART_OF_CLASS = re.compile(r"\[class\*=([\w-]+)")
_LONGEST_CLASS_CHARS = 1000


class Body:
    """Knows the class names that the body had when this was made, and its style rules."""

    def __init__(self, element: Element, stylesheet: Stylesheet) -> None:
        self.element = element
        attributes = cast("list[str]", self.element.xpath(".//*/@class"))
        if max(map(len, attributes), default=0) > _LONGEST_CLASS_CHARS:
            _shorten_classes(self.element)
        self._joined_names = " ".join(set(attributes)).lower()
        self.class_names = frozenset(self._joined_names.split())
        self.stylesheet = stylesheet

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


def _shorten_classes(body: Element) -> None:
    """An element's classes may be read once for each of its children."""
    for element in body.select("[class]"):
        element.attrs["class"] = (element.attr("class") or "")[:_LONGEST_CLASS_CHARS]


@cache
def _requirements(selectors: str) -> list[tuple[str, frozenset[str], list[str]]]:
    """Each selector, with the class names and the parts of names that it cannot match without."""
    found = []
    for selector in _ALTERNATIVE.findall(selectors):
        required = _NESTED.sub("", selector).lower()
        names = frozenset(_CLASS.findall(required))
        found.append((selector, names, _PART_OF_CLASS.findall(required)))
    return found
