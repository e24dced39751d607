"""A connection pool whose cost for a request does not grow with the requests in flight."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

import httpx

_MAX_IDLE = 64


class Connections(httpx.AsyncBaseTransport):
    """httpx polls every pooled socket twice a request, so each request borrows a pool of one."""

    def __init__(self, new_pool: Callable[[], httpx.AsyncHTTPTransport]) -> None:
        self._new_pool = new_pool
        # The most recently used first, each with the origin that it is connected to.
        self._idle: list[tuple[str, httpx.AsyncHTTPTransport]] = []

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        origin = f"{request.url.scheme}://{request.url.host}:{request.url.port}"
        pool = self._borrow(origin)
        response = await pool.handle_async_request(request)
        assert isinstance(response.stream, httpx.AsyncByteStream)
        response.stream = _Body(response.stream, partial(self._give_back, origin, pool))
        return response

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()

    def _borrow(self, origin: str) -> httpx.AsyncHTTPTransport:
        for place, (connected_to, _) in enumerate(self._idle):
            if connected_to == origin:
                return self._idle.pop(place)[1]
        return self._new_pool()

    async def _give_back(self, origin: str, pool: httpx.AsyncHTTPTransport) -> None:
        self._idle.insert(0, (origin, pool))
        if len(self._idle) > _MAX_IDLE:
            await self._idle.pop()[1].aclose()


class _Body(httpx.AsyncByteStream):
    def __init__(
        self, stream: httpx.AsyncByteStream, on_close: Callable[[], Awaitable[None]]
    ) -> None:
        self._stream = stream
        self._on_close = on_close

    def __aiter__(self) -> AsyncIterator[bytes]:
        return aiter(self._stream)

    async def aclose(self) -> None:
        await self._stream.aclose()
        await self._on_close()
