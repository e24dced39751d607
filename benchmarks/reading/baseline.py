"""Textbook BM25 over runs of paragraphs, without the targets of links, as the peer to beat."""

import math
import re
from collections import Counter

_K1 = 1.2
_B = 0.75
_CHUNK_CHARS = 500


class PlainBm25:
    def __init__(self, text: str) -> None:
        self._chunks = [""]
        text = re.sub(r"\]\([^)\s]*\)", "]", text)
        for paragraph in text.split("\n\n"):
            # A long table or a PDF's page has no blank lines, and would never fit the budget.
            is_long = len(paragraph) > 2 * _CHUNK_CHARS
            for part in paragraph.split("\n") if is_long else [paragraph]:
                if len(self._chunks[-1]) + len(part) > _CHUNK_CHARS:
                    self._chunks.append("")
                self._chunks[-1] += part + "\n"
        self._counts = [Counter(_words(chunk)) for chunk in self._chunks]
        self._frequencies = Counter(word for counts in self._counts for word in counts)
        self._mean_length = sum(counts.total() for counts in self._counts) / len(self._counts)

    def answer(self, query: str, budget: int) -> str:
        words = set(_words(query))
        scores = [self._score(words, counts) for counts in self._counts]
        reply = ""
        for score, chunk in sorted(zip(scores, self._chunks, strict=True), reverse=True):
            if score and len(reply) + len(chunk) <= budget:
                reply += chunk
        return reply

    def _score(self, words: set[str], counts: Counter[str]) -> float:
        norm = _K1 * (1 - _B + _B * counts.total() / self._mean_length)
        return sum(
            self._rarity(word) * counts[word] / (counts[word] + norm)
            for word in words & counts.keys()
        )

    def _rarity(self, word: str) -> float:
        frequency = self._frequencies[word]
        return math.log(1 + (len(self._chunks) - frequency + 0.5) / (frequency + 0.5))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
