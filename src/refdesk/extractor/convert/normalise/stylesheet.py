"""Read the rules in a page's own <style> elements. Linked style sheets are never fetched."""

import re
from collections.abc import Iterator

from turbohtml import Document

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_SIMPLE_SELECTOR = re.compile(r"(?:[a-z][a-z1-6]*)?(?:[.#][A-Za-z_][\w-]*){1,3}", re.A)
# More is a whole framework pasted in, which is slow to search and is treated as if linked.
_LONGEST_SHEETS_CHARS = 100_000


class Stylesheet:
    def __init__(self, page: Document) -> None:
        sheets = []
        for sheet in page.iter_elements("style"):
            is_conditional = sheet.attr("media") not in (None, "", "all", "screen")
            if is_conditional or sheet.closest("noscript, template, svg"):
                sheets += ["@media{", sheet.text, "}"]
            else:
                sheets.append(sheet.text)
        is_short = sum(map(len, sheets)) <= _LONGEST_SHEETS_CHARS
        self._text = _COMMENT.sub("", "".join(sheets)) if is_short else ""

    def rules(self, declaration: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
        """The selectors of each rule that has `declaration`, and whether it always applies.

        Only these rules are parsed. The search is quickest if the pattern starts with plain text.
        """
        text, depth, position = self._text, 0, 0
        for found in declaration.finditer(text):
            start = found.start()
            if text[start - 1] not in "{;:, \t\r\n":
                continue
            depth += text.count("{", position, start) - text.count("}", position, start)
            opening = text.rfind("{", position, start)
            if opening > 0:
                before = max(text.rfind(mark, position, opening) for mark in "{};")
                yield text[before + 1 : opening], depth == 1
            position = start

    def simple_selectors(self, declaration: re.Pattern[str]) -> list[str]:
        """Selectors such as `p.note` and `#intro`, for which `declaration` always holds."""
        return [
            selector
            for selectors, always in self.rules(declaration)
            if always and "(" not in selectors
            for selector in map(str.strip, selectors.split(","))
            if _SIMPLE_SELECTOR.fullmatch(selector)
        ]

    def classes_with(self, declaration: re.Pattern[str]) -> frozenset[str]:
        """The class names, in lower case, that are enough to give an element `declaration`."""
        selectors = self.simple_selectors(declaration)
        return frozenset(x.partition(".")[2].lower() for x in selectors if x.count(".") == 1)
