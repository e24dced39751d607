"""Evaluate boosted decision trees that are stored as plain arrays."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from refdesk.extractor.convert.content.geometry import Array

MODEL_FILE = Path(__file__).with_name("model.npz")
LEAVES = 32
# Blocks are scored this many at a time, which bounds memory on huge pages.
_BATCH = 512
# Two constant rows: one for the roots, and one for the leaves that a small tree lacks.
_EVERY_BLOCK, _NO_BLOCK = 0, 1
_FIRST_CHILD_ROW = _NO_BLOCK + 1


class _Plan(NamedTuple):
    """`levels` has, for each depth, its splits' rows and tests, and their children's rows."""

    features: Array
    thresholds: Array
    levels: list[tuple[Array, Array, slice, slice]]
    leaf_rows: Array


@dataclass(frozen=True)
class Model:
    """Splits of all trees share one numbering, and leaf `n` of tree `t` follows them as node
    `len(feature) + t * LEAVES + n`. A block goes left when its feature is at most the threshold.
    """

    feature_names: Array
    feature: Array
    threshold: Array
    left: Array
    right: Array
    leaf_values: Array

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file, allow_pickle=False) as arrays:
            return cls(**arrays)

    def probabilities(self, columns: dict[str, Array]) -> Array:
        used = [columns[name] for name in self.feature_names.tolist()]
        tables = (
            np.array([column[at : at + _BATCH] for column in used], np.float32)
            for at in range(0, len(used[0]), _BATCH)
        )
        probabilities: Array = 1 / (1 + np.exp(-np.concatenate(list(map(self._scores, tables)))))
        return probabilities

    def _scores(self, table: Array) -> Array:
        """Each node has a row with one bit a block, so a whole level of all trees is two ANDs."""
        count, trees, plan = table.shape[1], len(self.leaf_values), self._plan
        goes_left = np.packbits(table.take(plan.features, axis=0) <= plan.thresholds, axis=1)
        row_count = _FIRST_CHILD_ROW + 2 * len(self.feature)
        reached = np.zeros((row_count, goes_left.shape[1]), np.uint8)
        reached[_EVERY_BLOCK] = 0xFF
        for rows, tests, left, right in plan.levels:
            here = reached.take(rows, axis=0)
            np.bitwise_and(here, goes_left.take(tests, axis=0), out=reached[left])
            np.bitwise_xor(here, reached[left], out=reached[right])
        # Halving the leaves again and again reads off the reached leaf's number, bit by bit.
        leaves = reached.take(plan.leaf_rows, axis=0)
        leaf = np.zeros((trees, count), np.uint8)
        while (half := len(leaves) // 2) > 0:
            upper = np.bitwise_or.reduce(leaves[half:])
            leaf += np.unpackbits(upper, axis=1, count=count) * np.uint8(half)
            leaves = leaves[:half] | leaves[half:]
        scores: Array = self.leaf_values.take(leaf + np.arange(trees)[:, None] * LEAVES).sum(axis=0)
        return scores

    @cached_property
    def _plan(self) -> _Plan:
        pairs = self.feature + 1j * self.threshold.astype(np.float64)
        distinct, test = np.unique(pairs, return_inverse=True)
        split_count = len(self.feature)
        splits = np.setdiff1d(np.arange(split_count), (self.left, self.right))
        row_of = np.full(split_count + self.leaf_values.size, _NO_BLOCK)
        row_of[splits] = _EVERY_BLOCK
        levels, start = [], _FIRST_CHILD_ROW
        while len(splits):
            middle, stop = start + len(splits), start + 2 * len(splits)
            levels.append((row_of[splits], test[splits], slice(start, middle), slice(middle, stop)))
            children = np.concatenate((self.left[splits], self.right[splits]))
            row_of[children] = np.arange(start, stop)
            splits, start = children[children < split_count], stop
        return _Plan(
            distinct.real.astype(np.intp),
            distinct.imag.astype(np.float32)[:, None],
            levels,
            row_of[split_count:].reshape(-1, LEAVES).T.copy(),
        )


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
