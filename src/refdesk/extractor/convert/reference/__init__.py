"""Give the entries of a reference page one shape, whichever tool wrote them.

That shape is a heading, the signature as code, its labels, and then the description.
"""

from collections.abc import Callable

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.reference import cppreference, doxygen, entries, headings, rustdoc
from refdesk.extractor.convert.reference.preformatted import split_numbered_sections
from refdesk.extractor.convert.reference.signatures import write_signatures

# Set on the body of a page that a tool made from an API.
IS_REFERENCE = "data-is-reference"
# Looking for these spares every other page the steps below, and their common class names.
_SIGNS = (
    "h3.code-header, h4.code-header, pre.item-decl, div.rustdoc-breadcrumbs, h1.fqn, "
    "summary.hideme, "
    "div.headertitle, div.memitem, div.member-signature, div.type-signature, "
    "div.package-signature, ul.blockList, section.tsd-panel, div.t-navbar, tr.t-dcl, "
    "div#module-header, dt.def-line, dl.def, div.method-detail, div.method_details, "
    "main.pdoc, h4.name > span.type-signature"
)

STEPS = (headings.lead_with_headings, entries.move_anchors_to_terms, split_numbered_sections)
REFERENCE_STEPS = (
    entries.remove_controls,
    rustdoc.name_versions,
    rustdoc.qualify_title,
    doxygen.mark_headings,
    doxygen.list_members,
    cppreference.pair_with_standards,
    write_signatures,
    entries.split_tables_at_headings,
    entries.unwrap_layout_lists,
    entries.rank_inner_headings,
)


def shape_entries(body: Body, after_step: Callable[..., None] = lambda *_: None) -> None:
    is_reference = bool(body.select(_SIGNS))
    for step in REFERENCE_STEPS + STEPS if is_reference else STEPS:
        step(body.element)
        after_step(step, body.element)
    if is_reference:
        body.element.attrs[IS_REFERENCE] = ""
