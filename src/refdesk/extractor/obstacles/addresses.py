"""Makes the addresses that a page points at fit to follow."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from urllib.parse import urldefrag, urljoin

from refdesk.extractor.obstacles.survey import Survey

_MOST_ADDRESSES = 20


def other_pages(survey: Survey, references: Iterable[str]) -> list[str]:
    """Absolute and without repeats. Whether they may be fetched is for the address guard to say."""
    urls = []
    for reference in islice(references, _MOST_ADDRESSES):
        with suppress(ValueError):
            url = urljoin(survey.base_url, reference.strip())
            is_page = not url.lower().startswith(("about:", "javascript:", "data:", "blob:"))
            if reference.strip() and is_page and urldefrag(url).url != urldefrag(survey.url).url:
                urls.append(url)
    return list(dict.fromkeys(urls))
