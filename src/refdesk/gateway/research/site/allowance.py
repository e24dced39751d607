"""How many requests one call may still make, and how soon."""

import asyncio
import math

from refdesk.common.errors import Code, RefdeskError

MOST_REQUESTS = 40


class Spent(RefdeskError):
    def __init__(self) -> None:
        super().__init__(Code.SKIPPED, "This call may make no more requests to the site.")


class Allowance:
    """A fetch may take several requests, so it reserves the most that it can and settles later.

    No fetch starts once the planned number of requests are made or under way.
    """

    def __init__(self, deadline: float) -> None:
        self._planned = MOST_REQUESTS
        self.delay_seconds = 0.0
        self._deadline = deadline
        self._made = self._reserved = self._running = 0
        self._last_start = -math.inf
        self._settled = asyncio.Event()

    @property
    def used(self) -> int:
        return self._made + self._running

    @property
    def left(self) -> int:
        return max(self._planned - self.used, 0)

    def plan(self, requests: int) -> None:
        self._planned = min(self._planned, requests)

    def space_out(self, delay_seconds: float) -> None:
        """The request for robots.txt, which has just told of the delay, is not waited after."""
        if delay_seconds > self.delay_seconds:
            self.delay_seconds, self._last_start = delay_seconds, -math.inf

    def stop(self) -> None:
        self._planned, self._made = 0, MOST_REQUESTS

    async def reserve(self, most: int, is_planned: bool = True) -> None:
        """Raises `Spent`."""
        clock = asyncio.get_running_loop().time
        while True:
            start = self._last_start + self.delay_seconds
            is_beyond_plan = is_planned and not self.left
            if is_beyond_plan or self._made + most > MOST_REQUESTS or start > self._deadline:
                raise Spent
            if self._made + self._reserved + most > MOST_REQUESTS:
                self._settled.clear()
                await self._settled.wait()
            elif start > clock():
                await asyncio.sleep(start - clock())
            else:
                break
        self._reserved += most
        self._running += 1
        self._last_start = clock()

    def settle(self, most: int, made: int) -> None:
        self._reserved -= most
        self._running -= 1
        self._made += made
        self._settled.set()
