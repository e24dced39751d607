"""cppreference says which standard a thing is from by setting a label beside it."""

from turbohtml import Element, Text

from refdesk.extractor.convert.markdown.tables import rows_of
from refdesk.extractor.convert.tags import plain_text


def pair_with_standards(body: Element) -> None:
    """Put each name or clause on one line with its label, so that the table around it survives."""
    for member in body.select(".t-dsc-member-div"):
        columns = [column.select(":scope > span") for column in member.select(".t-lines")]
        if len(columns) == 2 and len(columns[0]) == len(columns[1]):
            for name, label in zip(*columns, strict=True):
                name.append(Text(f" {plain_text(label)}"))
                label.clear()
    for line in body.select(".t-lines > span + span"):
        line.insert_before(Element("br"))
    for table in body.select("td table.t-rev-begin"):
        lines = []
        for cells in rows_of(table):
            for cell in cells:
                cell.tag = "span"
                cell.append(Text(" "))
            lines.append(Element("div", None, cells))
        table.replace_with(*lines)
