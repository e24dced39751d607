"""Compare a converted manual with the code and prose of its HTML edition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

# Room for the headers, footers and notes of the pages that a block runs over.
_SLACK_LINES = 30
_MOST_PLACES = 200
_PHRASE_WORDS = 6
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")


@dataclass(frozen=True)
class CodeLine:
    text: str
    has_words: bool = False
    is_intact: bool = False
    is_fenced: bool = False


def code_lines(blocks: list[str], markdown: str) -> Iterator[CodeLine]:
    """A line is intact if it is a line of the result, near the rest of its block, with the same
    words and the same indentation relative to the block's least indented lines."""
    lines = [_measured(line) for line in markdown.split("\n")]
    fenced = _lines_of("fence", markdown)
    places = defaultdict(list)
    for number, (_, words) in enumerate(lines):
        places[words].append(number)
    for block in blocks:
        source = [line for line in block.split("\n") if line.strip()]
        wanted = [_measured(line) for line in source]
        present = [(len(places[words]), n) for n, (_, words) in enumerate(wanted) if places[words]]
        best = [CodeLine(line) for line in source]
        for _, anchor in sorted(present)[:3]:
            for place in places[wanted[anchor][1]][:_MOST_PLACES]:
                found = _aligned(wanted, lines, anchor, place)
                margin = min(wanted[n][0] for n in found)
                shifts = {n: lines[at][0] - wanted[n][0] for n, at in found.items()}
                outermost = Counter(shifts[n] for n in found if wanted[n][0] == margin)
                shift = outermost.most_common(1)[0][0]
                result = [
                    CodeLine(line, n in found, shifts.get(n) == shift, found.get(n) in fenced)
                    for n, line in enumerate(source)
                ]
                best = max(best, result, key=_merit)
        yield from best


def _merit(block: list[CodeLine]) -> tuple[int, int]:
    return sum(n.is_intact + n.has_words for n in block), sum(n.is_fenced for n in block)


def _measured(line: str) -> tuple[int, str]:
    line = line.expandtabs()
    return len(line) - len(line.lstrip()), " ".join(line.split())


def _aligned(
    wanted: list[tuple[int, str]], lines: list[tuple[int, str]], anchor: int, place: int
) -> dict[int, int]:
    """Where the block's lines are, in order, going both ways from one of them."""
    found = {anchor: place}
    for step, end in ((1, len(wanted)), (-1, -1)):
        at, missed = place, 0
        for n in range(anchor + step, end, step):
            ahead = range(at + step, at + step * (_SLACK_LINES + 2 * missed), step)
            same = (i for i in ahead if 0 <= i < len(lines) and lines[i][1] == wanted[n][1])
            if (match := next(same, None)) is None:
                missed += 1
            else:
                found[n], at, missed = match, match, 0
    return found


def prose_shares(paragraphs: list[str], code: list[str], markdown: str) -> tuple[float, ...]:
    """The shares of six-word phrases that are kept, that are fenced, and that are in a table.

    Phrases, unlike single words, are also lost to a wrong reading order.
    """
    wanted = {phrase for paragraph in paragraphs for phrase in _phrases(paragraph)}
    lines = re.sub(r"\]\([^()\s]*\)|</?su[bp]>", "", markdown).split("\n")
    shares = [len(wanted & _phrases("\n".join(lines))) / len(wanted)]
    only_prose = wanted - _phrases("\n".join(code))
    for kind in ("fence", "table_open"):
        inside = _lines_of(kind, markdown)
        outside = _phrases("\n".join(line for n, line in enumerate(lines) if n not in inside))
        moved = _phrases("\n".join(lines[n] for n in sorted(inside))) - outside
        shares.append(len(only_prose & moved) / len(wanted))
    return tuple(shares)


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", text.lower())
    return set(zip(*(words[n:] for n in range(_PHRASE_WORDS)), strict=False))


def _lines_of(kind: str, markdown: str) -> set[int]:
    spans = (token.map for token in _MARKDOWN.parse(markdown) if token.type == kind)
    return {number for span in spans for number in range(*span)}
