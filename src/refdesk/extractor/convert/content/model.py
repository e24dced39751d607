"""Evaluate gradient-boosted trees, trained by LightGBM and stored as plain arrays."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from refdesk.extractor.convert.content.geometry import Array

MODEL_FILE = Path(__file__).with_name("model.npz")
# Blocks are scored this many at a time, which bounds memory on huge pages.
_BATCH = 512
# So many rows of a batch fit in the processor's cache.
_QUESTIONS_AT_ONCE = 200


@dataclass(frozen=True)
class Model:
    """Each tree is stored in the order in which it was grown, leaf-wise.

    A tree starts as leaf 0. Split `s` divides the existing leaf `split_leaf[s, tree]`: samples
    whose `feature[s, tree]` is above `threshold[s, tree]` go to the new leaf `s + 1`, and the rest
    stay. A tree with fewer splits is padded with infinite thresholds, which move nothing.
    """

    feature_names: Array
    split_leaf: Array
    feature: Array
    threshold: Array
    # Indexed by tree and leaf, in log-odds, with the learning rate applied.
    leaf_values: Array

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file, allow_pickle=False) as arrays:
            return cls(**arrays)

    def probabilities(self, columns: dict[str, Array]) -> Array:
        """`columns` has an array for each feature, with one value for each block of text."""
        used = [columns[name] for name in self.feature_names.tolist()]
        log_odds = [
            self._log_odds(np.array([column[at : at + _BATCH] for column in used], np.float32))
            for at in range(0, len(used[0]), _BATCH)
        ]
        probabilities: Array = 1 / (1 + np.exp(-np.concatenate(log_odds)))
        return probabilities

    def _log_odds(self, samples: Array) -> Array:
        """Replays the splits of all trees on all samples at once. `samples` has a row a feature."""
        trees, leaves = self.leaf_values.shape
        feature, threshold, question = self._questions
        answers = np.empty((len(feature), samples.shape[1]), bool)
        for at in range(0, len(feature), _QUESTIONS_AT_ONCE):
            some = slice(at, at + _QUESTIONS_AT_ONCE)
            np.greater(samples.take(feature[some], axis=0), threshold[some], out=answers[some])
        is_above = answers.view(np.uint8)
        leaf = np.zeros((trees, samples.shape[1]), np.uint8)
        for split in range(leaves - 1):
            moved = (leaf == self.split_leaf[split, :, None]).view(np.uint8)
            moved &= is_above.take(question[split], axis=0)
            moved *= split + 1
            # A new leaf has the highest number so far. This is faster than assigning by mask.
            np.maximum(leaf, moved, out=leaf)
        first_leaf = np.arange(trees)[:, None] * leaves
        log_odds: Array = self.leaf_values.take(first_leaf + leaf).sum(axis=0)
        return log_odds

    @cached_property
    def _questions(self) -> tuple[Array, Array, Array]:
        """Each pair of feature and threshold once, and which one each split asks. Half repeat."""
        asked = np.stack([self.feature.ravel(), self.threshold.ravel()])
        (feature, threshold), question = np.unique(asked, axis=1, return_inverse=True)
        return feature.astype(np.intp), threshold[:, None], question.reshape(self.feature.shape)


@cache
def shipped_model() -> Model:
    return Model.load(MODEL_FILE)
