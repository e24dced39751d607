"""Read a PDF's text, page by page."""

import re
from collections import defaultdict
from contextlib import closing
from typing import Any

from refdesk.common.document import Document, Heading, Metadata
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert.markdown.escaping import escape_line_start
from refdesk.extractor.convert.metadata.dates import parse_date

# PDFium puts one of these where a word was hyphenated at the end of a line.
_SOFT_HYPHENS = re.compile(r"[\x02\ufffe]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_DEEPEST_BOOKMARK = 5

Bookmarks = dict[int, list[tuple[str, int]]]


def convert_pdf(body: bytes) -> Document:
    import pypdfium2  # noqa: PLC0415 - most workers never meet a PDF.

    try:
        with closing(pypdfium2.PdfDocument(body)) as pdf:
            pages = [_page_text(pdf, index) for index in range(len(pdf))]
            bookmarks = _bookmarks(pdf)
            facts = pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        problem = "is encrypted and needs a password" if is_locked else "is damaged or incomplete"
        message = f"The PDF {problem}. Look for another copy or an HTML version."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error
    date = parse_date(facts["CreationDate"].removeprefix("D:")[:8])
    metadata = Metadata(facts["Title"].strip(), facts["Author"].strip(), date)
    if not any(pages):
        warning = "The PDF has no text: it is probably a scan. Look for a text or HTML version."
        return Document("", metadata, warnings=(warning,))
    text, headings = _join(pages, bookmarks)
    blank = pages.count("")
    warnings = [f"{blank} of {len(pages)} pages have no text; they may be scans."] if blank else []
    return Document(text, metadata, headings, warnings=tuple(warnings))


def _page_text(pdf: Any, index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
        text = _SOFT_HYPHENS.sub("", text_page.get_text_range()).translate(_LIGATURES)
    lines = (_CONTROLS.sub("", line).rstrip() for line in text.splitlines())
    return "\n".join(map(_escape, lines)).strip("\n")


def _escape(line: str) -> str:
    """A line must not pass for one of our page headings, or open a fence around them."""
    if line.startswith(("```", "~~~")):
        return "\\" + line
    return escape_line_start(line) if line.startswith("#") else line


def _bookmarks(pdf: Any) -> Bookmarks:
    bookmarks: Bookmarks = defaultdict(list)
    for bookmark in pdf.get_toc():
        destination, title = bookmark.get_dest(), " ".join(bookmark.get_title().split())
        if title and destination and (index := destination.get_index()) is not None:
            bookmarks[index].append((title, min(bookmark.level + 1, _DEEPEST_BOOKMARK)))
    return bookmarks


def _join(pages: list[str], bookmarks: Bookmarks) -> tuple[str, tuple[Heading, ...]]:
    """Pages rank below every bookmark, so that a chapter runs on over its pages."""
    level = 1 + max((rank for marks in bookmarks.values() for _, rank in marks), default=1)
    pieces: list[str] = []
    headings: list[Heading] = []
    offset = 0
    for index, text in enumerate(pages):
        name = f"Page {index + 1}"
        piece = f"{'#' * level} {name}\n\n{text}".rstrip()
        on_page = [Heading(name, level, offset, (f"page={index + 1}",))]
        for title, rank in bookmarks.get(index, ()):
            on_page.append(Heading(title, rank, offset + _line_of(title, piece)))
        headings += sorted(on_page, key=lambda heading: (heading.offset, heading.level))
        pieces.append(piece)
        offset += len(piece) + 2
    return "\n\n".join(pieces), tuple(headings)


def _line_of(title: str, page: str) -> int:
    """Where the line that holds the title starts, or else the page."""
    words = r"\s+".join(map(re.escape, title.split()[:12]))
    found = re.search(rf"^[\d. ]{{0,12}}{words}", page, re.I | re.M)
    return found.start() if found else 0
