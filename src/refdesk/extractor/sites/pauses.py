"""When each API, or each of its methods, may next be asked."""

import asyncio
import math
import time

from refdesk.common.errors import Code, RefdeskError

# Waiting this long is cheaper than the page and the browser.
_LONGEST_WAIT_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 24 * 3600


class ApiPauses:
    """Quotas belong to an address or a token, so each extractor learns of them for itself."""

    def __init__(self) -> None:
        self._until: dict[tuple[str, str], float] = {}
        self._next_start: dict[str, float] = {}

    def pause(self, host: str, seconds: float, method: str = "") -> None:
        """Without a `method`, for the whole API."""
        until = time.monotonic() + min(seconds, _LONGEST_PAUSE_SECONDS)
        self._until[host, method] = max(until, self._until.get((host, method), 0))

    def check(self, host: str, method: str = "") -> None:
        if (seconds := self._seconds_left(host, method)) > 0:
            wait = math.ceil(seconds)
            message = f"Its rate limit allows no request for {wait} seconds."
            raise RefdeskError(Code.UNAVAILABLE, message, {"retry_after_seconds": wait})

    async def wait(self, host: str, method: str, most_seconds: float) -> None:
        """Sits out a short pause, and raises for a longer one."""
        seconds = self._seconds_left(host, method)
        if seconds > min(most_seconds, _LONGEST_WAIT_SECONDS):
            self.check(host, method)
        elif seconds > 0:
            # uvloop's timers may fire a little early.
            await asyncio.sleep(seconds + 0.01)

    async def space(self, host: str, gap_seconds: float) -> None:
        """Keeps the starts of the host's requests this far apart."""
        now = time.monotonic()
        start = max(now, self._next_start.get(host, 0))
        self._next_start[host] = start + gap_seconds
        await asyncio.sleep(start - now)

    def _seconds_left(self, host: str, method: str) -> float:
        return max(self._until.get((host, one), 0) for one in ("", method)) - time.monotonic()
