"""Read a PDF page by page. PDFium gives the glyphs, and this package finds their layout."""

from collections import Counter
from contextlib import closing
from itertools import pairwise

import pypdfium2

from refdesk.common.document import Document, Metadata, Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert.metadata.dates import parse_date
from refdesk.extractor.convert.pdf.code import Listing, straighten_quotes
from refdesk.extractor.convert.pdf.hyphens import resolve_hyphens
from refdesk.extractor.convert.pdf.pages import Page, PageReader
from refdesk.extractor.convert.pdf.sections import bookmarks_of, join_pages

# A running head may come before the rest of a listing.
_HEAD_BLOCKS = 3
_MOST_NAMED_PAGES = 8
_SCANNED = "have no text, or little beside a picture; they may be scans"
_UNMAPPED = "use fonts with no Unicode mapping, so their text may be wrong or missing"
_FORMULAS = "have formulas with large signs, which may come in pieces or lack a sign"
_PLAIN = "are plain lines without tables, links or indentation, because the PDF is very large"


def convert_pdf(body: bytes, url: str, style: Style) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(body)) as pdf:
            if form := pdf.get_formtype():
                pdf.init_forms()
            reader = PageReader(pdf, url, style.links)
            pages = [reader.read(index) for index in range(len(pdf))]
            bookmarks = bookmarks_of(pdf)
            facts = pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        problem = "is encrypted and needs a password" if is_locked else "is damaged or incomplete"
        message = f"The PDF {problem}. Look for another copy or an HTML version."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error
    date = parse_date(facts["CreationDate"].removeprefix("D:")[:8])
    metadata = Metadata(facts["Title"].strip(), facts["Author"].strip(), date)
    _continue_listings(pages)
    straighten_quotes([b for page in pages for b in page.blocks if isinstance(b, Listing)])
    texts = [
        "\n\n".join(b if isinstance(b, str) else b.markdown() for b in page.blocks)
        for page in pages
    ]
    if not any(texts):
        warning = "The PDF has no text: it is probably a scan. Look for a text or HTML version."
        is_unmapped = any(page.unmapped for page in pages)
        return Document("", metadata, warnings=_warnings(pages) if is_unmapped else (warning,))
    text, headings = join_pages(resolve_hyphens(texts), bookmarks)
    warnings = _warnings(pages)
    if form == pypdfium2.raw.FORMTYPE_XFA_FULL:
        warnings += (
            "The PDF is an XFA form, whose content is not read. Look for another version.",
        )
    return Document(text, metadata, headings, warnings=warnings)


def _continue_listings(pages: list[Page]) -> None:
    """A listing keeps its indentation on the next page, though facing pages' margins differ."""
    sides = [Counter(round(page.margin, 1) for page in pages[side::2]) for side in (0, 1)]
    for index, (page, following) in enumerate(pairwise(pages)):
        before = [block for block in page.blocks if isinstance(block, Listing)]
        after = [block for block in following.blocks[:_HEAD_BLOCKS] if isinstance(block, Listing)]
        if before and after:
            here, there = (sides[n % 2].most_common(1)[0][0] for n in (index, index + 1))
            before[-1].continue_with(after[0], there - here if len(pages) > 5 else 0)


def _warnings(pages: list[Page]) -> tuple[str, ...]:
    # The codes of TeX's bitmap fonts are ASCII all the same, which shows in their vowels.
    unmapped = "".join(page.unmapped for page in pages)
    is_garbled = sum(map(unmapped.count, "aeiou")) < 0.12 * len(unmapped)
    faults = {
        _SCANNED: [page.may_be_scan for page in pages],
        _UNMAPPED: [is_garbled and bool(page.unmapped) for page in pages],
        _FORMULAS: [page.has_formulas for page in pages],
        _PLAIN: [page.is_plain for page in pages],
    }
    return tuple(
        f"{sum(flags)} of {len(pages)} pages {fault} ({_named(flags)})."
        for fault, flags in faults.items()
        if any(flags)
    )


def _named(flags: list[bool]) -> str:
    numbers = [str(number) for number, flag in enumerate(flags, 1) if flag]
    more = ", …" * (len(numbers) > _MOST_NAMED_PAGES)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(numbers[:_MOST_NAMED_PAGES])}{more}"
