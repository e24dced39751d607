"""The queues that keep one site from starving the others, and from being hammered."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from urllib.parse import urlsplit

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.gate import Gate
from refdesk.extractor.fetch.response import SiteResponse

BEHIND_LARGE_PAGES = "behind other large pages"
_PAUSING_STATUSES = (429, 503)
# A site that asks for days is asked again after this, in case it has relented.
_LONGEST_PAUSE_SECONDS = 3600
_MAX_PAUSED_SITES = 10_000
# A shorter wait than this share of the deadline is not why a page was late.
_TELLING_SHARE = 0.2


def site_of(url: str) -> str:
    parts = urlsplit(url)
    host = (parts.hostname or "").removesuffix(".")
    return f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"


class SiteGates:
    """A `Gate` for each site. Entered before a shared gate, it limits one site's share of that."""

    def __init__(self, limit: int, max_waiting: int) -> None:
        self._limit = limit
        self._max_waiting = max_waiting
        self._gates: dict[str, Gate] = {}
        self._callers: Counter[str] = Counter()
        self.waiting = 0

    @asynccontextmanager
    async def enter(self, url: str) -> AsyncIterator[None]:
        site = site_of(url)
        overload = f"Too many pages from {site} are waiting. Try again shortly."
        # All sites together may queue twice as many as one, so one cannot shut the others out.
        if self._callers[site] >= self._limit and self.waiting >= 2 * self._max_waiting:
            raise RefdeskError(Code.UNAVAILABLE, overload)
        if site not in self._gates:
            self._gates[site] = Gate(self._limit, self._max_waiting, overload)
        self._callers[site] += 1
        try:
            async with AsyncExitStack() as place:
                self.waiting += 1
                try:
                    await place.enter_async_context(self._gates[site].enter())
                finally:
                    self.waiting -= 1
                yield
        finally:
            self._callers[site] -= 1
            if not self._callers[site]:
                del self._callers[site], self._gates[site]


class Pauses:
    """The sites that have asked, with `Retry-After`, to be left alone."""

    def __init__(self) -> None:
        # For each site: the status, when it was given, and the seconds that it asked for.
        self._asked: dict[str, tuple[int, float, int]] = {}

    def note(self, response: SiteResponse) -> None:
        if response.status not in _PAUSING_STATUSES or response.challenged:
            return
        if seconds := response.retry_after_seconds:
            if len(self._asked) >= _MAX_PAUSED_SITES:
                del self._asked[next(iter(self._asked))]
            self._asked[site_of(response.url)] = (response.status, time.monotonic(), seconds)

    def check(self, url: str) -> None:
        site = site_of(url)
        if site not in self._asked:
            return
        status, asked_at, seconds = self._asked[site]
        elapsed = time.monotonic() - asked_at
        if elapsed >= min(seconds, _LONGEST_PAUSE_SECONDS):
            del self._asked[site]
            return
        left = math.ceil(seconds - elapsed)
        raise RefdeskError(
            Code.HTTP_ERROR,
            f"The page was not requested: {site} answered HTTP {status} and asks you to wait "
            f"{left} seconds more. Try again then, or use another source.",
            {"status": status, "retry_after_seconds": left},
        )


class Waits:
    """How long one fetch spent in each of our queues, so that a timeout can name its cause."""

    def __init__(self) -> None:
        self._seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, cause: str) -> Iterator[None]:
        """`cause` ends the sentence "It waited in refdesk's queue…"."""
        started = time.monotonic()
        try:
            yield
        finally:
            self._seconds[cause] += time.monotonic() - started

    @asynccontextmanager
    async def at(
        self, place: AbstractAsyncContextManager[object], cause: str
    ) -> AsyncIterator[None]:
        """Enters `place`, and times the wait for it."""
        async with AsyncExitStack() as stack:
            with self.timing(cause):
                await stack.enter_async_context(place)
            yield

    def timeout(self, seconds: float) -> RefdeskError:
        message = f"The page was not ready within {seconds:g} s."
        waited = min(sum(self._seconds.values()), seconds)
        if waited < seconds * _TELLING_SHARE:
            return RefdeskError(Code.TIMEOUT, f"{message} Raise timeout_seconds.")
        cause = max(self._seconds, key=self._seconds.__getitem__)
        return RefdeskError(
            Code.TIMEOUT,
            f"{message} It waited {waited:.1f} s in refdesk's queue {cause}. "
            "Try again with fewer pages at once, or raise timeout_seconds.",
            {"queued_seconds": round(waited, 1)},
        )
