"""Divide a flow of rows into paragraphs, listings and tables."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from refdesk.extractor.convert.markdown.escaping import escape_line_start
from refdesk.extractor.convert.pdf.code import Listing, is_monospaced, listing_of
from refdesk.extractor.convert.pdf.hyphens import joined_lines
from refdesk.extractor.convert.pdf.inline import write_line
from refdesk.extractor.convert.pdf.model import Row, Rule, Run
from refdesk.extractor.convert.pdf.rows import rows_of
from refdesk.extractor.convert.pdf.tables import (
    cells_holding_code,
    grid_at,
    records_of,
    write_table,
)

_FARTHEST_CODE_EMS = 4.2
_LIST_ITEM = re.compile(r"(?:[-+*]|\d{1,9}[.)]) [^\W\d]")
_STATEMENT = re.compile(
    r"(?:\) ?[;{]|[{}];?|= ?\S.*;|\w\(.*\))$"
    r"|^(?:def|class|if|elif|else|for|while|try)\b.*:$|^return\b"
)

Block = str | Listing


def blocks_of(rows: list[Row], rules: list[Rule]) -> Iterator[Block]:
    done = at = 0
    while at < len(rows):
        grid = grid_at(rows, at)
        if grid and len(grid.rows) > 1 and (grid.is_prose() or grid.is_table()):
            yield from _text(rows[done:at])
            if grid.is_prose():
                parts = [rows_of(column) for column in grid.columns()]
            elif not (parts := cells_holding_code(records := records_of(grid, rules))):
                yield write_table(records)
            for part in parts:
                yield from _text(part)
            done = at = at + len(grid.rows)
        else:
            # Trying again from each of its rows would take quadratic time.
            at += max(len(grid.rows) // 2, 1) if grid else 1
    yield from _text(rows[done:])


def escape_line(line: str) -> str:
    """A line must not pass for a page's heading or other markup, but a list may stay a list."""
    return line if _LIST_ITEM.match(line) else escape_line_start(line)


def _text(rows: list[Row]) -> Iterator[Block]:
    rows = _as_drawn(rows)
    spacing = _line_spacing([row for row in rows if not is_monospaced(row)])
    flags = _code_flags(rows, spacing)
    for is_code, group in groupby(zip(rows, flags, strict=True), key=lambda pair: pair[1]):
        for part in _parted([row for row, _ in group], _FARTHEST_CODE_EMS if is_code else spacing):
            if is_code or _reads_as_code(part):
                yield listing_of(part)
            else:
                yield joined_lines([escape_line(write_line(row.words)) for row in part], "\n")


def _as_drawn(rows: list[Row]) -> list[Row]:
    """Pieces of text side by side that make no table, such as a caption beside a paragraph, are
    read one after the other."""
    if all(len(row.runs) == 1 for row in rows):
        return rows
    pieces: list[list[Run]] = []
    for row in rows:
        pieces.append(row.runs[:1])
        for before, run in pairwise(row.runs):
            gap = (run.left - before.right) / run.size
            # Bullets and the numbers of lines may be drawn apart from their text.
            is_mark = len(before.words) == 1 and len(before.words[0].text) < 4
            is_far = gap > (2 if run.words[0].pitch else 0.9)
            if is_far and abs(run.order - before.order) > 1 and not is_mark:
                pieces.append([])
            pieces[-1].append(run)
    if len(pieces) < len(rows) + 2:
        return rows
    return [Row(runs) for runs in sorted(pieces, key=lambda runs: runs[0].order)]


def _line_spacing(rows: list[Row]) -> float:
    """The greatest distance, in ems, between the lines of one paragraph."""
    distances = sorted(d for above, row in pairwise(rows) if 0.9 < (d := row.distance(above)) < 2.5)
    return 1.12 * distances[len(distances) // 4] if len(distances) > 3 else 1.7


def _parted(rows: list[Row], farthest_ems: float) -> Iterator[list[Row]]:
    start = 0
    for n, (above, row) in enumerate(pairwise(rows), 1):
        if not 0 <= row.distance(above) <= farthest_ems:
            yield rows[start:n]
            start = n
    yield rows[start:]


def _code_flags(rows: list[Row], spacing: float) -> list[bool]:
    flags = [is_monospaced(row) for row in rows]
    for n in range(1, len(rows) - 1):
        # The number of an empty line.
        if rows[n].text.isdecimal() and flags[n - 1]:
            flags[n] |= flags[n + 1] or rows[n + 1].text.isdecimal()
    # Whether each row is set close under the one before it.
    close = [False, *(0 < row.distance(above) <= spacing for above, row in pairwise(rows)), False]
    result = flags.copy()
    for n, row in enumerate(rows):
        under_code, over_code = close[n] and flags[n - 1], close[n + 1] and flags[n + 1]
        if flags[n] and not (under_code or over_code):
            is_term = close[n + 1] and rows[n + 1].left > row.left + 1
            is_flush = close[n] and row.left < rows[n - 1].left + 1
            ends_sentence = is_flush and not rows[n - 1].text.endswith((":", "."))
            result[n] = not (is_term or ends_sentence or row.text.isdecimal())
        elif not flags[n] and row.words[0].pitch:
            # A line of code may hold a placeholder or a remark in the text's font.
            result[n] = under_code and over_code
    return result


def _reads_as_code(rows: list[Row]) -> bool:
    """Some books set code in a proportional font."""
    if len(rows) < 3 or all(row.left < rows[0].left + 0.5 * row.size for row in rows):
        return False
    statements = sum(bool(_STATEMENT.search(row.text[-70:])) for row in rows)
    return statements > 0.6 * len(rows) and any(row.text.endswith(("{", ":")) for row in rows)
