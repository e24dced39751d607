"""Arrange a page's words in rows, and the rows in flows that are read one after another.

Nearly every program draws one column before the next, so the drawing order separates flows.
Within a flow only position counts.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from heapq import nlargest
from itertools import pairwise

from refdesk.extractor.convert.pdf.bidi import RIGHT_TO_LEFT
from refdesk.extractor.convert.pdf.model import Row, Rule, Run, Word

_LIST_MARK = re.compile(
    r"[^\w\s]|[\ue000-\uf8ff]|o|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\[\w{1,9}\]"
)
_WIDE_GAP_EMS = 0.9
_SHORTEST_COLUMN_EMS = 7
_NARROWEST_COLUMN_EMS = 9
_TALLEST_CELL_EMS = 35
_MOST_UNDERSCORES = 40
_MOST_WALLS = 200


def flows_of(words: list[Word], rules: list[Rule]) -> list[list[Row]]:
    flows: list[list[Run]] = [[]]
    width = 0.0
    for run in _runs(words, rules):
        if flows[-1] and _leaves(flows[-1][-1], run, width):
            flows.append([])
            width = 0
        flows[-1].append(run)
        width = max(width, run.right - run.left)
    if len(flows) == 2 and _is_next_column(*flows):
        flows.reverse()
    return [rows_of(flow) for flow in flows]


def rows_of(runs: list[Run]) -> list[Row]:
    groups: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        first = groups[-1][0] if groups else None
        if first and run.baseline - first.baseline < 0.45 * min(run.size, first.size):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [Row(group) for group in groups]


def _is_next_column(first: list[Run], second: list[Run]) -> bool:
    """Whether the flow that was drawn first is the right one of two like columns."""
    lefts = [min(run.left for run in flow) for flow in (first, second)]
    rights = [max(run.right for run in flow) for flow in (first, second)]
    is_alike = rights[1] - lefts[1] > 0.7 * (rights[0] - lefts[0])
    is_reversed = any(RIGHT_TO_LEFT.search(run.words[0].text) for run in first)
    return is_alike and rights[1] < lefts[0] and not is_reversed


def _leaves(last: Run, run: Run, width: float) -> bool:
    """Whether the text goes back up to start another column, and not just a table's next cell."""
    is_ruled = len(run.walls) > 2 and len(last.walls) > 2
    may_be_cell = is_ruled or width < _NARROWEST_COLUMN_EMS * run.size
    rise = (last.baseline - run.baseline) / run.size
    return rise > (_TALLEST_CELL_EMS if may_be_cell else _SHORTEST_COLUMN_EMS)


def _runs(words: list[Word], rules: list[Rule]) -> Iterator[Run]:
    lines = list(_lines(words))
    mains = [
        max(line, key=lambda word: word.size * min(len(word.text), 3) ** 0.1) for line in lines
    ]
    walls = _walls(mains, rules)
    dashes = sorted(
        (rule.bottom, rule)
        for rule in rules
        if rule.bottom - rule.top < rule.right - rule.left < 15
    )
    order = 0
    for line, main, crossing in zip(lines, mains, walls, strict=True):
        if dashes:
            line += _underscores(line, main, dashes)
        line.sort(key=lambda word: word.left)
        if crossing and _strikes_through(crossing, line):
            crossing.clear()
        for part in _split(line, main.size, crossing):
            yield Run(part, order := order + 1, main.baseline, main.size, crossing)


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    """Words that are drawn in turn at about one height, superscripts and subscripts included."""
    start, main = 0, words[0]
    for index, word in enumerate(words):
        if word.baseline != main.baseline:
            small, large = sorted((word.size, main.size))
            reach = 0.6 * large if large < 2.2 * small else 0.6 * small
            if abs(word.baseline - main.baseline) > reach:
                yield words[start:index]
                start, main = index, word
        if word.size > main.size:
            main = word
    yield words[start:]


def _walls(mains: list[Word], rules: list[Rule]) -> list[list[float]]:
    """For each line, the vertical rules that cross it. A double rule counts once."""
    walls: list[list[float]] = [[] for _ in mains]
    middles = sorted((word.baseline - 0.3 * word.size, n) for n, word in enumerate(mains))
    for left, top, bottom in _uprights(rules):
        first, last = bisect_left(middles, (top,)), bisect_left(middles, (bottom,))
        for _, n in middles[first:last]:
            # The box around a key or a piece of code is only one line high.
            if bottom - top > 2 * mains[n].size and (not walls[n] or left - walls[n][-1] > 5):
                walls[n].append(left)
    return walls


def _uprights(rules: list[Rule]) -> list[tuple[float, float, float]]:
    """The x, top and bottom of vertical rules, joined where they are drawn cell by cell."""
    joined: list[tuple[float, float, float]] = []
    pieces = (rule for rule in rules if rule.bottom - rule.top > rule.right - rule.left)
    for x, top, bottom in sorted((round(r.left + r.right) / 2, r.top, r.bottom) for r in pieces):
        if joined and joined[-1][0] == x and top < joined[-1][2] + 1.5:
            _, top, end = joined.pop()
            bottom = max(bottom, end)
        joined.append((x, top, bottom))
    return sorted(nlargest(_MOST_WALLS, joined, key=lambda wall: wall[2] - wall[1]))


def _underscores(line: list[Word], main: Word, dashes: list[tuple[float, Rule]]) -> list[Word]:
    """TeX's text fonts have no underscore, so it draws a short rule beside the letters."""
    first = bisect_left(dashes, (main.baseline - 0.1 * main.size,))
    last = bisect_left(dashes, (main.baseline + 0.25 * main.size,))
    near = [
        dash
        for _, dash in dashes[first:last][:_MOST_UNDERSCORES]
        if dash.right - dash.left < 0.8 * main.size and dash.bottom - dash.top < 0.12 * main.size
    ]
    found: list[Word] = []
    # The second pass finds the outer ones of __init__.
    for dash in near + near[::-1]:
        middle = (dash.left + dash.right) / 2
        nearest = min(line + found, key=lambda word: max(word.left - middle, middle - word.right))
        if 0 < max(nearest.left - middle, middle - nearest.right) < 0.45 * main.size:
            word = Word("_", dash.left, dash.right, main.baseline, main.size, nearest.pitch)
            word.link = nearest.link
            found.append(word)
    if found:
        # PDFium took the rule's place for a space.
        for before, word in pairwise(sorted(line + found, key=lambda word: word.left)):
            word.follows_space &= before.text != "_"
    return found


def _strikes_through(walls: list[float], line: list[Word]) -> bool:
    """Such rules belong to something else. One word may just be too long for its cell."""
    cuts = [bisect_left(walls, word.right - 1) - bisect_left(walls, word.left + 1) for word in line]
    return sum(cuts) > 1


def _split(line: list[Word], size: float, walls: list[float]) -> Iterator[list[Word]]:
    start = 0
    for index, (before, word) in enumerate(pairwise(line), 1):
        is_walled = walls and bisect_right(walls, before.left) != bisect_right(walls, word.left)
        # One space of a monospaced font may be as wide as the gap between two cells.
        is_apart = word.left - before.right > max(
            _WIDE_GAP_EMS * size, 1.6 * min(before.pitch, word.pitch)
        )
        if is_walled or (is_apart and not (index == 1 and _LIST_MARK.fullmatch(before.text))):
            yield line[start:index]
            start = index
    yield line[start:]
