"""Work out which blocks of a page make up its reference text."""

from collections import defaultdict

import numpy as np

from benchmarks.extraction.corpus import words
from refdesk.extractor.convert.content.geometry import Array

_SHINGLE = 3


def label_blocks(texts: list[str], reference: str) -> tuple[Array, Array]:
    """For each block, the share of its words that are content, and its number of words.

    Each word of the reference is claimed once, by blocks in the likeliest surroundings first. So a
    menu's "Pricing" or a teaser's copy of a sentence does not count as content.
    """
    wanted = words(reference)
    places: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for length in range(1, _SHINGLE + 1):
        for start in range(len(wanted) - length + 1):
            places[tuple(wanted[start : start + length])].append(start)
    blocks = [words(text) for text in texts]
    shingles = [_shingles(block) for block in blocks]
    counts = np.array([len(block) for block in blocks])
    matched = np.array([np.mean([s in places for s in each] or [0]) for each in shingles])
    weight = np.minimum(counts, 20) * np.where(counts > _SHINGLE, 1, 0.2)
    surroundings = _smooth(matched * weight) / (_smooth(weight) + 1e-9)

    labels = np.zeros(len(blocks))
    is_claimed = [False] * len(wanted)
    priority = matched * (np.minimum(counts, 8) / 8 + surroundings)
    # Between copies in equally likely places, such as a desktop and a phone layout, the first wins.
    first: dict[str, int] = {}
    priority += [0.3 * (first.setdefault(text, n) == n) for n, text in enumerate(texts)]
    for index in np.argsort(-priority, kind="stable"):
        if matched[index] < 0.3 or (counts[index] <= _SHINGLE and surroundings[index] < 0.15):
            continue
        claim = _claim(shingles[index], places, is_claimed)
        labels[index] = min(len(claim) / counts[index], 1)
        if labels[index] >= 0.5:
            for place in claim:
                is_claimed[place] = True
    return np.where(labels < 0.3, 0, labels), counts


def _shingles(block: list[str]) -> list[tuple[str, ...]]:
    length = min(len(block), _SHINGLE)
    return [tuple(block[i : i + length]) for i in range(len(block) - length + 1) if block]


def _smooth(values: Array) -> Array:
    kernel = 0.7 ** np.abs(np.arange(-8, 9))
    return np.convolve(values, kernel)[8:-8]


def _claim(
    shingles: list[tuple[str, ...]],
    places: dict[tuple[str, ...], list[int]],
    is_claimed: list[bool],
) -> set[int]:
    claim: set[int] = set()
    # The rarest shingle says where in the reference the block stands.
    free = [
        [p for p in places.get(shingle, ())[:200] if not any(is_claimed[p : p + len(shingle)])]
        for shingle in shingles
    ]
    rarest = min(
        (n for n, found in enumerate(free) if found), key=lambda n: len(free[n]), default=0
    )
    origin = free[rarest][0] - rarest if free[rarest] else 0
    for offset, (shingle, found) in enumerate(zip(shingles, free, strict=True)):
        if found:
            place = min(found, key=lambda p: abs(p - origin - offset))
            claim.update(range(place, place + len(shingle)))
    return claim
