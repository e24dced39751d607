"""Work out what a response body is, and read it as text."""

import codecs
import re
from email.message import Message
from enum import Enum, auto

from turbohtml.detect import detect

_HTML_START = re.compile(
    rb"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S
)
_FEED_ROOT = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECLARED = ("", "application/octet-stream", "binary/octet-stream", "application/unknown")
_SNIFFED_BYTES = 2048
_LONGEST_TYPE_CHARS = 255


class Format(Enum):
    HTML = auto()
    PDF = auto()
    FEED = auto()
    TEXT = auto()
    BINARY = auto()


class Media:
    """A body with its Content-Type, which servers often leave out or get wrong."""

    def __init__(self, body: bytes, content_type: str) -> None:
        header = Message()
        header["Content-Type"] = content_type
        self.body = body
        self.type = content_type.partition(";")[0].strip().lower()[:_LONGEST_TYPE_CHARS]
        self._start = body[:_SNIFFED_BYTES].removeprefix(codecs.BOM_UTF8).lstrip()
        declared = _XML_ENCODING.match(self._start)
        self.charset = _known(header.get_content_charset() or (declared and declared[1].decode()))

    @property
    def format(self) -> Format:
        start = self._start
        if start.startswith(b"%PDF-") or (self.type == "application/pdf" and b"%PDF-" in start):
            return Format.PDF
        is_wide = start[:2] in (codecs.BOM_LE, codecs.BOM_BE) or "utf-16" in (self.charset or "")
        if not is_wide and len(_CONTROL_BYTES.findall(start)) > 2 + len(start) // 50:
            return Format.BINARY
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
        return Format.BINARY if b"\0" in start and not is_wide else Format.TEXT

    def text(self) -> str:
        found = detect(self.body)
        codec = f"whatwg-{self.charset}" if self.charset and not found.bom else found.codec
        return self.body.decode(codec or "utf-8", "replace").removeprefix("\ufeff")


def _known(charset: str | None) -> str | None:
    """Browsers ignore a charset that they do not know."""
    try:
        codecs.lookup(f"whatwg-{charset}")
    except (LookupError, ValueError):
        return None
    return charset
