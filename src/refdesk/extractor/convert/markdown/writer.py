"""Write the blocks of a page: headings, code, lists, quotations and tables."""

import re
from itertools import islice
from typing import Final

from turbohtml import Element, Text

from refdesk.extractor.convert.markdown import tables
from refdesk.extractor.convert.markdown.escaping import code_span, fenced, visible
from refdesk.extractor.convert.markdown.inline import InlineWriter
from refdesk.extractor.convert.markdown.outline import MARK, Outline
from refdesk.extractor.convert.markdown.places import ANCHORS
from refdesk.extractor.convert.tags import (
    ADMONITION,
    CODE_LANGUAGE,
    HEADINGS,
    NOTE,
    NOTE_LABEL,
    plain_text,
)

_ESCAPED_NUMBER: Final = re.compile(rf"(?:^|(?<={MARK}))(\d+)\\(?=[.)])")
_LIST_START: Final = re.compile(r"(?:-|1\.) ")
_LEADING_BLANK_LINES: Final = re.compile(r"\A[ \t\n]*\n")


class Writer(InlineWriter):
    def __init__(self, outline: Outline, base_url: str, links: bool) -> None:
        super().__init__(outline, base_url, links)
        self._in_one_line = False
        self.handlers |= {
            **dict.fromkeys(HEADINGS, self._heading),
            **dict.fromkeys(("ul", "ol", "menu", "dir"), self._list),
            **dict.fromkeys(("summary", "legend"), self._label),
            ADMONITION: self._admonition,
            NOTE: self._footnote,
            "blockquote": self._quote,
            "dl": self._definitions,
            "hr": self._rule,
            "pre": self._code_block,
            "table": self._table,
        }

    def blocks_of(self, element: Element) -> list[str]:
        outer, self.blocks = self.blocks, []
        self.outline.meet(element)
        self.write_children(element)
        self.end_paragraph()
        inner, self.blocks = self.blocks, outer
        return inner

    def _one_line(self, element: Element, separator: str, *marks: str) -> str:
        """Everything in `element` on one line, as if inside `marks`."""
        outer = self._in_one_line, self.open_marks
        self._in_one_line, self.open_marks = True, {*self.open_marks, *marks}
        lines = [line.strip() for line in "\n".join(self.blocks_of(element)).split("\n")]
        self._in_one_line, self.open_marks = outer
        return separator.join([line for line in lines if line])

    def _as_paragraphs(self, element: Element) -> None:
        self.blocks += self.blocks_of(element)

    def _heading(self, element: Element) -> None:
        if self._in_one_line or not element.text.strip() or element.select_one("pre, table"):
            self._as_paragraphs(element)
            return
        level = self.outline.level = int(element.tag[1])
        mark = self.outline.start_mark(self.outline.add(element, level))
        content = self._one_line(element, " ", "#", "**")
        if "\\" in content:
            content = _ESCAPED_NUMBER.sub(r"\1", content)
        if content.endswith(" #"):
            content = content[:-1] + "\\#"
        self.blocks.append(f"{mark}{'#' * level} {content}")

    def _label(self, element: Element) -> None:
        if "**" in self.open_marks or element.select_one("h1, h2, h3, h4, h5, h6, pre, table, dl"):
            self._as_paragraphs(element)
        elif content := self._one_line(element, " ", "**"):
            self.blocks.append(f"**{content}**")

    def _rule(self, _: Element) -> None:
        if self.blocks and self.blocks[-1] != "---" and not self._in_one_line:
            self.blocks.append("---")

    def _code_block(self, element: Element) -> None:
        code = _LEADING_BLANK_LINES.sub("", element.text).rstrip()
        if code and self._in_one_line:
            self._add_block("\n".join(code_span(x) for x in code.split("\n") if x.strip()))
        elif code:
            self._add_block(fenced(code, element.attr(CODE_LANGUAGE) or ""))

    def _add_block(self, block: str) -> None:
        self.outline.text_follows()
        self.blocks.append(self.outline.block_mark() + block)

    def _quote(self, element: Element) -> None:
        if self._in_one_line:
            self._as_paragraphs(element)
        elif content := "\n\n".join(self.blocks_of(element)):
            self.blocks.append("\n".join(f"> {x}" if x else ">" for x in content.split("\n")))

    def _admonition(self, element: Element) -> None:
        # Code is copied from, so it is spared a `>` on every line.
        if ">" in self.open_marks or element.select_one("pre, table, h1, h2, h3, h4"):
            self._as_paragraphs(element)
            return
        self.open_marks.add(">")
        self._quote(element)
        self.open_marks.discard(">")

    def _footnote(self, element: Element) -> None:
        if content := "\n\n".join(self.blocks_of(element)):
            self.blocks.append(_hang(f"[^{element.attr(NOTE_LABEL)}]: ", content, 4))

    def _list(self, element: Element) -> None:
        if element.select_one(f"{NOTE}, h2"):
            # Footnotes, or whole sections that a theme has put in a list.
            self._as_paragraphs(element)
            return
        start = (element.attr("start") or "").strip()
        number = int(start) if start.isdecimal() and len(start) < 9 else 1
        items: list[str] = []
        marker = ""
        for child in list(element):
            if type(child) is not Element and not (type(child) is Text and child.data.strip()):
                continue
            item = child if type(child) is Element and child.tag == "li" else None
            is_item = item is not None
            blocks = self.blocks_of(item or child.wrap(Element("div")))
            if blocks and is_item:
                marker = f"{number}. " if element.tag == "ol" else "- "
                items.append(_hang(marker, _join_item(blocks), len(marker)))
            elif blocks:
                items.append(_hang(" " * len(marker), _join_item(blocks), len(marker)))
            number += is_item
        if items:
            self.blocks.append(("\n\n" if any("\n\n" in x for x in items) else "\n").join(items))

    def _definitions(self, element: Element) -> None:
        """Definitions are not indented: in a manual they hold most of the page."""
        for group in element.select(":scope > div"):
            # Emptied and not removed, since an anchor may point to it.
            group.insert_after(*group.children)
        entries: list[int] = []
        is_defined = False
        for child in list(element):
            if isinstance(child, Element) and child.tag == "dt":
                if is_defined:
                    self._end_entries(entries)
                is_defined = False
                entries += self._term(child, is_first=not entries)
            elif isinstance(child, Element) or (isinstance(child, Text) and child.data.strip()):
                is_defined |= getattr(child, "tag", "") == "dd" or bool(child.text.strip())
                level = self.outline.level
                self.outline.level += bool(entries)
                self._as_paragraphs(child.wrap(Element("div")))
                self.outline.level = level
        self._end_entries(entries)

    def _term(self, term: Element, is_first: bool) -> list[int]:
        """Write a term, and return its number in the outline if it is an API entry."""
        text = visible(plain_text(term))
        is_signature = text and (term.has_class("sig") or term.select_one(".sig-name, .descname"))
        is_named = term.attr("id") or term.select_one(ANCHORS) or (is_signature and is_first)
        level = self.outline.level + 1
        is_entry = text and is_named and not self._in_one_line
        entry = [self.outline.add(term, level)] if is_entry else []
        first = len(self.blocks)
        if is_signature:
            self.outline.meet(term)
            # Several signatures may share a description, and so one heading.
            opening = f"{'#' * min(level, 6)} " if is_entry and is_first else ""
            self._add_block(opening + code_span(text))
        else:
            self._label(term)
        if not entry or first == len(self.blocks):
            return []
        self.blocks[first] = self.outline.start_mark(entry[0]) + self.blocks[first]
        return entry

    def _end_entries(self, entries: list[int]) -> None:
        if entries:
            self.blocks[-1] += "".join(map(self.outline.end_mark, entries))
            entries.clear()

    def _table(self, element: Element) -> None:
        rows = tables.rows_of(element)
        if self._in_one_line or not tables.holds_data(element, rows):
            self._as_paragraphs(element)
            return
        if tables.holds_code_block(element):
            self._records(element, rows)
            return
        table = tables.pipe_table(rows, self._cell)
        if table is None:
            self._as_paragraphs(element)
            return
        for caption in element.select(":scope > caption"):
            self._label(caption)
        if table:
            self.blocks.append(table)

    def _cell(self, cell: Element) -> str:
        for outer in islice(cell.ancestors, 2):
            if isinstance(outer, Element):
                self.outline.meet(outer)
        return self._one_line(cell, "<br>")

    def _records(self, table: Element, rows: tables.Rows) -> None:
        """Write each cell under its column's name."""
        names = [plain_text(cell) for cell in rows[0]]
        is_regular = len(rows) > 1 and all(len(row) == len(names) for row in rows)
        if is_regular and tables.has_header(rows) and max(map(len, names)) < 80:
            for cell in rows[0]:
                cell.extract()
            for row in rows[1:]:
                for name, cell in zip(names, row, strict=True):
                    cell.insert(0, Element("b", None, [Text(f"{name}: " if name else "")]))
        self._as_paragraphs(table)


def _join_item(blocks: list[str]) -> str:
    joined = [blocks[0]]
    for block in blocks[1:]:
        joined += ["\n" if _LIST_START.match(block) else "\n\n", block]
    return "".join(joined)


def _hang(marker: str, content: str, indent: int) -> str:
    if "\n" not in content:
        return marker + content
    first, *rest = content.split("\n")
    return "\n".join([marker + first, *(line and " " * indent + line for line in rest)])
