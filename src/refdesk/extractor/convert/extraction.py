"""What `refdesk.extract` runs."""

from dataclasses import dataclass

from refdesk.common.document import Metadata, Style
from refdesk.extractor.convert.limits import bounded_metadata
from refdesk.extractor.convert.page import convert_page
from refdesk.extractor.convert.parsing import parse_html, parse_page
from refdesk.extractor.media import Media


@dataclass(frozen=True)
class Extraction:
    markdown: str
    metadata: Metadata


def extract_page(html: str | bytes, url: str) -> Extraction:
    page = parse_html(html) if isinstance(html, str) else parse_page(Media(html, "text/html"))
    document = convert_page(page, url, Style())
    return Extraction(document.text, bounded_metadata(document.metadata))
