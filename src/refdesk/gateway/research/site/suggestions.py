"""Asks the search engine which pages of a site it would choose."""

import asyncio
from urllib.parse import urlsplit

from refdesk.common.errors import RefdeskError
from refdesk.common.folders import address_in
from refdesk.common.listing import Entry
from refdesk.common.urls import LOOPBACK_HOSTS
from refdesk.gateway.research.inquiry import Inquiry
from refdesk.gateway.search.service import SearchService

_MOST_SECONDS = 2
_RESULTS = 5


async def suggested_pages(search: SearchService, inquiry: Inquiry, folder: str) -> list[Entry]:
    """There are none if the engine fails or is slow, since a site can be searched without it."""
    parts = urlsplit(folder)
    place = f"{parts.hostname}{parts.path.rstrip('/')}".removeprefix("www.")
    try:
        async with asyncio.timeout(min(_MOST_SECONDS, inquiry.seconds / 4)):
            found = await search.search(
                inquiry.filters.model_copy(update={"include_domains": [place]}), _RESULTS
            )
    except (TimeoutError, RefdeskError):
        return []
    return [Entry(url, hit.title) for hit in found.results if (url := address_in(folder, hit.url))]


def may_tell_engine(folder: str, is_private: bool, has_searxng: bool) -> bool:
    """Engines know nothing of a private site, and must not learn its name or what is asked of it.

    A SearXNG may have been given an index of documentation that is on its user's own machine.
    """
    return not is_private or (has_searxng and urlsplit(folder).hostname in LOOPBACK_HOSTS)
