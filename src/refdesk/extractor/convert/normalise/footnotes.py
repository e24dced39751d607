"""Pair footnote references with their notes."""

import re
from urllib.parse import unquote

from turbohtml import Element

from refdesk.extractor.convert.normalise.body import Body
from refdesk.extractor.convert.tags import NOTE, NOTE_LABEL, NOTE_REFERENCE

_REFERENCES = (
    "a[href^='#']:is([role=doc-noteref], [data-footnote-ref], .footnote-ref, .footnote-reference, "
    ".footnote, sup > a)"
)
_BACKLINKS = (
    "[role=doc-backlink], [data-footnote-backref], .footnote-backref, .footnote-back, "
    ".reversefootnote, .mw-cite-backlink, .backrefs, span.label"
)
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
