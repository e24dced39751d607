"""A section that is in several places of its page, as one text."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from refdesk.gateway.reading.cut import piece_end
from refdesk.gateway.reading.sections import Excerpt

_MOST_NAMED = 20
_LONGEST_NAME_CHARS = 200


class Joined:
    """Positions count characters of the joined text, and offsets those of the page."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self._excerpts = excerpts
        self._labels = [f"\n\n# {x.name}\n" if x.has_label else "" for x in excerpts]
        self._labels[0] = self._labels[0].lstrip()
        sizes = (
            len(label) + x.end - x.start for label, x in zip(self._labels, excerpts, strict=True)
        )
        self._starts = list(accumulate(sizes, initial=0))

    def text(self, page: str) -> str:
        pairs = zip(self._labels, self._excerpts, strict=True)
        return "".join(label + page[excerpt.start : excerpt.end] for label, excerpt in pairs)

    def cut(self, text: str, budget: int) -> tuple[str, int, str]:
        """The piece of `text` that fits, the offset to go on from, and a warning of what is left.

        The piece ends between excerpts, unless even the first is too long.
        """
        whole = bisect_right(self._starts, budget) - 1
        left, label_chars = self._excerpts[whole:], len(self._labels[0])
        if whole:
            return text[: self._starts[whole]], left[0].start, _left_out(left)
        start = 0 if budget > 2 * label_chars else label_chars
        end = piece_end(text[: self._starts[1]], start, budget)
        if end >= self._starts[1] and left[1:]:
            return text[start:end], left[1].start, _left_out(left[1:])
        return text[start:end], left[0].start + end - label_chars, _left_out(left[1:])


def _left_out(excerpts: Sequence[Excerpt]) -> str:
    if not excerpts:
        return ""
    listed = ", ".join(x.name[:_LONGEST_NAME_CHARS] for x in excerpts[:_MOST_NAMED])
    more = f" and {len(excerpts) - _MOST_NAMED} more" if len(excerpts) > _MOST_NAMED else ""
    return (
        f"Left out for lack of room: {listed}{more}. Repeat the call with next_offset as 'offset', "
        "or pass one of these as 'section'."
    )
