"""Real pages of a wanted size."""

import gzip
import re
from pathlib import Path

from benchmarks.extraction.corpus import page_files

# Such a page is a script shell or a stub, and would measure nothing.
_MIN_PARAGRAPHS = 8


def pages_near(wcxb: Path, size_bytes: int, count: int) -> list[bytes]:
    def unpacked_size(path: Path) -> int:
        return int.from_bytes(path.read_bytes()[-4:], "little")

    found = []
    for path in sorted(page_files(wcxb), key=lambda path: abs(unpacked_size(path) - size_bytes)):
        page = gzip.decompress(path.read_bytes())
        if page.count(b"</p>") >= _MIN_PARAGRAPHS:
            found.append(page)
        if len(found) == count:
            break
    return found


def enlarged(page: bytes, times: int) -> bytes:
    """The whole page `times` over, as one document."""
    return re.sub(rb"(?i)</(body|html)>", b"", page) * times
