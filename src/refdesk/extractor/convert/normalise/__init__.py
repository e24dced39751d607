"""Reduce the many ways in which sites write the same thing to one plain form."""

from collections.abc import Callable

from turbohtml import Document, Element

from refdesk.extractor.convert.normalise.admonitions import mark_admonitions
from refdesk.extractor.convert.normalise.assembly import assemble
from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.normalise.code_blocks import normalise_code_blocks
from refdesk.extractor.convert.normalise.controls import remove_controls, remove_permalinks
from refdesk.extractor.convert.normalise.embeds import mark_embeds
from refdesk.extractor.convert.normalise.footnotes import mark_footnotes
from refdesk.extractor.convert.normalise.grids import convert_grids
from refdesk.extractor.convert.normalise.icons import name_icons
from refdesk.extractor.convert.normalise.labels import separate_labels
from refdesk.extractor.convert.normalise.landmarks import remove_landmarks
from refdesk.extractor.convert.normalise.maths import convert_maths
from refdesk.extractor.convert.normalise.popups import remove_link_popups
from refdesk.extractor.convert.normalise.stylesheet import Stylesheet
from refdesk.extractor.convert.normalise.visibility import remove_hidden, remove_non_text
from refdesk.extractor.convert.normalise.widgets import label_tabs

STEPS = (
    convert_maths,
    convert_grids,
    # These two read the pictures that the next step removes.
    mark_embeds,
    name_icons,
    remove_non_text,
    label_tabs,
    normalise_code_blocks,
    remove_link_popups,
    remove_hidden,
    remove_controls,
    mark_footnotes,
    mark_admonitions,
    remove_permalinks,
    separate_labels,
)


def normalise(
    page: Document,
    after_step: Callable[..., None] = lambda *_: None,
    *,
    keep_landmarks: bool = True,
) -> Body:
    """Rewrite `page` in place to hold only what a reader would read, and return its body."""
    element = page.select_one("body") or Element("body")
    for opening_step in (assemble,) if keep_landmarks else (assemble, remove_landmarks):
        opening_step(element)
        after_step(opening_step, element)
    body = Body(element, Stylesheet(page))
    for step in STEPS:
        step(body)
        after_step(step, body.element)
    return body
