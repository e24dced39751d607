"""Reads Byparr's and FlareSolverr's replies: a page, or the reason why there is none."""

import base64
import binascii
import re
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.fetch.body import check_size
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.media import says_pdf

_MAX_REASON_CHARS = 300
# Chromium and Firefox name a failed navigation with such a code, and a failed launch has none.
_NETWORK_CODE = re.compile(r"\b(net::ERR|NS_ERROR|SEC_ERROR|SSL_ERROR|MOZILLA_PKIX_ERROR)_\w+")
_PROXY_IS_DOWN = {
    "NS_ERROR_PROXY_CONNECTION_REFUSED",
    "NS_ERROR_UNKNOWN_PROXY_HOST",
    "net::ERR_PROXY_CONNECTION_FAILED",
}
# The status is always 200 and the headers are the first page's, so only the markup tells.
_SQUID_PAGE = re.compile(r'<body id="?(ERR_[A-Z_]+)"?>\s*<div id="titles">')

_REFUSED = (
    Code.ADDRESS_REFUSED,
    "its proxy refused the address, or one that the page leads to",
    "If that is a private host, add it to REFDESK_PRIVATE_HOSTS.",
)
_WANTS_PASSWORD = (
    Code.UNAVAILABLE,
    "a proxy wants a user name and password",
    "Check those in HTTP_PROXY and HTTPS_PROXY.",
)
_NO_SUCH_NAME = (Code.UNREACHABLE, "the site's name does not resolve", "Check the URL's spelling.")
_UNTRUSTED = (
    Code.UNREACHABLE,
    "it does not trust the site's certificate",
    "Behind a company's proxy, set REFDESK_CA_BUNDLE; otherwise use another source.",
)
_CAUSES = {
    "ERR_ACCESS_DENIED": _REFUSED,
    "NS_ERROR_PROXY_FORBIDDEN": _REFUSED,
    "ERR_CACHE_ACCESS_DENIED": _WANTS_PASSWORD,
    "NS_ERROR_PROXY_AUTHENTICATION_FAILED": _WANTS_PASSWORD,
    "ERR_DNS_FAIL": _NO_SUCH_NAME,
    "SEC_ERROR_UNKNOWN_ISSUER": _UNTRUSTED,
    "net::ERR_CERT_AUTHORITY_INVALID": _UNTRUSTED,
}


class _Solution(BaseModel):
    url: str = ""
    status: int = 200
    response: str = ""
    content_type: str = Field("text/html", alias="contentType")


class _Reply(BaseModel):
    status: str = ""
    message: str = ""
    detail: Any = ""
    solution: _Solution | None = None


class PageError(RefdeskError):
    """The browser ran, and this page failed in it."""


class UnclearError(PageError):
    """The page failed, or else the browser did: the reply would be the same."""

    def __init__(self, reason: str, *, proxy_is_down: bool = False) -> None:
        super().__init__(Code.UNREACHABLE, _could_not_load(reason, "Use another source."))
        self.reason = reason
        self.proxy_is_down = proxy_is_down


def unavailable(
    problem: str, advice: str = "Check that it is running and that BYPARR_URL is right."
) -> RefdeskError:
    return RefdeskError(Code.UNAVAILABLE, f"The browser, Byparr, {problem}. {advice}")


def read_reply(url: str, status: int, content: bytearray) -> SiteResponse:
    try:
        reply = _Reply.model_validate_json(content)
    except ValidationError:
        reply = _Reply()
    if reply.status == "ok" and reply.solution:
        return _response_of(url, reply.solution)
    # Playwright adds its call log after the first line.
    detail = str(reply.detail or reply.message).strip().partition("\n")[0].rstrip(".")
    reason = detail[:_MAX_REASON_CHARS] or f"HTTP {status}"
    if status == 408:
        message = f"The browser (Byparr) ran out of time: {reason}. Raise timeout_seconds."
        raise PageError(Code.TIMEOUT, message)
    if status == 500 or (status == 502 and detail) or reply.status == "error":
        code = _NETWORK_CODE.search(detail)
        if not code or code[0] in _PROXY_IS_DOWN:
            raise UnclearError(reason, proxy_is_down=bool(code))
        raise _page_error(code[0], reason)
    raise unavailable(f"gave no page ({reason})")


def _response_of(url: str, solution: _Solution) -> SiteResponse:
    is_pdf = says_pdf(solution.content_type)
    try:
        body = base64.b64decode(solution.response) if is_pdf else solution.response.encode()
    except binascii.Error as error:
        raise unavailable("sent a damaged PDF") from error
    check_size(len(body), is_pdf)
    if squid := _SQUID_PAGE.search(solution.response):
        raise _page_error(squid[1], f"its proxy could not reach the site ({squid[1]})")
    content_type = "application/pdf" if is_pdf else "text/html; charset=utf-8"
    # 3.0.0 may report a redirect's status, and later versions always say 200.
    status = solution.status if solution.status >= 400 else 200
    return SiteResponse(solution.url or url, status, content_type, body)


def _page_error(name: str, reason: str) -> PageError:
    if name not in _CAUSES:
        advice = "Try again later, or use another source."
        return PageError(Code.UNREACHABLE, _could_not_load(reason, advice))
    code, cause, advice = _CAUSES[name]
    return PageError(code, _could_not_load(f"{cause} ({name})", advice))


def _could_not_load(reason: str, advice: str) -> str:
    return f"The browser (Byparr) could not load the page: {reason}. {advice}"
