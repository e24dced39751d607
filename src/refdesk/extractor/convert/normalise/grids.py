"""Rewrite as <table> what a page lays out as one with other elements."""

import re

from turbohtml import Element, Text

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import child_elements, class_words, has_text, identity

_DECLARED = ":is([role=table], [role=grid], [role=treegrid]):not(table)"
_GRIDS = (
    "div.summary-table, div.details-table, div.grid[class*=grid-cols-], "
    "div[style*=grid-template-columns], div[style*=table-row], div.table-row, div.divTableRow, "
    "div.table > div.row:has(> div.cell)"
)
_CELLS = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
_HEADER_WORDS = frozenset({"header", "head", "heading", "th", "thead", "bold", "semibold"})
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
_COLUMN_COUNT = re.compile(r"(?:grid-cols-|grid-template-columns\s*:\s*repeat\(\s*)(\d\d?)\b")
_TRACKS = re.compile(r"grid-cols-\[([^\]\s]{1,200})\]|grid-template-columns\s*:([^;]{1,200})")
_LONGEST_HEADER_CHARS = 60


def convert_grids(body: Body) -> None:
    """Make tables of ARIA's tables, and of grids that have a row of headers."""
    seen: set[Element] = set()
    for grid in reversed(body.select(f"{_DECLARED}, {_GRIDS}")):
        parent = grid.parent
        if grid.tag == "tr" or not isinstance(parent, Element):
            continue
        if grid.matches(_DECLARED):
            _convert_declared(grid)
        elif not _convert_cells(grid) and parent not in seen:
            seen.add(parent)
            _convert_rows(grid)


def _convert_declared(grid: Element) -> None:
    rows = [row for row in grid.select("[role=row]:not(tr)") if row.parent is not None]
    if not rows:
        return
    table = Element("table")
    rows[0].insert_before(table)
    for row in rows:
        cells = row.select(f":is({_CELLS}):not(td, th)")
        if sum(len(cell.text.strip()) for cell in cells) < len("".join(row.text.split())):
            cells = child_elements(row)
        _add_row(table, row, cells, is_header=False)


def _convert_cells(grid: Element) -> bool:
    """A grid whose children are the cells. Only its headers tell it from a grid of cards."""
    cells = child_elements(grid)
    if grid.has_class("summary-table") or grid.has_class("details-table"):
        width = sum(cell.has_class("table-header") for cell in cells)
    else:
        width = _column_count(grid)
    if width < 2 or len(cells) < 2 * width or len(cells) % width or _has_loose_text(grid):
        return False
    if not _are_headers(cells[:width]) or _are_headers(cells[width : 2 * width]):
        return False
    table = Element("table")
    cells[0].insert_before(table)
    for start in range(0, len(cells), width):
        _add_row(table, Element("tr"), cells[start : start + width], is_header=start == 0)
    return True


def _convert_rows(last: Element) -> None:
    """Grids that stand one under another, each a row."""
    width = len(child_elements(last))
    rows = [last]
    for row in last.previous_siblings:
        if isinstance(row, Element):
            if len(child_elements(row)) != width or not row.matches(_GRIDS):
                break
            rows.append(row)
        elif has_text(row):
            break
    rows.reverse()
    if width < 2 or len(rows) < 2 or any(map(_has_loose_text, rows)):
        return
    has_header = _is_header_row(rows[0]) and not _is_header_row(rows[1])
    if has_header or (not _column_count(last) and last.select_one(":scope > * div") is None):
        table = Element("table")
        rows[0].insert_before(table)
        for row in rows:
            _add_row(table, row, child_elements(row), is_header=has_header and row == rows[0])


def _column_count(grid: Element) -> int:
    said = f"{grid.attr('class')} {grid.attr('style')}"
    if counts := _COLUMN_COUNT.findall(said):
        return max(map(int, counts))
    if tracks := _TRACKS.search(said):
        return len(re.sub(r"\([^()]*\)", "", tracks[1] or tracks[2]).replace("_", " ").split())
    return 0


def _has_loose_text(element: Element) -> bool:
    return any(isinstance(node, Text) and has_text(node) for node in element)


def _is_header_row(row: Element) -> bool:
    cells = child_elements(row)
    return _are_headers(cells) or (_looks_like_header(row) and all(map(_is_short, cells)))


def _are_headers(cells: list[Element]) -> bool:
    named = [cell for cell in cells if has_text(cell)]
    is_full = len(named) >= max(len(cells) - 1, 1)
    return is_full and all(_is_short(cell) and _looks_like_header(cell) for cell in named)


def _is_short(cell: Element) -> bool:
    return len(cell.text.strip()) <= _LONGEST_HEADER_CHARS


def _looks_like_header(element: Element) -> bool:
    if _HEADER_WORDS & class_words(element) or _BOLD.search(element.attr("style") or ""):
        return True
    bold = element if element.tag in ("b", "strong") else element.select_one("b, strong")
    return bold is not None and bold.text.strip() == element.text.strip()


def _add_row(table: Element, row: Element, cells: list[Element], *, is_header: bool) -> None:
    """A cell may be a link or code, so it is wrapped unless it is a plain box."""
    line = Element("tr", identity(row))
    table.append(line)
    for cell in cells:
        tag = "th" if is_header or cell.attr("role") == "columnheader" else "td"
        spans = {x: span for x in ("colspan", "rowspan") if (span := cell.attr(f"aria-{x}"))}
        line.append(cell)
        if cell.tag in ("div", "span"):
            cell.tag = tag
            cell.attrs.update(spans)
        else:
            cell.wrap(Element(tag, spans))
    if not has_text(row):
        row.extract()
