"""Turn a response body into a Document."""

from refdesk.common.document import Document, Style
from refdesk.extractor.convert.feed import convert_feed
from refdesk.extractor.convert.limits import within_limits
from refdesk.extractor.convert.notebook import convert_notebook
from refdesk.extractor.convert.page import convert_page
from refdesk.extractor.convert.parsing import parse_page
from refdesk.extractor.convert.source_text import convert_source_text
from refdesk.extractor.media import Format, Media

__all__ = ["convert"]


def convert(body: bytes, content_type: str, url: str, style: Style) -> Document:
    """`content_type` is the raw header, and `url` the address after redirects."""
    return within_limits(_convert(Media(body, content_type), url, style))


def _convert(media: Media, url: str, style: Style) -> Document:
    match media.format():
        case Format.HTML:
            return convert_page(parse_page(media), url, style)
        case Format.PDF:
            # Most workers never meet a PDF or a Word file.
            from refdesk.extractor.convert.pdf import convert_pdf  # noqa: PLC0415

            return convert_pdf(media.body, url, style)
        case Format.WORD:
            from refdesk.extractor.convert.word import convert_word  # noqa: PLC0415

            return convert_word(media.body, url, style)
        case Format.NOTEBOOK if notebook := convert_notebook(media.text(), url, style):
            return notebook
        case Format.FEED if feed := convert_feed(media.text(), url, style):
            return feed
        case _:
            return convert_source_text(media.text(), media.type, url)
