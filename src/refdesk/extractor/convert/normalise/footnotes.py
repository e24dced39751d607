"""Pair footnote references with their notes."""

import re
from itertools import takewhile
from urllib.parse import unquote

from turbohtml import Element

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import HEADINGS, NOTE, NOTE_LABEL, NOTE_REFERENCE, identity

_REFERENCES = (
    "a[href^='#']:is([role=doc-noteref], [data-footnote-ref], .footnote-ref, .footnote-reference, "
    ".footnote, sup > a, [href^='#FOOT'])"
)
_BACKLINKS = (
    "[role=doc-backlink], [data-footnote-backref], .footnote-backref, .footnote-back, "
    ".reversefootnote, .mw-cite-backlink, .backrefs, span.label"
)
_LABELS_IN_HEADINGS = "div:is(.footnote, .footnotes-segment) > :is(h3, h5) > a:only-child"
_ARROW = re.compile(r"[↩↑⤴^][\ufe0e\ufe0f]?\d*")
_NOTE_TAGS = ("li", "aside", "div", "p")
_LABEL = re.compile(r"[\[(]?(\w{1,4}|[*†‡])[\])]?")


def mark_footnotes(body: Body) -> None:
    """Give each note its reference's label, in place of its own label and its link back."""
    references = body.select(_REFERENCES)
    if not references:
        return
    unseen = {element.attr("id"): element for element in body.select("[id]")}
    notes: dict[str, Element] = {}
    for reference in references:
        note = unseen.get(unquote((reference.attr("href") or "")[1:]))
        if note is not None and note.matches(_LABELS_IN_HEADINGS):
            note = unseen[note.attr("id")] = _note_under(note)
        shown = _LABEL.fullmatch(reference.text.strip())
        if not shown or note is None or note.tag not in _NOTE_TAGS or note in reference.ancestors:
            continue
        label = note.attr(NOTE_LABEL) or shown[1]
        # Labels that restart within a page would be ambiguous: those stay ordinary links.
        if notes.setdefault(label, note) != note:
            continue
        note.attrs[NOTE_LABEL] = label
        reference.tag = NOTE_REFERENCE
        reference.set_text(label)
    for note in notes.values():
        note.tag = NOTE
        note.remove(_BACKLINKS)
        for link in note.select("a[href^='#']"):
            if _ARROW.fullmatch(link.text.strip()):
                link.extract()


def _note_under(label: Element) -> Element:
    """Texinfo makes a heading of a note's label, and puts no box around its paragraphs."""
    heading = label.parent or label
    parts = takewhile(lambda node: getattr(node, "tag", "") not in HEADINGS, heading.next_siblings)
    note = Element("div", identity(label), list(parts))
    heading.replace_with(note)
    return note
