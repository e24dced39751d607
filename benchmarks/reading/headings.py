"""How a scripted agent chooses among a page's headings, seeing only them and the question."""

import math
import re
from collections import Counter

from benchmarks.reading.questions import LINK_TARGET

# A crude stem, which lets "configure" match "configuration" in any language.
_STEM_CHARS = 5
_STOP_WORDS = re.compile(
    r"\b(a|an|and|are|be|by|can|do|does|for|from|how|i|if|in|is|it|my|of|on|or|that|the|to|what"
    r"|when|which|why|with)\b"
)


def likeliest_headings(question: str, listing: str) -> list[str]:
    """The Markdown headings that share a word with the question, best first.

    A word counts for more the fewer headings have it. Of two equal headings the deeper comes first,
    because its section is likely to be shorter.
    """
    asked = _stems(question)
    shared = {line: _stems(line) & asked for line in listing.split("\n") if line.startswith("#")}
    counts = Counter(stem for stems in shared.values() for stem in stems)

    def rank(heading: str) -> tuple[float, int]:
        score = math.fsum(math.log(1 + len(shared) / counts[stem]) for stem in shared[heading])
        return score, len(heading) - len(heading.lstrip("#"))

    return sorted((heading for heading in shared if shared[heading]), key=rank, reverse=True)


def _stems(markdown: str) -> set[str]:
    text = LINK_TARGET.sub(" ", markdown)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).casefold()
    # Chinese and Japanese have no spaces, so each of their characters stands for a word.
    words = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", _STOP_WORDS.sub(" ", text))
    return {word[:_STEM_CHARS] for word in words}
