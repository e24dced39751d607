"""Make each entry of a reference page begin with its heading, and hold what is said of it."""

from itertools import groupby, takewhile

from turbohtml import Element

from refdesk.extractor.convert.markdown.tables import rows_of
from refdesk.extractor.convert.reference.headings import rank_below
from refdesk.extractor.convert.tags import HEADINGS, has_text

_CONTROLS = (
    "a.src, summary.hideme, #toggle-all-docs, rustdoc-topbar, .notable-traits, .header > .summary, "
    ".src > :is(.link, .selflink), .hide-when-js-enabled, #synopsis, .method-click-advice, "
    ".tsd-index-group, .t-navbar, .t-example-live-link, .editsection, #siteSub, "
    ".view-source-button"
)
_LAYOUT_LISTS = (
    "ul:is(.member-list, .details-list, .summary-list, .block-list, .blockList, .blockListLast, "
    ".tsd-signatures, .tsd-descriptions)"
)
_DESCRIPTIONS = (
    ".memdoc, .textblock, .block, .docblock, .top .doc, .tsd-description, .tsd-comment, .docstring"
)
_MARKERS = ":is(span[id], a[id], a[name]):empty"
_ROW_HEADINGS = "td:only-child > :is(h2, h3, h4, h5, h6):only-child"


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


def rank_inner_headings(body: Element) -> None:
    """Authors pick any rank for a heading in a description, and a high one would end its entry."""
    outer = 0
    headings = body.iter_elements(HEADINGS)
    for description, group in groupby(list(headings), lambda each: each.closest(_DESCRIPTIONS)):
        run = list(group)
        if description is None:
            outer = int(run[-1].tag[1])
        else:
            rank_below(outer, run)


def move_anchors_to_terms(body: Element) -> None:
    """An empty anchor at the very end of a definition marks the term that follows."""
    for definition in list(body.iter_elements("dd")):
        term = next((x for x in definition.next_siblings if isinstance(x, Element)), None)
        if term is not None and term.tag == "dt":
            ending = takewhile(lambda node: not has_text(node), reversed(definition.children))
            for anchor in [x for x in ending if isinstance(x, Element) and x.matches(_MARKERS)]:
                term.insert(0, anchor)
