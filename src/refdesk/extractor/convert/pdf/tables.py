"""Find tables, by the rules that frame them or else by the gutters that run through their rows."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from refdesk.extractor.convert.pdf.code import is_monospaced
from refdesk.extractor.convert.pdf.hyphens import joined_lines
from refdesk.extractor.convert.pdf.inline import LEADER, write_line
from refdesk.extractor.convert.pdf.model import Row, Rule, Run
from refdesk.extractor.convert.pdf.rows import rows_of

_CATEGORY = re.compile(r" \[[A-Z][A-Za-z ]+\]$")
_SHORT_LEADER = re.compile(r" \. \d+$")
_TITLE = re.compile(r"(?:[^\W\d_]++[ /-]?){0,4}(?:\([^()]*\))?")
_FARTHEST_LINE_EMS = 1.65
_FARTHEST_ROW_EMS = 3.2
_NARROWEST_GUTTER_EMS = 0.6
_MOST_COLUMNS = 40

Span = tuple[float, float]
# The runs in each cell of a row, by column.
Record = dict[int, list[Run]]


@dataclass
class Grid:
    """Rows of text, and the x at which each column after the first starts."""

    rows: list[Row]
    edges: list[float]
    is_ruled: bool = False

    def column_of(self, run: Run) -> int:
        """A cell that spans columns belongs to the first of them."""
        wall = bisect_right(run.walls, run.left) if self.is_ruled else 0
        return bisect_right(self.edges, run.walls[wall - 1] + 2 if wall else run.left)

    def columns(self) -> list[list[Run]]:
        columns: list[list[Run]] = [[] for _ in range(len(self.edges) + 1)]
        for row in self.rows:
            for run in row.runs:
                columns[self.column_of(run)].append(run)
        return [column for column in columns if column]

    def is_prose(self) -> bool:
        """Whether these are columns of running text: wide, alike and mostly filled."""
        columns = self.columns()
        widths = [
            max(run.right for run in runs) - min(run.left for run in runs) for runs in columns
        ]
        if (self.is_ruled and len(self.edges) > 1) or min(widths) < 0.6 * max(widths):
            return False
        return all(map(_runs_on, columns, widths))

    def is_table(self) -> bool:
        columns, shared = self.columns(), sum(len(row.runs) > 1 for row in self.rows)
        # Code is often aligned too, and a rule may set off the numbers of its lines.
        if not 2 <= len(columns) <= _MOST_COLUMNS or all(map(is_monospaced, self.rows[:3])):
            return False
        if self.is_ruled:
            gaps = [b.left - a.right for row in self.rows for a, b in pairwise(row.runs)]
            return max(gaps, default=0) > _NARROWEST_GUTTER_EMS * self.rows[0].size
        if len(columns) == 2:
            # Terms with a hanging paragraph each are a list, unless they have a header.
            has_header = all(word.is_bold for word in self.rows[0].words)
            if shared < 3 or (shared < 0.7 * len(self.rows) and not has_header):
                return False
        return shared > 1 and sum(map(_is_aligned, columns)) > 0.6 * len(columns)


def _runs_on(lines: list[Run], width: float) -> bool:
    """Whether most lines fill the column, and many start in the middle of a sentence."""
    full = sum(line.right - line.left > 0.6 * width and len(line.words) > 3 for line in lines)
    initials = [line.words[0].text[0] for line in lines]
    continued = sum(initial.isalpha() and not initial.isupper() for initial in initials)
    return width > 10 * lines[0].size and full >= 0.6 * len(lines) and continued >= 0.3 * len(lines)


def grid_at(rows: list[Row], start: int) -> Grid | None:
    """The rows from `start` on that keep to the same columns."""
    return _ruled(rows, start) or _aligned(rows, start)


def _ruled(rows: list[Row], start: int) -> Grid | None:
    # A centred cell may start above the rest of its row.
    if not rows[start].walls or not any(map(_is_divided, rows[start : start + 3])):
        return None
    end = start + 1
    while end < len(rows) and _shares_frame(rows[end - 1], rows[end]):
        end += 1
    edges: list[float] = []
    for wall in sorted({wall for row in rows[start:end] for wall in row.walls}):
        if not edges or wall - edges[-1] > 5:
            edges.append(wall)
    return Grid(rows[start:end], edges, is_ruled=True)


def _is_divided(row: Row) -> bool:
    return bisect_right(row.walls, row.left) != bisect_right(row.walls, row.runs[-1].left)


def _shares_frame(above: Row, row: Row) -> bool:
    if not row.walls or row.distance(above) > 1.5 * _FARTHEST_ROW_EMS:
        return False
    return any(abs(row.walls[end] - above.walls[end]) < 2 for end in (0, -1))


def _aligned(rows: list[Row], start: int) -> Grid | None:
    first = rows[start]
    if not 2 <= len(first.runs) <= _MOST_COLUMNS or _is_never_in_table(first):
        return None
    spans = [(run.left, run.right) for run in first.runs]
    end = column_end = start + 1
    for n in range(start + 1, len(rows)):
        row, distance = rows[n], rows[n].distance(rows[n - 1])
        if distance > _FARTHEST_ROW_EMS or row.size > 1.15 * first.size or n - end > 12:
            break
        if _is_never_in_table(row) or not (widened := _widened(spans, row)):
            break
        spans = widened
        if len(row.runs) > 1 or (row.left >= spans[0][1] and distance < 1.5):
            end = column_end = n + 1
        elif column_end == n and distance < 1.5:
            column_end = n + 1
    grid = Grid(rows[start:end], [left - 1 for left, _ in spans[1:]])
    # The first column of a text may be longer than the others.
    return Grid(rows[start:column_end], grid.edges) if grid.is_prose() else grid


def _is_never_in_table(row: Row) -> bool:
    """An entry of the contents, or a signature with Texinfo's "[Function]" at the margin."""
    end = row.text[-30:]
    is_signature = len(row.runs) == 2 and _CATEGORY.search(end)
    return bool(is_signature or LEADER.search(row.text) or _SHORT_LEADER.search(end))


def _widened(spans: list[Span], row: Row) -> list[Span] | None:
    """The columns with this row in them, or None if it closes a gutter."""
    spans, margin = spans.copy(), _NARROWEST_GUTTER_EMS * row.size
    for run in row.runs:
        near = [
            n
            for n, (left, right) in enumerate(spans)
            if left - margin < run.right and run.left < right + margin
        ]
        inside = [n for n in near if spans[n][0] < run.right and run.left < spans[n][1]]
        # A cell may come close to the next column, as long as its own row keeps its distance.
        near = inside if len(row.runs) > 1 and inside else near
        if len(near) > 1 or len(spans) > _MOST_COLUMNS or (not near and len(row.runs) == 1):
            return None
        left, right = spans.pop(near[0]) if near else (run.left, run.right)
        spans = sorted([*spans, (min(left, run.left), max(right, run.right))])
    return spans


def _is_aligned(runs: list[Run]) -> bool:
    """Whether most of a column shares its left edge, its right edge or its middle."""
    for edges in zip(*((r.left, r.right, (r.left + r.right) / 2) for r in runs), strict=True):
        middle = sorted(edges)[len(edges) // 2]
        if sum(abs(edge - middle) < 1.5 for edge in edges) > max(len(edges) / 2, 1):
            return True
    return False


def records_of(grid: Grid, rules: list[Rule]) -> list[Record]:
    """The table's own rows. Cells are drawn whole and in turn, so going left starts a row."""
    runs = [run for row in grid.rows for run in row.runs]
    first, second = grid.columns()[:2]
    if max(run.order for run in first) > min(run.order for run in second):
        # Otherwise the table was drawn a whole column at a time.
        runs.sort(key=lambda run: run.order)
    across = sorted(rules, key=lambda rule: rule.top)
    records: list[Record] = []
    last = 0
    for run, following in zip(runs, [*runs[1:], runs[-1]], strict=True):
        column = grid.column_of(run)
        cells = records[-1].items() if records else ()
        bottom = max((cell[-1].baseline for n, cell in cells if n >= column), default=run.baseline)
        drop = (run.baseline - bottom) / run.size
        leads_row = (
            grid.column_of(following) > column and abs(following.baseline - run.baseline) < 1
        )
        is_apart = column < last or leads_row or (drop > _FARTHEST_LINE_EMS and not grid.is_ruled)
        if not records or (drop > 0.8 and (is_apart or _is_ruled_off(run, bottom, across))):
            records.append({})
        records[-1].setdefault(last := column, []).append(run)
    return records


def _is_ruled_off(run: Run, above: float, rules: list[Rule]) -> bool:
    """Whether a rule lies between the run and a baseline above it."""
    start, end = (
        bisect_left(rules, y, key=lambda rule: rule.top)
        for y in (above + 0.2 * run.size, run.baseline - 0.5 * run.size)
    )
    return any(rule.left - 1 < run.left and run.right < rule.right + 1 for rule in rules[start:end])


def cells_holding_code(records: list[Record]) -> list[list[Row]]:
    """Every cell, if one holds a listing, which the single line of a pipe table would ruin."""
    cells = [rows_of(runs) for record in records for _, runs in sorted(record.items())]
    for rows in cells:
        code = [row for row in rows if is_monospaced(row) and len(row.words) > 1]
        if len(code) > 2 and (len(code) < len(rows) or len({round(row.left) for row in code}) > 1):
            return cells
    return []


def write_table(records: list[Record]) -> str:
    used = sorted({column for record in records for column in record})
    lines = [[_cell(record.get(column, [])) for column in used] for record in records]
    top = [word for runs in records[0].values() for run in runs for word in run.words]
    # A table that goes on from the page before may start with data.
    is_plain = all(map(_TITLE.fullmatch, lines[0])) and not any(word.pitch for word in top)
    has_header = len(lines) > 1 and (is_plain or all(word.is_bold for word in top))
    header = lines.pop(0) if has_header else [""] * len(used)
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(used), *lines])


def _cell(runs: list[Run]) -> str:
    lines = [write_line(row.words) for row in rows_of(runs)]
    return joined_lines(lines, " ").replace("|", "\\|")
