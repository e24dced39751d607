"""Find each entry in a page's whole Markdown, without the help of anchors or headings.

A name or a signature often occurs many times: in a summary, in prose, in another implementation.
The right occurrences are those that put most landmarks (names, signatures, and the starts and
ends of descriptions) in the order that the HTML has them.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from benchmarks.manuals.expected import Entry
from benchmarks.manuals.text import MarkdownText

# Room for what the Markdown may put before a name, such as a version label.
SLACK_CHARS = 20
_LANDMARKS_OF_AN_ENTRY = 4


class Place(NamedTuple):
    """Positions in the Markdown's text, each None when that part was not found in order."""

    name: int | None
    signature: int | None
    description: int | None

    @property
    def head(self) -> int | None:
        return self.signature if self.name is None else self.name


class _Chain(NamedTuple):
    weight: int
    position: int
    landmark: int
    previous: "_Chain | None"


def places_of(entries: list[Entry], markdown: MarkdownText) -> list[Place]:
    landmarks = []
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        start, end = (*entry.description, "", "")[:2]
        # An entry that holds others has only what comes before them to itself.
        if following and following.span.start < entry.span.stop:
            start, end = start if entry.description_start < following.span.start else "", ""
        landmarks += [entry.name, entry.signature, start, end]
    found = _in_order(landmarks, markdown)
    names = range(0, len(landmarks), _LANDMARKS_OF_AN_ENTRY)
    return [Place(found.get(n), found.get(n + 1), found.get(n + 2)) for n in names]


def _in_order(landmarks: list[str], markdown: MarkdownText) -> dict[int, int]:
    """The heaviest increasing chain. Of equals it takes the last, since summaries come first."""

    @cache
    def candidates(landmark: str, is_name: bool) -> list[tuple[int, int]]:
        """Each occurrence with its weight, which is a little higher at the edges of a line."""
        return [
            (start, 100 + sum(markdown.line_start(x) == x for x in (start, start + len(landmark))))
            for start in _occurrences(landmark, markdown.text)
            if not is_name or start - markdown.line_start(start) <= SLACK_CHARS
        ]

    # A Fenwick tree of the best chain that ends at or before each position.
    tree: dict[int, _Chain] = {}
    size = len(markdown.text) + 1

    def best_before(position: int) -> _Chain:
        best = _Chain(0, -1, -1, None)
        while position:
            if position in tree and tree[position][:3] > best[:3]:
                best = tree[position]
            position &= position - 1
        return best

    for number, landmark in enumerate(landmarks):
        occurrences = candidates(landmark, number % _LANDMARKS_OF_AN_ENTRY == 0)
        ends = [(start, weight, best_before(start)) for start, weight in occurrences]
        for start, weight, previous in ends:
            link = _Chain(previous.weight + weight, start, number, previous)
            index = start + len(landmark)
            while index <= size and (index not in tree or link[:3] > tree[index][:3]):
                tree[index] = link
                index += index & -index
    found, chain = {}, best_before(size)
    while chain.previous:
        found[chain.landmark] = chain.position
        chain = chain.previous
    return found


def _occurrences(landmark: str, text: str) -> Iterator[int]:
    position = text.find(landmark) if landmark else -1
    while position >= 0:
        yield position
        position = text.find(landmark, position + 1)
