"""Measure how much of what an element holds is somebody's own writing."""

from collections import Counter
from typing import Final

from turbohtml import Element, Node, Text

from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.tags import HEADINGS
from refdesk.extractor.convert.threads.post import NEVER_SHOWN

SIGNATURES: Final = "[class*=ignature], [data-role*=ignature], [component*=ignature], .sig"
NOT_PROSE: Final = NEVER_SHOWN | HEADINGS | {"a", "aside", "button", "label", "nav", "time"}
_LONGEST_DATE_LINE_CHARS: Final = 80


def measure_prose(body: Element, signatures: set[Element]) -> Counter[Node]:
    """Prose is text of several words that is no link, date or signature. It counts once."""
    sizes: Counter[Node] = Counter()
    _measure(body, signatures, sizes, set())
    return sizes


def _measure(
    element: Element, signatures: set[Element], sizes: Counter[Node], seen: set[str]
) -> int:
    """The parser nests elements at most 512 deep, which bounds this recursion."""
    total = 0
    for node in element:
        if type(node) is Text:
            text = node.data.strip()
            if len(text) > 8 and text not in seen and _is_prose(text):
                seen.add(text)
                sizes[node] = len(text)
                total += len(text)
        elif type(node) is Element and node.tag not in NOT_PROSE and node not in signatures:
            total += _measure(node, signatures, sizes, seen)
    if total:
        sizes[element] = total
    return total


def _is_prose(text: str) -> bool:
    is_words = text.count(" ") > 1 or not text.isascii()
    return is_words and not (len(text) < _LONGEST_DATE_LINE_CHARS and parse_date(text))
