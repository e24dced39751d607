"""Tell data tables from layout, and lay their cells out on a grid."""

from collections.abc import Callable
from itertools import groupby
from typing import Final

from turbohtml import Element

_PAGE_STRUCTURE: Final = "h1, h2, h3, blockquote, form"
_LONGEST_UNHEADED_CELL_CHARS: Final = 600
_LONGEST_REPEATED_CHARS: Final = 200
_LARGEST_SPAN: Final = 1000

Rows = list[list[Element]]


def rows_of(table: Element) -> Rows:
    rows = []
    for child in table:
        if isinstance(child, Element):
            for row in [child] if child.tag == "tr" else child:
                if isinstance(row, Element) and row.tag == "tr":
                    rows.append([cell for cell in row if _is_cell(cell) and type(cell) is Element])
    return [row for row in rows if row]


def _is_cell(node: object) -> bool:
    return isinstance(node, Element) and node.tag in ("td", "th")


def has_header(rows: Rows) -> bool:
    first = rows[0]
    return first[0].matches("thead > tr > *") or all(
        cell.tag == "th" or _is_all_bold(cell) for cell in first
    )


def _is_all_bold(cell: Element) -> bool:
    bold = cell.select_one("b, strong")
    return cell.text.strip() == (bold.text.strip() if bold else "")


def holds_data(table: Element, rows: Rows) -> bool:
    if table.attr("role") in ("presentation", "none") or max(map(len, rows), default=0) < 2:
        return False
    if table.select_one("table"):
        return False
    if len(rows) > 1 and has_header(rows):
        return True
    return table.select_one(_PAGE_STRUCTURE) is None and all(
        len(cell.text.strip()) <= _LONGEST_UNHEADED_CELL_CHARS for row in rows for cell in row
    )


def holds_code_block(table: Element) -> bool:
    """A pipe table's cell is one line, which would ruin the code."""
    return any("\n" in block.text.strip() for block in table.iter_elements("pre"))


def pipe_table(rows: Rows, write_cell: Callable[[Element], str]) -> str | None:
    """None if spans would make the grid far larger than the table's markup."""
    most_cells = 8 * sum(map(len, rows)) + 200
    grid: list[dict[int, str]] = [{} for _ in rows]
    filled = 0
    group_ends = _group_ends(rows)
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            text = write_cell(cell).replace("|", "\\|")
            width = _span(cell, "colspan")
            bottom = min(top + _span(cell, "rowspan"), group_ends[top])
            for below, line in enumerate(grid[top:bottom]):
                line.update(dict.fromkeys(range(left, left + width), ""))
                # A row should make sense alone, so a value that spans rows is repeated.
                line[left] = "" if below and len(text) > _LONGEST_REPEATED_CHARS else text
                filled += width
                if filled > most_cells + 2 * _LARGEST_SPAN:
                    return None
    columns = sorted({column for line in grid for column, text in line.items() if text})
    if len(columns) * len(rows) > most_cells:
        return None
    lines = [[line.get(column, "") for column in columns] for line in grid]
    header = lines.pop(0) if has_header(rows) else [""] * len(columns)
    lines = [header, ["---"] * len(columns), *filter(any, lines)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if columns else ""


def _group_ends(rows: Rows) -> list[int]:
    """For each row, where its <thead> or <tbody> ends. No cell spans past that."""
    ends: list[int] = []
    for _, group in groupby(rows, lambda row: row[0].parent and row[0].parent.parent):
        count = len(list(group))
        ends += [len(ends) + count] * count
    return ends


def _span(cell: Element, attribute: str) -> int:
    value = (cell.attr(attribute) or "").strip()
    if not value.isdecimal() or len(value) > 6:
        return 1
    return min(int(value), _LARGEST_SPAN) or (_LARGEST_SPAN if attribute == "rowspan" else 1)
