"""Read what lies over a page's own content: links, the values of form fields and typed notes."""

import ctypes
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from pypdfium2 import raw

from refdesk.common.urls import MAX_URL_CHARS
from refdesk.extractor.convert.markdown.escaping import escape_url
from refdesk.extractor.convert.pdf.glyphs import cleaned
from refdesk.extractor.convert.pdf.model import Word

_LINK_SCHEMES = ("http://", "https://", "mailto:", "ftp://")
_MOST_ANNOTATIONS = 1000
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_FIELD_SIZE = 10.0


def links(pdf: Any, page: Any, url: str) -> list[tuple[Any, str]]:
    """The box and the address of each link that leads out of the document."""
    found = []
    for annotation, box in _annotations(page, raw.FPDF_ANNOT_LINK):
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        buffer = ctypes.create_string_buffer(MAX_URL_CHARS)
        raw.FPDFAction_GetURIPath(pdf.raw, action, buffer, len(buffer))
        address = cleaned(buffer.value.decode(errors="replace")).strip()
        try:
            if address and (address := urljoin(url, address)).lower().startswith(_LINK_SCHEMES):
                found.append((box, escape_url(address)))
        except ValueError:
            continue
    return found


def add_entries(pdf: Any, page: Any, words: list[Word]) -> None:
    """Put what was filled in among the upright `words`, after the nearest, which is its label."""
    entries = [
        (box, _field_value(pdf.formenv.raw, field))
        for field, box in (_annotations(page, raw.FPDF_ANNOT_WIDGET) if pdf.formenv else ())
    ] + [
        (box, _string(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
        for note, box in _annotations(page, raw.FPDF_ANNOT_FREETEXT)
    ]
    for box, text in entries:
        if not text:
            continue
        left, right = sorted((box.left, box.right))
        top, bottom = sorted((-box.top, -box.bottom))
        baseline = min((top + bottom) / 2 + 3, top + 1.5 * _FIELD_SIZE)
        entry = Word(text, left, right, baseline, _FIELD_SIZE, follows_space=True)
        distances = [abs(w.right - left) + 20 * abs(w.baseline - baseline) for w in words]
        nearest = distances.index(min(distances)) if words else -1
        if words and top <= words[nearest].baseline <= bottom:
            entry.baseline, entry.size = words[nearest].baseline, words[nearest].size
        words.insert(nearest + 1, entry)


def _field_value(form: Any, field: Any) -> str:
    if raw.FPDFAnnot_GetFormFieldType(form, field) in _TICKED_FIELDS:
        return "[x]" if raw.FPDFAnnot_IsChecked(form, field) else "[ ]"
    if raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _string(function: Any, *arguments: Any) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    function(*arguments, buffer, size)
    return cleaned(" ".join(bytes(buffer).decode("utf-16-le", "replace").split()))


def _annotations(page: Any, kind: int) -> Iterator[tuple[Any, Any]]:
    for n in range(min(raw.FPDFPage_GetAnnotCount(page.raw), _MOST_ANNOTATIONS)):
        annotation, box = raw.FPDFPage_GetAnnot(page.raw, n), raw.FS_RECTF()
        try:
            is_wanted = raw.FPDFAnnot_GetSubtype(annotation) == kind
            is_seen = is_wanted and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
            if is_seen and raw.FPDFAnnot_GetRect(annotation, box):
                yield annotation, box
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
