"""Works out what a response body is, from its start and its Content-Type, and reads it as text."""

import codecs
import re
from email.message import Message
from enum import Enum, auto

from turbohtml.detect import detect

from refdesk.common.errors import Code, RefdeskError

_HTML_START = re.compile(
    rb"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_FEED_ROOT = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECLARED = ("", "application/octet-stream", "binary/octet-stream", "application/unknown")
# video/mp2t is left out because servers give that type to TypeScript.
_NEVER_TEXT = re.compile(
    r"(image|audio|font)/|video/(?!mp2t)"
    r"|application/(x-)?(gzip|tar|bzip2|xz|zstd|7z-compressed|java-archive|wasm)\b"
)
_ZIP_TYPE = re.compile(r"application/(x-)?zip\b")
# A zip file names its first member at byte 30. Every Office format may start with one of these.
_OFFICE_ZIP = re.compile(
    rb"PK\x03\x04.{26}(\[Content_Types\]|\[trash\]|_rels/|docProps/|customXml/|word/)", re.S
)
_OTHER_OFFICE = re.compile(
    rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(xl/|ppt/|mimetypeapplication/vnd\.oasis)", re.S
)
_OTHER_TYPE = re.compile("spreadsheet|presentation|opendocument")
_NOTEBOOK_START = re.compile(rb'\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
SNIFFED_BYTES = 2048
_LONGEST_TYPE_CHARS = 255
_LONGEST_HEADER_CHARS = 1000


class Format(Enum):
    HTML = auto()
    PDF = auto()
    FEED = auto()
    NOTEBOOK = auto()
    WORD = auto()
    TEXT = auto()


def says_html(content_type: str) -> bool:
    return "html" in content_type.lower()


def says_pdf(content_type: str) -> bool:
    return "pdf" in content_type.lower()


def refuse_if_never_text(content_type: str) -> None:
    if _NEVER_TEXT.match(kind := content_type.partition(";")[0].lower()[:100]):
        message = f"This is {kind}, which has no text to read."
        raise RefdeskError(
            Code.UNSUPPORTED_CONTENT,
            f"{message} Only pages, text, PDFs and Word files can be fetched.",
        )


def other_office_file() -> RefdeskError:
    return RefdeskError(
        Code.UNSUPPORTED_CONTENT,
        "This is a spreadsheet, a presentation, or an encrypted or older Office file. Of those "
        "formats only Word's .docx can be read; look for a PDF, HTML or CSV version.",
    )


class Media:
    """A body, or its first `SNIFFED_BYTES`, with the type that servers often omit or get wrong."""

    def __init__(self, body: bytes, content_type: str) -> None:
        header = Message()
        # Parsing takes quadratic time, and a site may send 100 KB here.
        header["Content-Type"] = content_type[:_LONGEST_HEADER_CHARS]
        self.body = body
        self.type = content_type.partition(";")[0].strip().lower()[:_LONGEST_TYPE_CHARS]
        self._start = body[:SNIFFED_BYTES].removeprefix(codecs.BOM_UTF8).lstrip()
        declared = _XML_ENCODING.match(self._start)
        self.charset = _known(header.get_content_charset() or (declared and declared[1].decode()))

    def format(self) -> Format:
        """Raises `unsupported_content` for binary data. A feed or notebook may prove to be text."""
        start = self._start
        if start.startswith(b"%PDF-") or (self.type == "application/pdf" and b"%PDF-" in start):
            return Format.PDF
        if _OTHER_OFFICE.match(start) or (
            start.startswith(b"PK") and _OTHER_TYPE.search(self.type)
        ):
            raise other_office_file()
        if _OFFICE_ZIP.match(start) or (start.startswith(b"PK") and "wordprocessing" in self.type):
            return Format.WORD
        if _NOTEBOOK_START.match(start):
            return Format.NOTEBOOK
        if _ZIP_TYPE.match(self.type):
            raise self._binary()
        is_wide = start[:2] in (codecs.BOM_LE, codecs.BOM_BE) or "utf-16" in (self.charset or "")
        if not is_wide and len(_CONTROL_BYTES.findall(start)) > 2 + len(start) // 50:
            raise self._binary()
        looks_like_html = _HTML_START.match(start)
        may_be_markup = self.type in _UNDECLARED or self.type.endswith(("xml", "html"))
        if may_be_markup and start[:1] == b"<" and not looks_like_html and _FEED_ROOT.search(start):
            return Format.FEED
        if self.type in ("text/html", "application/xhtml+xml"):
            return Format.HTML
        if (may_be_markup and looks_like_html) or (not self.type and re.match(rb"<\w", start)):
            return Format.HTML
        if self.type == "application/pdf":
            return Format.PDF
        if b"\0" in start and not is_wide:
            raise self._binary()
        return Format.TEXT

    def text(self) -> str:
        found = detect(self.body)
        codec = f"whatwg-{self.charset}" if self.charset and not found.bom else found.codec
        return self.body.decode(codec or "utf-8", "replace").removeprefix("\ufeff")

    def _binary(self) -> RefdeskError:
        return RefdeskError(
            Code.UNSUPPORTED_CONTENT,
            f"The response ({self.type or 'no content type'}) is binary data. Only HTML, PDF, "
            "Word, feeds and text can be read; look for a page that describes this file.",
        )


def _known(charset: str | None) -> str | None:
    """Browsers ignore a charset that they do not know."""
    try:
        codecs.lookup(f"whatwg-{charset}")
    except (LookupError, ValueError):
        return None
    return charset
