"""The queue and the address checks in front of whichever browser there is."""

from dataclasses import replace
from typing import Protocol

import httpx

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.urls import normalize_url
from refdesk.extractor.guard import AddressGuard
from refdesk.extractor.source import Source
from refdesk.extractor.transport import check_url

_MAX_WAITING = 100


class Renderer(Protocol):
    async def render(self, url: str, deadline: float) -> Source:
        """`deadline` is on the event loop's clock. The caller enforces it."""

    async def health(self) -> Health:
        """Answers within three seconds. It is `down` while real calls fail."""

    async def launch(self) -> Health:
        """Really starts the browser, within a minute, and says how that went."""


class Browser:
    def __init__(self, renderer: Renderer, guard: AddressGuard, max_requests: int) -> None:
        self.renderer = renderer
        self._guard = guard
        overload = "Too many pages are waiting for the browser. Try again shortly."
        self.gate = Gate(max_requests, _MAX_WAITING, overload)

    async def get(self, url: str, deadline: float) -> Source:
        # Byparr has no address filter, so both ends of the journey are judged here.
        target = await self._checked(url)
        async with self.gate.enter():
            source = await self.renderer.render(target, deadline)
        return replace(source, url=await self._checked(source.url))

    async def _checked(self, url: str) -> str:
        try:
            parsed = httpx.URL(normalize_url(url))
        except (ValueError, httpx.InvalidURL) as error:
            message = f"The browser's address is not a web address: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error
        await check_url(self._guard, parsed)
        return str(parsed)
