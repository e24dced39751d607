"""Mend the signs that TeX builds from pieces, whose loss would make a sentence false."""

from bisect import bisect_left
from itertools import pairwise, takewhile

from refdesk.extractor.convert.pdf.model import Rule, Word

_ROOT = "√"
# The stroke that negates a relation has the code of a 6 in TeX's font of symbols.
_STROKES = ("6", "\u0338")
_NEGATED = dict(zip("=∈≡⊂⊆<>", "≠∉≢⊄⊈≮≯", strict=True))
_MOST_WORDS_UNDER_A_ROOT = 40
_MOST_BARS = 40


def mend_signs(words: list[Word], rules: list[Rule]) -> list[Word]:
    """`words` are in drawing order."""
    bars: list[Rule] = []
    brackets = []
    for index, (word, following) in enumerate(pairwise(words), 1):
        if word.text == _ROOT and 0 < following.baseline - word.baseline < 1.5 * word.size:
            bars = bars or sorted(rules)
            under = _under_bar(word, words[index : index + _MOST_WORDS_UNDER_A_ROOT], bars)
            # The sign hangs from the height of its bar, and so would join the line above.
            word.baseline = following.baseline
            if len(under) > 1:
                word.text += "("
                end = under[-1].right
                brackets.append((index + len(under), Word(")", end, end, word.baseline, word.size)))
        elif word.text in _STROKES and _is_struck(following, word):
            following.text = _NEGATED[following.text[0]] + following.text[1:]
            following.follows_space, word.text = word.follows_space, ""
    for index, bracket in sorted(brackets, key=lambda each: -each[0]):
        words.insert(index, bracket)
    return [word for word in words if word.text]


def _is_struck(relation: Word, stroke: Word) -> bool:
    distance = abs(relation.left - stroke.left) + abs(relation.baseline - stroke.baseline)
    return relation.text[:1] in _NEGATED and distance < 0.2 * stroke.size


def _under_bar(root: Word, following: list[Word], bars: list[Rule]) -> list[Word]:
    first = bisect_left(bars, (root.right - 1,))
    touching = (bar for bar in bars[first : first + _MOST_BARS] if bar.left < root.right + 1)
    end = next((bar.right for bar in touching if abs(bar.top - root.baseline) < 1), 0)
    return list(takewhile(lambda word: root.left < word.left < end - 1, following))
