"""Which blocks to keep, given each one's probability of being content."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from refdesk.extractor.convert.content.geometry import Array
from refdesk.extractor.convert.content.page_features import PageFeatures

# A box with a larger share of the page's prose is a page wrapper, whatever its class says.
_LARGEST_PART = 0.6


@dataclass(frozen=True)
class Choice(PageFeatures):
    probability: Array
    expected_f1: float
    # One flag a block, which later steps amend in place.
    keep: Array

    def within(self, *cues: str, share: float = _LARGEST_PART) -> Array:
        """The blocks inside a box that has one of `cues` and under `share` of the page's prose."""
        inside: Array = reduce(np.minimum, [self.columns[f"in_{cue}"] for cue in cues]) < share
        return inside

    def headline(self) -> int:
        return -int(self.columns["blocks_from_headline"][0])

    def kept_size(self) -> int:
        return int(self.geometry.size[self.keep].sum())

    def between_kept(self, reach: int) -> Array:
        before, after = self.geometry.around(self.keep, reach)
        return (before > 0) & (after > 0)

    def is_directly_in(self, boxes: list[int]) -> Array:
        is_listed = np.zeros(len(self.layout.boxes), bool)
        is_listed[boxes] = True
        inside: Array = is_listed[self.geometry.box]
        return inside

    def blocks_of(self, is_marked: Array) -> Array:
        """The blocks inside any marked box."""
        page = self.geometry
        edges = np.bincount(page.start, is_marked, page.count + 1)
        return np.cumsum(edges - np.bincount(page.end, is_marked, page.count + 1))[:-1] > 0.5


def choose(page: PageFeatures, probability: Array) -> Choice:
    """Keep the likeliest blocks, up to where the expected F1 peaks."""
    size = page.geometry.size
    order = np.argsort(-probability, kind="stable")
    content = np.cumsum((probability * size)[order])
    f1 = 2 * content / (np.cumsum(size[order]) + content[-1])
    keep = probability >= probability[order[np.argmax(f1)]]
    return Choice(**vars(page), probability=probability, expected_f1=f1.max(), keep=keep)
