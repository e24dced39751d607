"""The address checks in front of whichever browser there is."""

import re
from dataclasses import replace
from typing import Protocol

import httpx

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.pages import BrowserName
from refdesk.common.urls import normalize_url, route_of
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.fetch.transport import GuardedTransport

# Chromium's and Firefox's. A browser reports no failure if it comes after the first page loaded.
_ERROR_ADDRESSES = ("chrome-error:", "about:neterror", "about:certerror", "about:blocked")
_ERROR_PAGE = re.compile(
    rb'<body [^<>]{0,200}class="(?:[\w -]{0,60} )?(?:neterror|certerror)[ "]'
    rb'|<div id="main-frame-error"|<script [^<>]{0,60}src="chrome://[\w/]{1,60}[nN]etError'
)


class Renderer(Protocol):
    async def render(self, url: str, deadline: float) -> SiteResponse | None:
        """None for what is no HTML page. The caller enforces `deadline`, on the loop's clock."""

    async def health(self) -> Health:
        """Answers within three seconds. It is `down` while real calls fail."""

    async def launch(self) -> Health:
        """Really starts the browser, within a minute, and says how that went."""


class Browser:
    def __init__(self, name: BrowserName, renderer: Renderer, transport: GuardedTransport) -> None:
        self.name = name
        self.renderer = renderer
        self.passes_bot_checks = name == "Byparr"
        self._transport = transport

    async def get(self, url: str, route: str, deadline: float) -> SiteResponse | None:
        # Byparr has no address filter, so both ends of the journey are judged here.
        target = await self._checked(url)
        response = await self.renderer.render(f"{target}#{route}" if route else target, deadline)
        if response is None:
            return None
        if response.url.startswith(_ERROR_ADDRESSES) or _ERROR_PAGE.search(response.body):
            if not response.is_success:
                raise response.error("")
            raise RefdeskError(
                Code.UNREACHABLE,
                f"The browser ({self.name}) could not load the page: it leads to an address that "
                "cannot be reached. Try again later, or use another source.",
            )
        final_url, final_route = await self._checked(response.url), route_of(response.url)
        shown_url = f"{final_url}#{final_route}" if final_route else final_url
        return replace(response, url=shown_url, rendered=True)

    async def _checked(self, url: str) -> str:
        try:
            parsed = httpx.URL(normalize_url(url))
        except (ValueError, httpx.InvalidURL) as error:
            message = f"The browser's address is not a web address: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error
        await self._transport.check(parsed)
        return str(parsed)
