"""Fetches a URL directly, one request at a time."""

import asyncio
import re
import ssl
from collections.abc import Callable
from contextlib import aclosing, suppress

import httpx

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.pages import BeforeLarge, Freshness, Validators, at_once
from refdesk.common.version import __version__
from refdesk.extractor.fetch.body import ReadBody, read_body, read_start
from refdesk.extractor.fetch.freshness import freshness_of, retry_after_seconds
from refdesk.extractor.fetch.response import SiteResponse, is_challenge
from refdesk.extractor.fetch.transport import is_about_tls

# An error's body may be a bot check or an explanation, but the status is known without it.
_ERROR_BODY_BYTES = 256 * 1024
_ERROR_BODY_SECONDS = 1
_READABLE_TYPE = re.compile(r"^text/|html|json|xml", re.IGNORECASE)
_ACCEPT_HTML = "text/html, */*;q=0.8"
# How sites fail when they are asked for a format that they do not have.
_REFUSALS = (400, 406, 415, 500, 501)
_REFRESH_AT_ONCE = re.compile(r"""0\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.I)
_VARY_ACCEPT = re.compile(r"accept(?!-)", re.IGNORECASE)
USER_AGENT = f"Mozilla/5.0 (compatible; refdesk/{__version__})"
_NOT_YET = "The site answered HTTP 202, so this may only stand in for a page that is not ready."


class Download:
    """The direct requests of one fetch. Its cookies are its own."""

    def __init__(
        self,
        transport: httpx.AsyncBaseTransport,
        style: Style,
        validators: Validators | None,
        user_agent: str | None = None,
        before_request: Callable[[], None] = lambda: None,
        read: ReadBody = read_body,
    ) -> None:
        self._before_request = before_request
        self._read_body = read
        self._transport = transport
        self._validators = validators
        self._cookies: httpx.Cookies | None = None
        self._freshness = Freshness()
        # A site's own Markdown is passed on unchanged, so it cannot honour any other style.
        markdown = "text/markdown, " if style == Style() else ""
        self._headers = {
            "user-agent": user_agent or USER_AGENT,
            "accept": f"{markdown}text/html;q=0.9, */*;q=0.8",
            "accept-encoding": "gzip",
        }

    async def get(self, url: str, before_large: BeforeLarge = at_once) -> SiteResponse | None:
        """The response, or None if it says that the copy with our validators is good."""
        # httpcore leaves its connection open for good if it is cancelled again while it cleans up,
        # as happens when the caller leaves just at the deadline. This task is cancelled only once.
        getting = asyncio.create_task(self._negotiate(url, before_large))
        try:
            return await asyncio.shield(getting)
        finally:
            getting.cancel()

    async def _negotiate(self, url: str, before_large: BeforeLarge) -> SiteResponse | None:
        freshness = self._freshness
        first = await self._get(url, before_large)
        if not (first and "markdown" in self._headers["accept"] and _may_refuse_markdown(first)):
            return first
        self._headers["accept"], self._freshness = _ACCEPT_HTML, freshness
        second = await self._get(url, before_large)
        # An error that was written for programs explains more than the same error as a page.
        return first if second and second.status == first.status >= 400 else second

    async def _get(self, url: str, before_large: BeforeLarge) -> SiteResponse | None:
        try:
            conditions = self._conditions(url)
            async with aclosing(await self._send(url, conditions)) as response:
                if response.status_code == 304 and conditions:
                    return None
                # The page is good for no longer than any step on the way to it.
                step = freshness_of(response.status_code, response.headers)
                self._freshness = self._freshness.stricter(step)
                return await _read(url, response, self._freshness, self._read_body, before_large)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise RefdeskError(Code.TOOL_ERROR, f"The URL is invalid: {error}") from error
        except (httpx.RequestError, ssl.SSLError) as error:
            advice = "Check the URL, or try again later."
            if is_about_tls(error, ssl.SSLCertVerificationError):
                advice = "If a company's own CA signed the certificate, name it in SSL_CERT_FILE."
            message = f"Could not read from {httpx.URL(url).host}: {describe(error)}. {advice}"
            raise RefdeskError(Code.UNREACHABLE, message) from error

    def _conditions(self, url: str) -> dict[str, str]:
        known = self._validators
        if not known or known.url != url:
            return {}
        conditions = {"if-none-match": known.etag, "if-modified-since": known.last_modified}
        return {name: value for name, value in conditions.items() if value and value.isascii()}

    async def _send(self, url: str, conditions: dict[str, str]) -> httpx.Response:
        self._before_request()
        headers = self._headers | conditions
        request = httpx.Request("GET", url, headers=headers, cookies=self._cookies)
        response = await self._transport.handle_async_request(request)
        response.request = request
        # Some sites set a cookie and redirect to the same page to see it come back.
        if response.has_redirect_location:
            self._cookies = self._cookies or httpx.Cookies()
            self._cookies.extract_cookies(response)
        return response


def _may_refuse_markdown(response: SiteResponse) -> bool:
    if response.challenged or response.retry_after_seconds is not None:
        return False
    if response.status in (403, 404):
        # Some sites look for a Markdown file that only some of their pages have.
        return response.varies_by_format or not re.search("html|json", response.content_type)
    is_blank = response.status == 200 and not response.body
    return response.status in _REFUSALS or (is_blank and "markdown" in response.content_type)


async def _read(
    url: str,
    response: httpx.Response,
    freshness: Freshness,
    read: ReadBody,
    before_large: BeforeLarge,
) -> SiteResponse:
    headers = response.headers
    content_type = headers.get("content-type", "")
    body = b""
    if response.is_success:
        body = await read(response, before_large)
    elif response.is_error and _READABLE_TYPE.search(content_type):
        with suppress(TimeoutError, httpx.RequestError, ssl.SSLError, RefdeskError):
            async with asyncio.timeout(_ERROR_BODY_SECONDS):
                body = await read_start(response, _ERROR_BODY_BYTES)
    etag, last_modified = headers.get("etag"), headers.get("last-modified")
    validators = Validators(url=url, etag=etag, last_modified=last_modified)
    return SiteResponse(
        url=url,
        status=response.status_code,
        content_type=content_type,
        body=body,
        challenged=is_challenge(headers),
        location=_location(response),
        varies_by_format=bool(_VARY_ACCEPT.search(headers.get("vary", ""))),
        retry_after_seconds=retry_after_seconds(headers),
        validators=validators if etag or last_modified else None,
        freshness=freshness,
        warnings=(_NOT_YET,) if response.status_code == 202 else (),
    )


def _location(response: httpx.Response) -> str:
    if response.has_redirect_location:
        return response.headers["location"]
    refresh = _REFRESH_AT_ONCE.match(response.headers.get("refresh", ""))
    return refresh[1] if refresh and response.is_success else ""
