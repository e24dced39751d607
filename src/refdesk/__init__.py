"""The reference desk for coding agents."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from refdesk.extractor.convert.extraction import Extraction

__all__ = ["extract"]


def extract(html: str | bytes, url: str = "") -> "Extraction":
    """Return a page's main content as `.markdown`, with its `.metadata`.

    Links are resolved against `url`. It runs in this process and uses no network.
    """
    # Imported here, so that the commands and services that never convert do not pay for it.
    from refdesk.extractor.convert.extraction import extract_page  # noqa: PLC0415

    return extract_page(html, url)
