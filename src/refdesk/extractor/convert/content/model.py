"""Evaluate boosted decision trees that are stored as plain arrays."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from refdesk.extractor.convert.content.geometry import Array

MODEL_FILE = Path(__file__).with_name("model.npz")
LEAVES = 32
# Blocks are scored this many at a time, which bounds memory on huge pages.
_BATCH = 1024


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
        table = np.array([columns[name] for name in self.feature_names.tolist()], np.float32)
        starts = range(0, table.shape[1], _BATCH)
        scores = np.concatenate([self._scores(table[:, at : at + _BATCH]) for at in starts])
        probabilities: Array = 1 / (1 + np.exp(-scores))
        return probabilities

    def _scores(self, table: Array) -> Array:
        """Each node holds one bit a block, so a whole level of all trees is two ANDs."""
        count, trees = table.shape[1], len(self.leaf_values)
        features, thresholds, levels = self._plan
        goes_left = np.packbits(table[features] <= thresholds, axis=1)
        reached = np.zeros((len(self.feature) + trees * LEAVES, goes_left.shape[1]), np.uint8)
        reached[levels[0][0]] = 0xFF
        for splits, tests, left, right in levels:
            here = reached[splits]
            reached[left] = to_left = here & goes_left[tests]
            reached[right] = here ^ to_left
        # Halving the leaves again and again reads off the reached leaf's number, bit by bit.
        leaves = reached[len(self.feature) :].reshape(trees, LEAVES, -1)
        leaf = np.zeros((trees, count), np.uint8)
        while (half := leaves.shape[1] // 2) > 0:
            upper = np.bitwise_or.reduce(leaves[:, half:], axis=1)
            leaf += np.unpackbits(upper, axis=1, count=count) * np.uint8(half)
            leaves = leaves[:, :half] | leaves[:, half:]
        scores: Array = self.leaf_values.take(leaf + np.arange(trees)[:, None] * LEAVES).sum(axis=0)
        return scores

    @cached_property
    def _plan(self) -> tuple[Array, Array, list[tuple[Array, Array, Array, Array]]]:
        """The distinct tests, and for each depth its splits with their tests and children."""
        pairs = self.feature + 1j * self.threshold.astype(np.float64)
        distinct, test = np.unique(pairs, return_inverse=True)
        is_root = np.ones(len(self.feature) + self.leaf_values.size, bool)
        is_root[self.left] = is_root[self.right] = False
        splits = np.flatnonzero(is_root[: len(self.feature)])
        levels = []
        while len(splits):
            left, right = self.left[splits].astype(np.intp), self.right[splits].astype(np.intp)
            levels.append((splits, test[splits], left, right))
            children = np.concatenate((left, right))
            splits = children[children < len(self.feature)]
        return distinct.real.astype(np.intp), distinct.imag.astype(np.float32)[:, None], levels


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
