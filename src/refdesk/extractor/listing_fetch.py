"""One request for a file that lists a site's pages, which a worker then reads."""

import asyncio

import httpx

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.listing import MOST_FILE_BYTES, Listing
from refdesk.common.pages import BeforeLarge
from refdesk.common.sites import ListingReply, ListingRequest
from refdesk.extractor.fetch.body import read_start
from refdesk.extractor.fetch.download import Download
from refdesk.extractor.fetch.guard import AddressGuard
from refdesk.extractor.fetch.journey import Journey
from refdesk.extractor.fetch.queues import Waits, site_of
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.page_fetch import Means

# RFC 9309 asks crawlers to read at least this much.
_MOST_ROBOTS_BYTES = 500 * 1024
# With any style but the default, a site is not offered Markdown, which has no menus.
_AS_HTML = Style(main_content_only=False)


async def fetch_listing(means: Means, guard: AddressGuard, request: ListingRequest) -> ListingReply:
    url, is_robots, waits = request.file.url, request.file.kind == "robots", Waits()

    async def read(response: httpx.Response, before_large: BeforeLarge) -> bytes:
        limit = _MOST_ROBOTS_BYTES if is_robots else MOST_FILE_BYTES
        return await read_start(response, limit, before_large)

    download = Download(means.transport, _AS_HTML, None, means.user_agent, read=read)
    try:
        async with asyncio.timeout(request.timeout_seconds), means.traffic.turn(url, waits) as turn:
            response = await download.get(url, turn.before_large)
            assert response, "only a request with validators can find the file unchanged"
            await turn.answered(response)
            if is_robots:
                host, _, port = site_of(url).rpartition(":")
                return _robots_reply(response, await guard.is_private(host, int(port)))
            if response.location:
                return ListingReply(location=_target_of(response))
            if response.challenged:
                raise RefdeskError(Code.BLOCKED, "The site answers with a bot check.")
            if not response.is_success:
                raise response.error("")
            return ListingReply(listing=await means.workers.list_pages(response, request, waits))
    except TimeoutError:
        raise waits.timeout(request.timeout_seconds) from None


def _robots_reply(response: SiteResponse, is_private: bool) -> ListingReply:
    """By RFC 9309, a file that is refused allows all, and one that fails allows nothing."""
    if not response.challenged and (response.status >= 500 or response.status == 429):
        error = response.error("")
        message = f"A site may not be crawled while its robots.txt fails. {error.message}"
        raise RefdeskError(error.code, message, error.details)
    rules = response.body.decode("utf-8-sig", "replace") if response.is_success else ""
    location = _target_of(response) if response.location else ""
    return ListingReply(listing=Listing(rules=rules), location=location, is_private=is_private)


def _target_of(redirect: SiteResponse) -> str:
    journey = Journey(redirect.url, "")
    journey.redirect(redirect.location)
    return journey.url
