"""Fetches a URL directly, one request at a time."""

import asyncio
import ssl
from contextlib import aclosing
from urllib.parse import urljoin

import httpx

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.http_clients import describe
from refdesk.common.pages import BeforeLarge, Freshness, Validators, at_once
from refdesk.common.urls import normalize_url
from refdesk.common.version import __version__
from refdesk.extractor.fetch.body import read_body, read_start
from refdesk.extractor.fetch.freshness import freshness_of, retry_after_seconds
from refdesk.extractor.fetch.response import SiteResponse, is_challenge
from refdesk.extractor.fetch.transport import is_about_tls
from refdesk.extractor.media import says_html

_MAX_REDIRECTS = 10
# Bot checks come with these statuses too, so such a body is worth a look.
_CHALLENGE_STATUSES = (403, 503)
_CHALLENGE_BYTES = 256 * 1024
_USER_AGENT = f"Mozilla/5.0 (compatible; refdesk/{__version__})"
_NOT_YET = "The site answered HTTP 202, so this may only stand in for a page that is not ready."


class Download:
    """One URL's journey. Its cookies and its allowance of redirects are its own."""

    def __init__(
        self,
        transport: httpx.AsyncBaseTransport,
        style: Style,
        validators: Validators | None,
        user_agent: str | None = None,
    ) -> None:
        self._transport = transport
        self._validators = validators
        self._cookies: httpx.Cookies | None = None
        self._redirects = 0
        self._freshness = Freshness()
        # A site's own Markdown is passed on unchanged, so it cannot honour any other style.
        markdown = "text/markdown, " if style == Style() else ""
        self._headers = {
            "user-agent": user_agent or _USER_AGENT,
            "accept": f"{markdown}text/html;q=0.9, */*;q=0.8",
            "accept-encoding": "gzip",
        }

    async def get(self, url: str, before_large: BeforeLarge = at_once) -> SiteResponse | None:
        """The response, or None if it says that the copy with our validators is good."""
        # httpcore leaves its connection open for good if it is cancelled again while it cleans up,
        # as happens when the caller leaves just at the deadline. This task is cancelled only once.
        getting = asyncio.create_task(self._get(url, before_large))
        try:
            return await asyncio.shield(getting)
        finally:
            getting.cancel()

    async def _get(self, url: str, before_large: BeforeLarge) -> SiteResponse | None:
        try:
            conditions = self._conditions(url)
            async with aclosing(await self._send(url, conditions)) as response:
                if response.status_code == 304 and conditions:
                    return None
                # The page is good for no longer than any step on the way to it.
                step = freshness_of(response.status_code, response.headers)
                self._freshness = self._freshness.stricter(step)
                return await _read(url, response, self._freshness, before_large)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise RefdeskError(Code.TOOL_ERROR, f"The URL is invalid: {error}") from error
        except (httpx.RequestError, ssl.SSLError) as error:
            advice = "Check the URL, or try again later."
            if is_about_tls(error, ssl.SSLCertVerificationError):
                advice = "If a company's own CA signed the certificate, name it in SSL_CERT_FILE."
            message = f"Could not read from {httpx.URL(url).host}: {describe(error)}. {advice}"
            raise RefdeskError(Code.UNREACHABLE, message) from error

    def redirect(self, url: str, location: str) -> str:
        """Where a redirect from `url` leads, if one more may be followed."""
        self._redirects += 1
        if self._redirects > _MAX_REDIRECTS:
            message = f"The URL redirects more than the limit of {_MAX_REDIRECTS} times."
            raise RefdeskError(Code.HTTP_ERROR, f"{message} Use another source.")
        try:
            return normalize_url(urljoin(url, location))
        except ValueError as error:
            message = f"The URL redirects to one that cannot be fetched: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error

    def _conditions(self, url: str) -> dict[str, str]:
        known = self._validators
        if not known or known.url != url:
            return {}
        conditions = {"if-none-match": known.etag, "if-modified-since": known.last_modified}
        return {name: value for name, value in conditions.items() if value and value.isascii()}

    async def _send(self, url: str, conditions: dict[str, str]) -> httpx.Response:
        headers = self._headers | conditions
        request = httpx.Request("GET", url, headers=headers, cookies=self._cookies)
        response = await self._transport.handle_async_request(request)
        response.request = request
        # Some sites set a cookie and redirect to the same page to see it come back.
        if response.has_redirect_location:
            self._cookies = self._cookies or httpx.Cookies()
            self._cookies.extract_cookies(response)
        return response


async def _read(
    url: str, response: httpx.Response, freshness: Freshness, before_large: BeforeLarge
) -> SiteResponse:
    headers = response.headers
    content_type = headers.get("content-type", "")
    body = b""
    if response.is_success:
        body = await read_body(response, before_large)
    elif response.status_code in _CHALLENGE_STATUSES and says_html(content_type):
        body = await read_start(response, _CHALLENGE_BYTES)
    etag, last_modified = headers.get("etag"), headers.get("last-modified")
    validators = Validators(url=url, etag=etag, last_modified=last_modified)
    return SiteResponse(
        url=url,
        status=response.status_code,
        content_type=content_type,
        body=body,
        challenged=is_challenge(headers),
        location=headers["location"] if response.has_redirect_location else "",
        retry_after_seconds=retry_after_seconds(headers),
        validators=validators if etag or last_modified else None,
        freshness=freshness,
        warnings=(_NOT_YET,) if response.status_code == 202 else (),
    )
