"""BM25 over records that have several fields."""

import math
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence

from refdesk.common.threads import checkpoint

_SATURATION = 1.2
_LENGTH_EFFECT = 0.5


class Field:
    """One field of every record, as one string of terms.

    Searching that is quick enough, and unlike an inverted index it is never much larger than the
    text, and finds phrases, prefixes and parts of scripts without spaces too.
    """

    def __init__(self, weight: float) -> None:
        self._weight = weight
        self.terms = bytearray()
        self._starts = array("i", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    @property
    def size_bytes(self) -> int:
        return len(self.terms) + self._starts.itemsize * len(self._starts)

    def append(self, terms: bytes) -> None:
        self.terms += b" %b " % terms
        self._starts.append(len(self.terms))

    def extend_last(self, terms: bytes) -> None:
        self.terms += b"%b " % terms
        self._starts[-1] = len(self.terms)

    def add_frequencies(
        self, needle: bytes, frequencies: defaultdict[int, float], usual_bytes: float
    ) -> None:
        """Adds how often each record has `needle`, weighted and adjusted for its length."""
        terms, starts, end = self.terms, self._starts, 0
        while (found := terms.find(needle, end)) >= 0:
            record = bisect_right(starts, found) - 1
            end = starts[record + 1]
            length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * (end - starts[record]) / usual_bytes
            frequencies[record] += self._weight * terms.count(needle, found, end) / length


def rarity(found: int, records: int) -> float:
    return math.log(1 + (records - found + 0.5) / (found + 0.5))


def saturated(frequency: float) -> float:
    return frequency / (frequency + _SATURATION)


class Scorer:
    """Scores one question's words in some collections of records, each given as its fields.

    What is rare and what is long are judged over all of them, so that their scores can be compared.
    """

    def __init__(self, *collections: Sequence[Field]) -> None:
        self._collections = collections
        self._records = sum(len(fields[0]) for fields in collections)
        self._usual_bytes = [
            sum(len(field.terms) for field in alike) / (self._records or 1)
            for alike in zip(*collections, strict=True)
        ]
        self._found: dict[str, list[dict[int, float]]] = {}

    def scores(self, forms: Mapping[str, float], collection: int = 0) -> dict[int, float]:
        """Each record's score for the best of a word's `forms`, which are needles with weights.

        A needle has a space at each end that must be the end of a term. The word's own form is
        the first, and no other counts as rarer than that.
        """
        scores: dict[int, float] = {}
        own_rarity = self._rarity(next(iter(forms)))
        for needle, weight in forms.items():
            weight *= min(self._rarity(needle), own_rarity)
            for record, frequency in self._frequencies(needle)[collection].items():
                scores[record] = max(scores.get(record, 0), weight * saturated(frequency))
        return scores

    def _rarity(self, needle: str) -> float:
        return rarity(sum(map(len, self._frequencies(needle))), self._records)

    def _frequencies(self, needle: str) -> list[dict[int, float]]:
        if needle not in self._found:
            self._found[needle] = []
            for fields in self._collections:
                frequencies: defaultdict[int, float] = defaultdict(float)
                for field, usual in zip(fields, self._usual_bytes, strict=True):
                    checkpoint()
                    field.add_frequencies(needle.encode(errors="replace"), frequencies, usual)
                self._found[needle].append(frequencies)
        return self._found[needle]
