"""Fetches a URL through Byparr, or FlareSolverr, whose API it copies."""

import asyncio
import base64
import binascii
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from pydantic import BaseModel, Field, ValidationError

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.http_clients import describe, service_client
from refdesk.extractor.body import MAX_PDF_BYTES, check_size
from refdesk.extractor.source import Source

_HEALTH_TIMEOUT_SECONDS = 3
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


class Byparr:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def render(self, url: str, deadline: float) -> Source:
        solution = await self._solve(url, deadline)
        is_pdf = solution.content_type.startswith("application/pdf")
        try:
            body = base64.b64decode(solution.response) if is_pdf else solution.response.encode()
        except binascii.Error as error:
            raise _unavailable("sent a damaged PDF") from error
        check_size(len(body), is_pdf)
        content_type = "application/pdf" if is_pdf else "text/html; charset=utf-8"
        # 3.0.0 may report a redirect's status, and later versions always say 200.
        status = solution.status if solution.status >= 400 else 200
        return Source(solution.url or url, status, content_type, body)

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

    async def launch(self) -> Health:
        return await self.health()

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


@asynccontextmanager
async def open_byparr(url: str) -> AsyncIterator[Byparr]:
    async with service_client(url) as client:
        yield Byparr(client)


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
