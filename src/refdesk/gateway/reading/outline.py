"""As much of a page's table of contents as fits in a few thousand characters."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from pydantic_core import to_json

from refdesk.common.document import Heading
from refdesk.text.headings import shortened

# An entry in JSON, apart from its heading, with a space after each separator.
_ENTRY_CHARS = len('{"heading": , "level": 1, "offset": 12345678}, ')

_offset_of = attrgetter("offset")


class PathHeading(Heading):
    """A heading whose text is a whole path, which `section` would not accept if shortened."""


def spelled(heading: Heading) -> str:
    return heading.text if isinstance(heading, PathHeading) else shortened(heading.text)


def headings_within(headings: Sequence[Heading], start: int, end: int) -> Sequence[Heading]:
    first, stop = (bisect_left(headings, offset, key=_offset_of) for offset in (start, end))
    return headings[first:stop]


def choose_outline(headings: Sequence[Heading], budget: int) -> list[Heading]:
    """Whole levels from the top, then an even sample of the first level that does not fit."""
    by_level = defaultdict(list)
    for heading in headings:
        by_level[heading.level].append(heading)
    chosen: list[Heading] = []
    for _, level in sorted(by_level.items()):
        count = min(len(level), budget // _ENTRY_CHARS)
        while count:
            sample = [level[number * len(level) // count] for number in range(count)]
            cost = sum(_ENTRY_CHARS + _json_chars(heading) for heading in sample)
            if cost <= budget:
                chosen += sample
                budget -= cost
                break
            count = count * budget // cost
        if count < len(level):
            break
    return sorted(chosen, key=_offset_of)


def _json_chars(heading: Heading) -> int:
    return len(to_json(spelled(heading)).decode())
