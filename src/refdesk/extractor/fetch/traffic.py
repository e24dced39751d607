"""Every limit on one extractor's fetches, and the order in which a fetch passes them.

A fetch queues for its own site before it queues with everyone, so a site that hangs holds only its
share of the places.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from refdesk.common.gate import Gate
from refdesk.common.settings import Settings
from refdesk.extractor.fetch.queues import BEHIND_LARGE_PAGES, Pauses, SiteGates, Waits, site_of
from refdesk.extractor.fetch.response import SiteResponse

_MAX_WAITING_FOR_BROWSER = 100
_LARGE_BODIES = 3
_LARGE_BODIES_PER_SITE = 2


class Traffic:
    def __init__(self, settings: Settings, max_waiting: int) -> None:
        self.pauses = Pauses()
        self.sites = SiteGates(settings.max_requests_per_host, max_waiting)
        self.pages = Gate(
            settings.max_concurrent_requests,
            max_waiting,
            "Too many pages are waiting. Try again shortly, or add extractors.",
        )
        self.large_by_site = SiteGates(_LARGE_BODIES_PER_SITE, max_waiting)
        self.large = Gate(
            _LARGE_BODIES, max_waiting, "Too many large pages are waiting. Try again shortly."
        )
        self.browser_by_site = SiteGates(settings.max_browser_requests, _MAX_WAITING_FOR_BROWSER)
        self.browser = Gate(
            settings.max_browser_requests,
            _MAX_WAITING_FOR_BROWSER,
            "Too many pages are waiting for the browser. Try again shortly.",
        )

    @property
    def running(self) -> int:
        return self.pages.running + self.browser.running

    @property
    def waiting(self) -> int:
        gates = (self.sites, self.pages, self.browser_by_site, self.browser)
        return sum(gate.waiting for gate in gates)

    @asynccontextmanager
    async def turn(self, url: str, waits: Waits, in_browser: bool = False) -> AsyncIterator["Turn"]:
        """The right to make one request, and to hold its body while that is converted."""
        self.pauses.check(url)
        behind_site = f"behind other pages from {site_of(url)} (MAX_REQUESTS_PER_HOST)"
        for_browser = "for the browser (MAX_BROWSER_REQUESTS)"
        async with AsyncExitStack() as until_converted, AsyncExitStack() as until_answered:
            if in_browser:
                queues = [
                    waits.at(self.browser_by_site.enter(url), for_browser),
                    waits.at(self.sites.enter(url), behind_site),
                    waits.at(self.browser.enter(), for_browser),
                ]
                for queue in queues:
                    await until_answered.enter_async_context(queue)
            else:
                behind_all = "behind other pages (MAX_CONCURRENT_REQUESTS)"
                await until_answered.enter_async_context(
                    waits.at(self.sites.enter(url), behind_site)
                )
                await until_converted.enter_async_context(waits.at(self.pages.enter(), behind_all))
            # The site may have asked for a pause while we were queueing.
            self.pauses.check(url)
            yield Turn(self, url, waits, until_answered, until_converted)


class Turn:
    def __init__(
        self,
        traffic: Traffic,
        url: str,
        waits: Waits,
        until_answered: AsyncExitStack,
        until_converted: AsyncExitStack,
    ) -> None:
        self._traffic = traffic
        self._url = url
        self._waits = waits
        self._until_answered = until_answered
        self._until_converted = until_converted

    async def before_large(self) -> None:
        """The rest of a large body stays with its site until there is room for it."""
        for place in (self._traffic.large_by_site.enter(self._url), self._traffic.large.enter()):
            queue = self._waits.at(place, BEHIND_LARGE_PAGES)
            await self._until_converted.enter_async_context(queue)

    async def answered(self, response: SiteResponse) -> None:
        """Gives the site's place to its next page."""
        self._traffic.pauses.note(response)
        await self._until_answered.aclose()
