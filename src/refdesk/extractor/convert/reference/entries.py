"""Make each entry of a reference page begin with its heading, and hold what is said of it."""

from itertools import groupby, islice

from turbohtml import Element, Text

from refdesk.extractor.convert.markdown.tables import rows_of
from refdesk.extractor.convert.tags import HEADINGS

_CONTROLS = (
    "a.src, summary.hideme, #toggle-all-docs, rustdoc-topbar, .notable-traits, .header > .summary, "
    ".src > :is(.link, .selflink), .hide-when-js-enabled, #synopsis, .method-click-advice, "
    ".tsd-index-group, .t-navbar, .t-example-live-link, .editsection, #siteSub"
)
_LAYOUT_LISTS = (
    "ul:is(.member-list, .details-list, .summary-list, .block-list, .blockList, .blockListLast, "
    ".tsd-signatures, .tsd-descriptions)"
)
_DESCRIPTIONS = (
    ".memdoc, .textblock, .block, .docblock, .top .doc, .tsd-description, .tsd-comment, .docstring"
)
_ROW_HEADINGS = "td:only-child > :is(h2, h3, h4, h5, h6):only-child"
_LONGEST_LABEL_CHARS = 80
_MOST_LABEL_NODES = 8


def remove_controls(body: Element) -> None:
    """Remove folding arrows, links to the source, and menus that repeat the page's entries."""
    body.remove(_CONTROLS)


def unwrap_layout_lists(body: Element) -> None:
    """Some tools put whole entries in lists that show no bullets."""
    for layout in body.select(_LAYOUT_LISTS):
        for element in [layout, *layout.select(":scope > li")]:
            element.tag = "div"


def split_tables_at_headings(body: Element) -> None:
    """A row that holds just a heading begins a section, which no row of a pipe table can."""
    tables = {heading.closest("table") for heading in body.select(_ROW_HEADINGS)}
    for table in filter(None, tables):
        parts = [Element("table", None, table.select(":scope > caption"))]
        for cells in rows_of(table):
            row = cells[0].parent
            if len(cells) == 1 and cells[0].select_one(_ROW_HEADINGS):
                cells[0].tag = "div"
                parts += [cells[0], Element("table")]
            elif row:
                parts[-1].append(row)
        table.replace_with(Element("div", {"id": table.attr("id") or ""}, parts))


def move_labels_below_headings(body: Element) -> None:
    """A label that is shown beside a heading may come first, and so end the entry before."""
    for heading in list(body.iter_elements(HEADINGS)):
        box = heading.parent
        if not isinstance(box, Element) or not box.attr("id") or len(box) > _MOST_LABEL_NODES:
            continue
        before = [node for node in heading.previous_siblings if isinstance(node, Element | Text)]
        after = (node for node in heading.next_siblings if isinstance(node, Element | Text))
        if all(map(_is_label, before)) and not any(map(_first_words, after)):
            for label in filter(_first_words, before):
                heading.insert_after(label)


def _is_label(node: Element | Text) -> bool:
    is_small = len(_first_words(node)) <= _LONGEST_LABEL_CHARS
    return is_small and (isinstance(node, Text) or node.tag not in HEADINGS)


def _first_words(node: Element | Text) -> str:
    return "".join(islice(node.stripped_strings, _LONGEST_LABEL_CHARS + 1))


def rank_inner_headings(body: Element) -> None:
    """Authors pick any rank for a heading in a description, and a high one would end its entry."""
    outer = 0
    headings = body.iter_elements(HEADINGS)
    for description, group in groupby(list(headings), lambda each: each.closest(_DESCRIPTIONS)):
        run = list(group)
        if description is None:
            outer = int(run[-1].tag[1])
            continue
        shift = max(outer + 1 - min(int(heading.tag[1]) for heading in run), 0)
        for heading in run:
            heading.tag = f"h{min(int(heading.tag[1]) + shift, 6)}"
