"""Doxygen lays its titles and lists out with boxes and tables."""

from turbohtml import Element, Text

from refdesk.extractor.convert.markdown.tables import rows_of


def mark_headings(body: Element) -> None:
    """Make the title a heading, and rank members below their group."""
    if title := body.select_one(".headertitle > .title"):
        title.tag = "h1"
        title.insert_after(*title.select(":scope > .ingroups"))
    for member in body.select("h2.memtitle"):
        member.tag = "h3"


def list_members(body: Element) -> None:
    """Write the summary of members, and each function's parameters, as lists."""
    for link in body.select(":is(.mdescRight, .contents > p) > a"):
        if link.text == "More...":
            link.extract()
    for table in body.select("table.memberdecls"):
        _list_summary(table)
    for table in body.select("table:is(.params, .tparams, .retval, .exception)"):
        rows = rows_of(table)
        if rows and all(len(row) > 1 and row[-2].has_class("paramname") for row in rows):
            table.replace_with(Element("ul", None, list(map(_parameter, rows))))


def _list_summary(table: Element) -> None:
    """The rows of one member share the key in their classes: `memitem:KEY`, `memdesc:KEY`."""
    parts: list[Element] = []
    item, item_key = Element("li"), None
    for cells in rows_of(table):
        row = cells[0].parent
        assert isinstance(row, Element)
        kind, _, key = (row.attr("class") or "").partition(":")
        for cell in cells:
            cell.tag = "span" if key else "div"
            cell.append(Text(" "))
        if not key:
            parts += cells
            continue
        if not parts or parts[-1].tag != "ul":
            parts.append(Element("ul"))
        if key != item_key:
            item, item_key = Element("li", {"id": row.attr("id") or ""}), key
            parts[-1].append(item)
        item.extend([Element("br"), *cells] if kind == "memdesc" else cells)
    table.replace_with(Element("div", None, parts))


def _parameter(cells: list[Element]) -> Element:
    *qualifiers, name, description = cells
    name.tag, description.tag = "code", "span"
    before = "".join(f"{cell.text} " for cell in qualifiers)
    return Element("li", None, [Text(before), name, Text(": "), description])
