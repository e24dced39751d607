"""A layout as arrays, with fast sums over boxes and neighbourhoods."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refdesk.extractor.convert.content.layout import Layout

Array = NDArray[Any]

ANCESTOR_LEVELS = 4


def _columns(rows: Sequence[tuple[int, ...]]) -> Array:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(len(rows), -1).T.copy()


class Geometry:
    """A box's blocks are consecutive, so any total over a box is a difference of running sums."""

    def __init__(self, layout: Layout) -> None:
        boxes = [(b.parent, b.start, b.end, b.depth, b.path, b.cues) for b in layout.boxes]
        self.parent, self.start, self.end, self.depth, self.path, self.cues = _columns(boxes)
        blocks = [(b.box, b.size, b.chars, b.link_chars) for b in layout.blocks]
        self.box, self.size, chars, link_chars = _columns(blocks)
        self.count = len(blocks)
        self.index = np.arange(self.count)
        self.link_density = link_chars / chars
        self.unlinked = self.size * (1 - self.link_density)
        # Text counts as prose to the degree that it is long and not a link.
        self.prose = self.unlinked * np.clip((self.unlinked - 20) / 80, 0.02, 1) + 1e-3
        self._jumps = [self.parent]
        while self._jumps[-1].any():
            self._jumps.append(self._jumps[-1][self._jumps[-1]])
        self.ancestors = self._widening_ancestors()

    def per_box(self, values: Array) -> Array:
        running = self._running(values)
        totals: Array = running[self.end] - running[self.start]
        return totals

    def per_path(self, values: Array, boxes: Array | None = None) -> Array:
        """For each block, the total over the blocks whose box is on the same path."""
        paths = self.path[self.box if boxes is None else boxes]
        totals: Array = np.bincount(paths, values)[paths]
        return totals

    def window(self, values: Array, first: int, last: int) -> Array:
        """For each block, the total from `first` to `last` blocks away, inclusive."""
        running = self._running(values)
        totals: Array = running.take(self.index + (last + 1), mode="clip")
        totals -= running.take(self.index + first, mode="clip")
        return totals

    def least_above(self, per_box: Array) -> Array:
        """For each box, the least value among itself and all its ancestors."""
        for jump in self._jumps:
            above = per_box.take(jump, axis=0)
            per_box = np.minimum(per_box, above, out=above)
        return per_box

    def nearest_above(self, is_marked: Array) -> Array:
        """For each box, the nearest marked one among itself and its ancestors, or the root."""
        return -self.least_above(np.where(is_marked, -np.arange(len(self.parent)), 0))

    def _running(self, values: Array) -> Array:
        running = np.zeros(self.count + 1)
        values.cumsum(out=running[1:])
        return running

    def _widening_ancestors(self) -> list[Array]:
        """Each block's ancestors, skipping wrappers that add no text."""
        blocks = self.end - self.start
        outermost_wrapper = self.nearest_above(blocks[self.parent] > blocks)
        wider = self.parent[outermost_wrapper]
        levels = [np.where(blocks[self.box] > 1, self.box, wider[self.box])]
        while len(levels) < ANCESTOR_LEVELS:
            levels.append(wider[levels[-1]])
        return levels
