"""An httpx transport on httpcore's pools, whose cost for a request does not grow with the load."""

import functools
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager

import httpcore
import httpx

_MAX_IDLE = 64
_KEEP_ALIVE_SECONDS = 5
_FAILURES = (
    httpcore.NetworkError,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    httpcore.TimeoutException,
    httpcore.UnsupportedProtocol,
)


@functools.cache
def tls_context() -> ssl.SSLContext:
    """Shared, because loading the certificates takes longer than a typical request."""
    return httpx.create_ssl_context()


class Connections(httpx.AsyncBaseTransport):
    """A pool polls all its sockets twice a request, so each request borrows a pool of one.

    `dialer` opens the connections, which httpx's own transport lets nobody else do.
    """

    def __init__(
        self, dialer: httpcore.AsyncNetworkBackend | None = None, proxy: httpx.Proxy | None = None
    ) -> None:
        self._dialer = dialer
        self._proxy = httpcore.Proxy(str(proxy.url), proxy.raw_auth) if proxy else None
        # The most recently used first, each with the origin that it is connected to.
        self._idle: list[tuple[str, httpcore.AsyncConnectionPool]] = []

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        origin = f"{url.scheme}://{url.host}:{url.port}"
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        onward = httpcore.Request(
            request.method,
            target,
            headers=request.headers.raw,
            content=request.stream,
            extensions=request.extensions,
        )
        pool = self._borrow(origin)
        with _as_httpx_errors():
            reply = await pool.handle_async_request(onward)
        body = _Body(reply, functools.partial(self._give_back, origin, pool))
        return httpx.Response(
            reply.status, headers=reply.headers, stream=body, extensions=reply.extensions
        )

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()

    def _borrow(self, origin: str) -> httpcore.AsyncConnectionPool:
        for place, (connected_to, _) in enumerate(self._idle):
            if connected_to == origin:
                return self._idle.pop(place)[1]
        return httpcore.AsyncConnectionPool(
            tls_context(),
            self._proxy,
            keepalive_expiry=_KEEP_ALIVE_SECONDS,
            network_backend=self._dialer,
        )

    async def _give_back(self, origin: str, pool: httpcore.AsyncConnectionPool) -> None:
        self._idle.insert(0, (origin, pool))
        if len(self._idle) > _MAX_IDLE:
            await self._idle.pop()[1].aclose()


class _Body(httpx.AsyncByteStream):
    def __init__(self, reply: httpcore.Response, on_close: Callable[[], Awaitable[None]]) -> None:
        self._reply = reply
        self._on_close = on_close

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with _as_httpx_errors():
            async for chunk in self._reply.aiter_stream():
                yield chunk

    async def aclose(self) -> None:
        await self._reply.aclose()
        await self._on_close()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    """httpx has an error of the same name for each of httpcore's."""
    try:
        yield
    except _FAILURES as error:
        raise getattr(httpx, type(error).__name__, httpx.TransportError)(str(error)) from error
