"""A bounded queue in front of a bounded amount of work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from refdesk.common.errors import Code, RefdeskError


class Gate:
    """Lets `limit` callers in and `max_waiting` more queue; the rest are refused at once."""

    def __init__(self, limit: int, max_waiting: int, overload_message: str) -> None:
        self._slots = asyncio.Semaphore(limit)
        self._max_waiting = max_waiting
        self._overload_message = overload_message
        self.running = 0
        self.waiting = 0

    @asynccontextmanager
    async def enter(self) -> AsyncIterator[None]:
        if self._slots.locked() and self.waiting >= self._max_waiting:
            raise RefdeskError(Code.UNAVAILABLE, self._overload_message)
        self.waiting += 1
        try:
            await self._slots.acquire()
        finally:
            self.waiting -= 1
        self.running += 1
        try:
            yield
        finally:
            self.running -= 1
            self._slots.release()
