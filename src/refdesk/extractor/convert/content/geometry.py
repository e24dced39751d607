"""A layout as arrays, with fast sums over boxes and neighbourhoods."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from refdesk.extractor.convert.content.layout import Layout

Array = NDArray[Any]

ANCESTOR_LEVELS: Final = 4


def column(values: list[int]) -> Array:
    return np.fromiter(values, np.int64, len(values))


class Geometry:
    """A box's blocks are consecutive, so any total over a box is a difference of running sums."""

    def __init__(self, layout: Layout) -> None:
        boxes, blocks = layout.boxes, layout.blocks
        self.parent = column([box.parent for box in boxes])
        self.start = column([box.start for box in boxes])
        self.end = column([box.end for box in boxes])
        self.depth = column([box.depth for box in boxes])
        self.path = column([box.path for box in boxes])
        self.cues = column([box.cues for box in boxes])
        self.box = column([block.box for block in blocks])
        self.size = column([block.size for block in blocks])
        self.chars = column([block.chars for block in blocks])
        self.count = len(blocks)
        self.index = np.arange(self.count)
        self.link_density = column([block.link_chars for block in blocks]) / self.chars
        self.unlinked = self.size * (1 - self.link_density)
        # Text counts as prose to the degree that it is long and not a link.
        self.prose = self.unlinked * ((self.unlinked - 20) / 80).clip(0.02, 1) + 1e-3
        self.box_size = self.per_box(self.size)
        self.box_unlinked = self.per_box(self.unlinked)
        self.box_prose = self.per_box(self.prose)
        self.total_prose = float(self.prose.sum())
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

    def around(self, values: Array, reach: int) -> tuple[Array, Array]:
        """For each block, the totals of the `reach` blocks before it and of those after it."""
        running = self._running(values)
        before = running[:-1] - running.take(self.index - reach, mode="clip")
        return before, running.take(self.index + (reach + 1), mode="clip") - running[1:]

    def least_above(self, per_box: Array) -> Array:
        """For each box, the least value among itself and all its ancestors."""
        for jump in self._jumps:
            above = per_box.take(jump, axis=0)
            per_box = np.minimum(per_box, above, out=above)
        return per_box

    def nearest_above(self, is_marked: Array) -> Array:
        """For each box, the nearest marked one among itself and its ancestors, or the root."""
        nearest = np.where(is_marked, np.arange(len(self.parent)), self.parent)
        for _ in self._jumps:
            nearest = nearest[nearest]
        return nearest

    def _running(self, values: Array) -> Array:
        running = np.zeros(self.count + 1)
        running[1:] = values
        return np.add.accumulate(running, out=running)

    def _widening_ancestors(self) -> list[Array]:
        """Each block's ancestors, skipping wrappers that add no text."""
        blocks = self.end - self.start
        outermost_wrapper = self.nearest_above(blocks[self.parent] > blocks)
        wider = self.parent[outermost_wrapper]
        levels = [np.where(blocks[self.box] > 1, self.box, wider[self.box])]
        while len(levels) < ANCESTOR_LEVELS:
            levels.append(wider[levels[-1]])
        return levels
