"""Train the block classifier and export it as plain arrays."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from benchmarks.extraction.corpus import Page
from benchmarks.extraction.labelling import label_blocks
from refdesk.extractor.convert.content.geometry import Array
from refdesk.extractor.convert.content.model import Model
from refdesk.extractor.convert.content.page_features import PageFeatures
from refdesk.extractor.convert.metadata.declarations import Declarations
from refdesk.extractor.convert.metadata.title import find_title
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.parsing import parse_html

FOLDS = 5
_SEED = 1
_TREES = 160
_LEAVES = 32
_PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": _LEAVES,
    "learning_rate": 0.085,
    "feature_fraction": 0.25,
    "max_bin": 63,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "use_missing": False,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "seed": _SEED,
    "verbose": -1,
}
# Blocks that weigh less are sampled, and weigh this much if drawn.
_LEAST_WEIGHT = 0.3


@dataclass(frozen=True)
class Example:
    fold: int
    feature_names: list[str]
    features: Array
    labels: Array
    weights: Array


def features_of(page: Page) -> PageFeatures | None:
    tree = parse_html(page.html())
    declared = Declarations(tree, page.url)
    body = normalise(tree, keep_landmarks=False).element
    return PageFeatures.of(body, declared, find_title(declared, body))


def examples_of(pages: list[Page]) -> list[Example]:
    random = np.random.default_rng(_SEED)
    examples = []
    for page in pages:
        if (described := features_of(page)) is None:
            continue
        labels, words = label_blocks([b.text for b in described.layout.blocks], page.content)
        if (labels * words).sum() < 10:
            continue
        weights = _weights(page, described, labels, words)
        drawn = random.random(len(labels)) < weights / _LEAST_WEIGHT
        features = np.array(list(described.columns.values()), np.float32).T[drawn]
        weights = np.maximum(weights[drawn], _LEAST_WEIGHT)
        names = list(described.columns)
        examples.append(Example(page.fold(FOLDS), names, features, labels[drawn], weights))
    return examples


def _weights(page: Page, described: PageFeatures, labels: Array, words: Array) -> Array:
    """A block weighs what it can do to its page's F1, in percent."""
    weights = np.minimum(100 * (words + 2) / max(((words + 2) * labels).sum(), 100), 20)
    if page.kind in ("article", "documentation", "forum"):
        # Many references stop partway through a long page, and the model must not learn to.
        content = labels * words
        is_like_content = described.geometry.per_path(content) > 0.15 * content.sum()
        weights[is_like_content & (labels < 0.5) & (described.columns["copies"] == 1)] *= 0.2
    return weights


def train(examples: list[Example]) -> Model:
    features = np.vstack([example.features for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    booster = lightgbm.train(
        _PARAMETERS, lightgbm.Dataset(features, labels, weight=weights), _TREES
    )
    names = examples[0].feature_names
    model = _export(booster.dump_model()["tree_info"], names)
    sample = features[::20]
    exported = model.probabilities(dict(zip(names, sample.T, strict=True)))
    np.testing.assert_allclose(exported, booster.predict(sample, num_threads=1), atol=1e-4)
    return model


def train_folds(pages: list[Page]) -> list[Model]:
    """Model `n` has seen no site of fold `n`."""
    examples = examples_of(pages)
    return [train([each for each in examples if each.fold != fold]) for fold in range(FOLDS)]


def _export(trees: list[dict[str, Any]], names: list[str]) -> Model:
    shape = (_LEAVES - 1, len(trees))
    split_leaf, feature = np.zeros(shape, np.uint8), np.zeros(shape, np.uint16)
    exact = np.full(shape, np.inf)
    leaf_values = np.zeros((len(trees), _LEAVES), np.float32)

    def record(node: dict[str, Any], tree: int, leaf: int) -> None:
        """`leaf` is the number that the node had while it was a leaf."""
        if "split_index" not in node:
            leaf_values[tree, leaf] = node["leaf_value"]
            return
        split = node["split_index"]
        split_leaf[split, tree] = leaf
        feature[split, tree], exact[split, tree] = node["split_feature"], node["threshold"]
        record(node["left_child"], tree, leaf)
        record(node["right_child"], tree, split + 1)

    for index, tree in enumerate(trees):
        record(tree["tree_structure"], index, 0)
    # Rounded down, so that a 32-bit feature falls on the same side as it did in training.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, np.float32(-np.inf)), threshold)
    return Model(np.array(names), split_leaf, feature, threshold, leaf_values)


def save(model: Model, file: Path) -> None:
    np.savez_compressed(file, **{field.name: getattr(model, field.name) for field in fields(model)})
