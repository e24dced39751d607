"""Whether SearXNG would answer a search, found out without running one."""

import asyncio
import math
from time import monotonic

import httpx

from refdesk.common.errors import describe
from refdesk.common.health import Health
from refdesk.gateway.pages.merging import RequestMerger
from refdesk.gateway.search.failures import SearchRecord
from refdesk.gateway.search.searxng.reply import not_json_error, status_error, unavailable

_TIMEOUT_SECONDS = 3
# A proxy in front of SearXNG may count requests for /search, so polls share a probe.
_PROBE_INTERVAL_SECONDS = 60
_WORKING = Health(status="ok")
_LIMITED = Health(
    status="ok",
    detail="Its limiter is on, which allows four searches an hour. "
    "Set server.limiter to false in its settings.yml.",
)


class SearxngHealth:
    def __init__(self, client: httpx.AsyncClient, record: SearchRecord) -> None:
        self._client = client
        self._record = record
        self._checks: RequestMerger[Health] = RequestMerger()
        self._last = _WORKING
        self._probed_at = -math.inf

    async def check(self) -> Health:
        health = await self._checks.run("health", self._check_server)
        problem = self._record.problem()
        return (
            Health(status="down", detail=problem) if problem and health.status == "ok" else health
        )

    def probe_again(self) -> None:
        """Makes the next check probe, however recent the last probe is."""
        self._probed_at = -math.inf

    async def _check_server(self) -> Health:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                health = await self._ask()
        except (httpx.RequestError, TimeoutError) as error:
            health = _down(f"cannot be reached ({describe(error)})")
        if health == _WORKING and self._last != _WORKING:
            # It has been restarted or mended, so what searches met before no longer holds.
            self._record.clear()
        self._last = health
        return health

    async def _ask(self) -> Health:
        response = await self._client.get("/healthz")
        if not response.is_success:
            return _down(f"answered HTTP {response.status_code}")
        if self._last.status == "ok" and monotonic() - self._probed_at < _PROBE_INTERVAL_SECONDS:
            return self._last
        health = await self._probe()
        self._probed_at = monotonic()
        return health

    async def _probe(self) -> Health:
        """A search without a query: SearXNG checks the format first, and then says "No query".

        Its limiter refuses a request that does not accept HTML before it counts that request, so
        the probe learns of the limiter and uses none of its allowance.
        """
        async with self._client.stream(
            "GET", "/search", params={"format": "json"}, headers={"accept": "application/json"}
        ) as response:
            status, content_type = response.status_code, response.headers.get("content-type", "")
        if status == 429:
            return _LIMITED
        if status not in (200, 400):
            return Health(status="down", detail=status_error(status).message)
        if "json" not in content_type:
            return Health(status="down", detail=not_json_error().message)
        return _WORKING


def _down(problem: str) -> Health:
    return Health(status="down", detail=unavailable(problem).message)
