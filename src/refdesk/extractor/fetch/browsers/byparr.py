"""Fetches a URL through Byparr, or FlareSolverr, whose API it copies."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import httpx

from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.health import Health
from refdesk.common.http_clients import service_client
from refdesk.extractor.fetch.body import MAX_PDF_BYTES, check_size
from refdesk.extractor.fetch.browsers.byparr_replies import (
    PageError,
    UnclearError,
    read_reply,
    unavailable,
)
from refdesk.extractor.fetch.response import SiteResponse

_HEALTH_TIMEOUT_SECONDS = 2.8
_USUAL_LAUNCH_SECONDS = 15
_USUAL_TIMER_SECONDS = 30
_TRIAL_TIMEOUT_SECONDS = 55
_TRIAL_TIMER_SECONDS = 10
_SECONDS_BETWEEN_TRIALS = 30
# The largest PDF, as base64, and the rest of the reply.
_MAX_REPLY_BYTES = MAX_PDF_BYTES * 3 // 2
# Every Byparr serves this small page, which loads nothing else.
_OWN_PAGE = "/docs/oauth2-redirect"

_LAUNCH_ADVICE = (
    "Its log has the cause (docker compose logs byparr). Behind a proxy, it may fail to look up "
    "its own address, or to download its GeoIP database, for which its container needs "
    "HTTPS_PROXY as well as PROXY_SERVER."
)
_PROXY_ADVICE = "Check the proxy that its PROXY_SERVER names (docker compose logs proxy)."


class Byparr:
    """Byparr answers although it cannot launch, so a trial launch settles any doubt about that."""

    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client
        self._verdict = Health(status="ok", detail="Its first launch is still being tried.")
        self._in_doubt = True
        self._trial: asyncio.Task[Health] | None = None
        self._tried_at = -math.inf

    async def render(self, url: str, deadline: float) -> SiteResponse:
        try:
            response = await self._load(url, _timer_seconds(deadline - _now()))
        except UnclearError:
            known_down = self._verdict.status == "down" and not self._trial_is_due()
            verdict = self._verdict if known_down else await self.launch()
            if verdict.status == "down":
                raise RefdeskError(Code.UNAVAILABLE, verdict.detail) from None
            raise
        except PageError:
            raise
        except RefdeskError as error:
            if error.code is Code.UNAVAILABLE:
                self._record(Health(status="down", detail=error.message))
            raise
        except asyncio.CancelledError:
            # Its own timer should have ended the call sooner, unless the launch hangs.
            self._in_doubt |= _now() >= deadline
            raise
        self._record(Health(status="ok"))
        return response

    async def health(self) -> Health:
        deadline = _now() + _HEALTH_TIMEOUT_SECONDS
        if problem := await self._problem_in_answering(deadline):
            self._in_doubt = True
            return Health(status="down", detail=unavailable(problem).message)
        if self._in_doubt and self._trial_is_due():
            await asyncio.wait([self._shared_trial()], timeout=max(deadline - _now(), 0))
        return self._verdict

    async def launch(self) -> Health:
        return await asyncio.shield(self._shared_trial())

    async def aclose(self) -> None:
        if self._trial:
            self._trial.cancel()
            await asyncio.wait([self._trial])

    async def _problem_in_answering(self, deadline: float) -> str | None:
        try:
            async with asyncio.timeout_at(deadline):
                # Its /health would load google.com. FlareSolverr says 404 here, which will do.
                response = await self._client.get("/docs")
        except (httpx.RequestError, TimeoutError) as error:
            return f"cannot be reached ({describe(error)})"
        return f"answered HTTP {response.status_code}" if response.is_server_error else None

    def _record(self, verdict: Health) -> None:
        self._verdict = verdict
        self._in_doubt = verdict.status == "down"

    def _trial_is_due(self) -> bool:
        return _now() - self._tried_at >= _SECONDS_BETWEEN_TRIALS

    def _shared_trial(self) -> asyncio.Task[Health]:
        if not self._trial or self._trial.done():
            self._tried_at = _now()
            self._trial = asyncio.create_task(self._run_trial())
        return self._trial

    async def _run_trial(self) -> Health:
        try:
            async with asyncio.timeout(_TRIAL_TIMEOUT_SECONDS):
                error = await self._error_in_launching()
        except TimeoutError:
            error = unavailable(f"did not launch in {_TRIAL_TIMEOUT_SECONDS} s", _LAUNCH_ADVICE)
        self._tried_at = _now()
        self._record(Health(status="down", detail=error.message) if error else Health(status="ok"))
        return self._verdict

    async def _error_in_launching(self) -> RefdeskError | None:
        """The page need not load: a proxy's refusal of it shows just as well that all works."""
        own_page = str(self._client.base_url.copy_with(userinfo=b"")).rstrip("/") + _OWN_PAGE
        try:
            await self._load(own_page, _TRIAL_TIMER_SECONDS)
        except UnclearError as error:
            if error.proxy_is_down:
                return unavailable(f"cannot reach its proxy ({error.reason})", _PROXY_ADVICE)
            if not await self._launches_without_a_page(own_page):
                return unavailable(f"cannot launch ({error.reason})", _LAUNCH_ADVICE)
        except PageError:
            pass
        except RefdeskError as error:
            return error
        return None

    async def _launches_without_a_page(self, url: str) -> bool:
        """Before 3.0.4, a bare 500 may only mean that Byparr cannot reach itself at BYPARR_URL.

        It launches first and checks the content type afterwards, so a 422 proves a launch.
        """
        headers = {"content-type": "text/plain"}
        try:
            response = await self._client.post("/v1", json={"url": url}, headers=headers)
        except httpx.RequestError:
            return False
        return response.status_code == 422

    async def _load(self, url: str, timer_seconds: int) -> SiteResponse:
        # Byparr 2 reads only the seconds, and FlareSolverr only the milliseconds.
        timers = {"max_timeout": timer_seconds, "maxTimeout": timer_seconds * 1000}
        command = {"cmd": "request.get", "url": url, **timers}
        content = bytearray()
        try:
            async with self._client.stream("POST", "/v1", json=command) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY_BYTES:
                        check_size(len(content), is_pdf=False)
        except httpx.RequestError as error:
            raise unavailable(f"cannot be reached ({describe(error)})") from error
        return read_reply(url, response.status_code, content)


@asynccontextmanager
async def open_byparr(url: str) -> AsyncIterator[Byparr]:
    async with service_client(url) as client, aclosing(Byparr(client)) as byparr:
        # After a 500, Byparr drops the connection without warning, and the next call with it.
        client.headers["connection"] = "close"
        yield byparr


def _timer_seconds(seconds_left: float) -> int:
    """Byparr's timer starts after the launch, and a page that never goes quiet uses all of it.

    So it must end well before our deadline. A caller who allows over a minute gets half of that.
    """
    after_launch = max(seconds_left - _USUAL_LAUNCH_SECONDS, seconds_left / 3)
    limit = max(_USUAL_TIMER_SECONDS, seconds_left / 2)
    # From 1000 on, Byparr would read the number as milliseconds.
    return min(max(round(min(after_launch, limit)), 1), 999)


def _now() -> float:
    return asyncio.get_running_loop().time()
