"""Connections to one server, at a cost for each call that does not grow with their number."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx

_MAX_IDLE = 100


class Connections:
    """httpx's pool inspects every connection on every call, so each call gets a pool to itself."""

    def __init__(self, new_client: Callable[[], httpx.AsyncClient]) -> None:
        self._new_client = new_client
        self._idle: list[httpx.AsyncClient] = []
        self.busy = 0

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[httpx.AsyncClient]:
        client = self._idle.pop() if self._idle else self._new_client()
        self.busy += 1
        reusable = False
        try:
            yield client
            reusable = len(self._idle) < _MAX_IDLE
        finally:
            self.busy -= 1
            if reusable:
                self._idle.append(client)
            else:
                await client.aclose()

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()
