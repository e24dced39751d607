"""Read a Word document. Mammoth turns it into HTML, which is then written like any page."""

import io
import re
import zipfile
from dataclasses import replace
from html import unescape
from typing import Any

import mammoth
from mammoth import documents, html, transforms

from refdesk.common.document import Document, Metadata, Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert.markdown import to_markdown
from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.normalise import normalise
from refdesk.extractor.convert.parsing import parse_html
from refdesk.extractor.media import other_office_file

# Mammoth's tree takes some sixty times the size of its XML.
_MOST_XML_BYTES = 10 * 1024 * 1024
_MOST_PARTS = 5000
_CODE_STYLE = re.compile(
    r"\bcode|code\b|source ?text|preformat|verbatim|^listing$|macro text", re.I
)
_CODE_FONT = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|typewriter|\bcode\b", re.I)
_EQUATION = re.compile(rb"(?=<m:oMath(?:Para)?[ >])")
_EQUATION_NOTE = b"<w:r><w:t>[Equation left out]</w:t></w:r>"
_PROPERTY = re.compile(r"<(dc\w*:\w+)(?: [^<>]*)?>([^<]*)")
_STYLE_FONT = re.compile(r'(?>[^>]*?w:styleId="(?P<id>[^"]*)").*?w:ascii="(?P<font>[^"]*)"', re.S)
_STYLE_MAP = """
p[style-name='Code'] => pre:separator('\\n')
r[style-name='Code'] => code
p[style-name='Title'] => h1:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
"""
# What Mammoth leaves out, and how it shows in the XML.
_UNREAD = {
    "equations": b"<m:oMath",
    "charts": b"<c:chart ",
    "diagrams": b"<dgm:relIds",
    "comments": b"<w:commentReference",
    "embedded files": b"<o:OLEObject",
    "embedded documents": b"<w:altChunk",
}


def convert_word(body: bytes, url: str, style: Style) -> Document:
    try:
        parts = _xml_parts(body)
        page = _html(parts)
    except (RefdeskError, MemoryError):
        raise
    # Neither library says what it raises for a broken file.
    except Exception as error:
        message = "The Word file is damaged or incomplete. Look for another copy or a PDF version."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error
    document = to_markdown(normalise(parse_html(page)).element, url, style.links)
    unread = [name for name, mark in _UNREAD.items() if any(mark in xml for xml in parts.values())]
    warning = f"The Word file's {' and '.join(unread)} are left out. Look for a PDF version."
    metadata = _metadata(parts.get("docProps/core.xml", b"").decode(errors="replace"))
    return replace(document, metadata=metadata, warnings=(warning,) if unread else ())


def _xml_parts(body: bytes) -> dict[str, bytes]:
    """Pictures are never unpacked, and the rest only up to the sizes that are declared."""
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise other_office_file()
        entries = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
        if len(entries) > _MOST_PARTS or sum(each.file_size for each in entries) > _MOST_XML_BYTES:
            raise RefdeskError(
                Code.TOO_LARGE,
                f"The Word file unpacks to more than the limit of {_MOST_XML_BYTES >> 20} MB. "
                "Look for a PDF version.",
            )
        parts = {}
        for entry in entries:
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("Word uses no other compression, and no other has a size limit.")
            with archive.open(entry) as part:
                parts[entry.filename] = part.read(entry.file_size)
    if any(b"<!ENTITY" in xml.replace(b"\0", b"") for xml in parts.values()):
        raise ValueError("Word declares no entities, and they could expand without end.")
    return parts


def _html(parts: dict[str, bytes]) -> str:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, _EQUATION.sub(_EQUATION_NOTE, xml))
    result = mammoth.convert_to_html(
        file,
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        # They are the empty lines of code.
        ignore_empty_paragraphs=False,
        transform_document=transforms.paragraph(_CodeMarker(parts.get("word/styles.xml", b""))),
        convert_image=_image_note,
    )
    return str(result.value)


class _CodeMarker:
    """Gives one style to code, which authors mark by many styles or only by a font."""

    def __init__(self, styles: bytes) -> None:
        self._follows_code = False
        self._monospaced_styles = {
            found["id"]
            for style in styles.decode(errors="replace").split("<w:style ")[1:]
            if (found := _STYLE_FONT.match(style)) and _CODE_FONT.search(found["font"])
        }

    def __call__(self, paragraph: Any) -> Any:
        runs = transforms.get_descendants_of_type(paragraph, documents.Run)
        written = [run for run in runs if mammoth.extract_raw_text_from_element(run).strip()]
        is_plain = not (paragraph.numbering or "head" in (paragraph.style_name or "").lower())
        looks_like_code = all(map(self._is_code, written)) if written else self._follows_code
        self._follows_code = self._has_code_style(paragraph) or (is_plain and looks_like_code)
        if self._follows_code:
            return paragraph.copy(style_id=None, style_name="Code", numbering=None)
        return transforms.run(self._marked)(paragraph)

    def _marked(self, run: Any) -> Any:
        return run.copy(style_id=None, style_name="Code") if self._is_code(run) else run

    def _is_code(self, run: Any) -> bool:
        return self._has_code_style(run) or bool(_CODE_FONT.search(run.font or ""))

    def _has_code_style(self, element: Any) -> bool:
        name = element.style_name or element.style_id or ""
        return element.style_id in self._monospaced_styles or bool(_CODE_STYLE.search(name))


def _image_note(image: Any) -> list[Any]:
    label = " ".join((image.alt_text or "").split())
    return [html.text(f"[Image left out: {label}]" if label else "[Image left out]")]


def _metadata(core: str) -> Metadata:
    properties = {name: unescape(value).strip() for name, value in _PROPERTY.findall(core)}
    title, author = properties.get("dc:title", ""), properties.get("dc:creator", "")
    return Metadata(title, author, parse_date(properties.get("dcterms:created", "")))
