"""What a page has asked the network for: what it still awaits, and what it did not get."""

import time
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Page, Request, Response

from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.fetch.browsers.chromium.proxy import Proxy

_MAY_BRING_TEXT = ("document", "script", "xhr", "fetch")
# An address that has answered this often is being polled, so the page may never leave it alone.
_POLLED_FROM = 3
_MAX_NAMED = 3
_REFUSED = "not public, and not in REFDESK_PRIVATE_HOSTS"
_UNKNOWN_AUTHORITY = "net::ERR_CERT_AUTHORITY_INVALID"
_TRUST = "It does not read SSL_CERT_FILE: import that authority in the browser's own settings."


class _Miss(NamedTuple):
    reason: str
    may_pass: bool


class Requests:
    def __init__(self, page: Page, proxy: Proxy) -> None:
        self._page = page
        self._proxy = proxy
        self._answered: Counter[str] = Counter()
        self._missed: dict[str, _Miss] = {}
        self.pending: set[Request] = set()
        self.last_activity = time.monotonic()
        # What became of the last attempt to load a page in the tab itself.
        self.response: Response | None = None
        self.failure: RefdeskError | None = None
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_failure)

    def may_do_better_later(self) -> bool:
        return any(miss.may_pass for miss in self._missed.values())

    def warnings(self) -> list[str]:
        # A refusal is the one failure that the caller can mend, so it is among those named.
        misses = sorted(self._missed.items(), key=lambda item: item[1].reason != _REFUSED)
        missed = [f"{url} ({miss.reason})" for url, miss in misses]
        missed += [f"{_short(request.url)} (still loading)" for request in self.pending]
        if not missed:
            return []
        more = f", and {len(missed) - _MAX_NAMED} more" if len(missed) > _MAX_NAMED else ""
        named = ", ".join(missed[:_MAX_NAMED])
        return [f"Part of the page may be missing. Its scripts did not get {named}{more}."]

    def _on_request(self, request: Request) -> None:
        if self._is_navigation(request):
            self.failure = None
        if self._may_bring_text(request):
            self.pending.add(request)

    def _on_response(self, response: Response) -> None:
        request = response.request
        if self._is_navigation(request):
            # Neither of these replaces the page that is shown.
            if response.status not in (204, 205):
                self.response = response
                self.pending &= {request}
                self._missed.clear()
        elif self._is_own(request) and response.status >= 400:
            may_pass = response.status == 429 or response.status >= 500
            self._miss(request, f"HTTP {response.status}", may_pass)
        elif response.ok:
            self._missed.pop(_short(request.url), None)

    def _on_end(self, request: Request) -> None:
        if request in self.pending:
            self.pending.remove(request)
            self._answered[_short(request.url)] += 1
            if self._answered[_short(request.url)] < _POLLED_FROM:
                self.last_activity = time.monotonic()

    def _on_failure(self, request: Request) -> None:
        self._on_end(request)
        # The second is an error status with an empty body, which `response` already tells.
        if request.failure in ("net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"):
            return
        cause = self._proxy.failure_for(request.url)
        if self._is_navigation(request):
            message = f"The browser could not load {_short(request.url)}: {request.failure}."
            advice = _TRUST if request.failure == _UNKNOWN_AUTHORITY else "Use another source."
            self.failure = cause or RefdeskError(Code.UNREACHABLE, f"{message} {advice}")
        elif cause and cause.code is Code.ADDRESS_REFUSED:
            self._miss(request, _REFUSED)
        elif cause or self._is_own(request):
            self._miss(request, "unreachable")

    def _miss(self, request: Request, reason: str, may_pass: bool = True) -> None:
        if self._may_bring_text(request):
            self._missed[_short(request.url)] = _Miss(reason, may_pass)

    def _may_bring_text(self, request: Request) -> bool:
        """Only the tab's own document is read, so what its frames load does not matter."""
        return request.resource_type in _MAY_BRING_TEXT and request.frame == self._page.main_frame

    def _is_navigation(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _is_own(self, request: Request) -> bool:
        """Other sites' requests, mostly trackers', fail all the time and harm no page."""
        return urlsplit(request.url).hostname == urlsplit(self._page.url).hostname


def _short(url: str) -> str:
    return url.partition("?")[0][:150]
