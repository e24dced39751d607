"""Fetches a URL through Byparr, or FlareSolverr, whose API it copies."""

import asyncio
import base64
import binascii
import math

import httpx
from pydantic import BaseModel, Field, ValidationError

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.common.health import Health
from refdesk.common.http_clients import describe
from refdesk.common.urls import normalize_url
from refdesk.extractor.body import MAX_PDF_BYTES, check_size
from refdesk.extractor.guard import AddressGuard
from refdesk.extractor.source import Source
from refdesk.extractor.transport import check_url

_HEALTH_TIMEOUT_SECONDS = 3
_MAX_WAITING = 100
# The largest PDF, as base64, and the rest of the reply.
_MAX_REPLY_BYTES = MAX_PDF_BYTES * 3 // 2


class _Solution(BaseModel):
    url: str = ""
    status: int = 200
    response: str = ""
    content_type: str = Field("text/html", alias="contentType")


class _Reply(BaseModel):
    status: str = ""
    message: str = ""
    solution: _Solution | None = None


class Browser:
    def __init__(self, client: httpx.AsyncClient, guard: AddressGuard, max_requests: int) -> None:
        self._client = client
        self._guard = guard
        overload = "Too many pages are waiting for the browser. Try again shortly."
        self.gate = Gate(max_requests, _MAX_WAITING, overload)

    async def get(self, url: str, deadline: float) -> Source:
        """`deadline` is on the event loop's clock. The caller enforces it; Byparr is only told."""
        # Byparr has no address filter, so both ends of its journey are judged here.
        target = await self._checked(url)
        async with self.gate.enter():
            solution = await self._solve(target, deadline)
        final_url = await self._checked(solution.url or url)
        is_pdf = solution.content_type.startswith("application/pdf")
        try:
            body = base64.b64decode(solution.response) if is_pdf else solution.response.encode()
        except binascii.Error as error:
            raise _unavailable("sent a damaged PDF") from error
        check_size(len(body), is_pdf)
        content_type = "application/pdf" if is_pdf else "text/html; charset=utf-8"
        # 3.0.0 may report a redirect's status, and later versions always say 200.
        status = solution.status if solution.status >= 400 else 200
        return Source(final_url, status, content_type, body)

    async def health(self) -> Health:
        try:
            async with asyncio.timeout(_HEALTH_TIMEOUT_SECONDS):
                # Its /health would launch a browser. FlareSolverr says 404 here, which will do.
                response = await self._client.get("/docs")
        except (httpx.RequestError, TimeoutError) as error:
            problem = f"cannot be reached ({describe(error)})"
        else:
            if not response.is_server_error:
                return Health(status="ok")
            problem = f"answered HTTP {response.status_code}"
        return Health(status="down", detail=_unavailable(problem).message)

    async def _checked(self, url: str) -> str:
        try:
            parsed = httpx.URL(normalize_url(url))
        except (ValueError, httpx.InvalidURL) as error:
            message = f"The browser's address is not a web address: {error}."
            raise RefdeskError(Code.ADDRESS_REFUSED, message) from error
        await check_url(self._guard, parsed)
        return str(parsed)

    async def _solve(self, url: str, deadline: float) -> _Solution:
        seconds = min(max(math.ceil(deadline - asyncio.get_running_loop().time()), 1), 999)
        # Byparr 2 reads only the seconds, and FlareSolverr only the milliseconds.
        timeouts = {"max_timeout": seconds, "maxTimeout": seconds * 1000}
        command = {"cmd": "request.get", "url": url, **timeouts}
        content = bytearray()
        try:
            async with self._client.stream("POST", "/v1", json=command) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        check_size(len(content), is_pdf=False)
        except httpx.RequestError as error:
            raise _unavailable(f"cannot be reached ({describe(error)})") from error
        return _solution_in(response.status_code, content)


def _solution_in(status: int, content: bytearray) -> _Solution:
    try:
        reply = _Reply.model_validate_json(content)
    except ValidationError:
        reply = _Reply()
    if reply.status == "ok" and reply.solution:
        return reply.solution
    if status == 408:
        message = "The browser (Byparr) ran out of time on this page. Raise timeout_seconds."
        raise RefdeskError(Code.TIMEOUT, message)
    if status in (500, 502) or reply.status == "error":
        reason = reply.message[:200] or f"HTTP {status}"
        message = f"The browser (Byparr) could not load the page: {reason}. Use another source."
        raise RefdeskError(Code.UNREACHABLE, message)
    raise _unavailable(f"gave no page (HTTP {status})")


def _unavailable(problem: str) -> RefdeskError:
    advice = "Check that it is running and that BYPARR_URL is right."
    return RefdeskError(Code.UNAVAILABLE, f"The browser, Byparr, {problem}. {advice}")
