"""A page's only way out: an HTTP proxy on loopback that connects through the address guard.

Chromium sends plain HTTP as whole requests, and asks for a tunnel for HTTPS and for WebSockets.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress

import h11
import httpcore
import httpx

from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.urls import normalize_url
from refdesk.extractor.fetch.queues import site_of
from refdesk.extractor.fetch.transport import GuardedTransport

_CHUNK_BYTES = 65536
_MAX_REQUEST_BODY_BYTES = 1_000_000
_MAX_FAILURES = 1000
_HOP_HEADERS = (b"connection", b"keep-alive", b"proxy-authorization", b"proxy-connection")
_NETWORK_ERRORS = (httpx.RequestError, httpcore.NetworkError, ssl.SSLError)


class Proxy:
    def __init__(self, transport: GuardedTransport) -> None:
        self.url = ""
        self._transport = transport
        self._failures: dict[str, RefdeskError] = {}
        self._talks: set[asyncio.Task[None]] = set()

    def failure_for(self, url: str) -> RefdeskError | None:
        """Why the URL's site could not be reached. The browser only sees its connection close."""
        return self._failures.get(site_of(url))

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        talk = asyncio.create_task(self._talk(_Client(reader, writer)))
        self._talks.add(talk)
        talk.add_done_callback(self._talks.discard)
        talk.add_done_callback(lambda _: writer.close())

    async def hang_up(self) -> None:
        for talk in self._talks:
            talk.cancel()
        await asyncio.gather(*self._talks, return_exceptions=True)

    async def _talk(self, client: "_Client") -> None:
        with suppress(OSError, RuntimeError, ValueError, h11.ProtocolError, httpx.InvalidURL):
            request, body = await client.receive()
            is_tunnel = request.method == b"CONNECT"
            target = request.target.decode()
            url = httpx.URL(normalize_url(f"https://{target}") if is_tunnel else target)
            try:
                if is_tunnel:
                    await self._tunnel(client, url)
                else:
                    await self._forward(client, url, request, body)
            except RefdeskError as error:
                self._record(url, error)
            except _NETWORK_ERRORS as error:
                message = f"Could not read from {url.host}: {describe(error)}. Try again later."
                self._record(url, RefdeskError(Code.UNREACHABLE, message))

    def _record(self, url: httpx.URL, error: RefdeskError) -> None:
        if len(self._failures) < _MAX_FAILURES:
            self._failures[site_of(str(url))] = error

    async def _forward(
        self, client: "_Client", url: httpx.URL, request: h11.Request, body: bytes
    ) -> None:
        headers = [pair for pair in request.headers if pair[0] not in _HOP_HEADERS]
        onward = httpx.Request(request.method.decode(), url, headers=headers, content=body)
        async with aclosing(await self._transport.handle_async_request(onward)) as response:
            headers = [pair for pair in response.headers.raw if pair[0].lower() not in _HOP_HEADERS]
            headers.append((b"connection", b"close"))
            await client.send(h11.Response(status_code=response.status_code, headers=headers))
            async for chunk in response.aiter_raw():
                await client.send(h11.Data(chunk))
            await client.send(h11.EndOfMessage())

    async def _tunnel(self, client: "_Client", url: httpx.URL) -> None:
        async def upload() -> None:
            while chunk := await client.reader.read(_CHUNK_BYTES):
                await site.write(chunk)

        async def download() -> None:
            while chunk := await site.read(_CHUNK_BYTES):
                await client.write(chunk)

        async with self._transport.tunnel(url) as site:
            await client.send(h11.Response(status_code=200, headers=[]))
            ways = [asyncio.create_task(upload()), asyncio.create_task(download())]
            try:
                await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for way in ways:
                    way.cancel()
                await asyncio.gather(*ways, return_exceptions=True)


class _Client:
    """The browser's end of one connection, which carries one request."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader = reader
        self._writer = writer
        self._http = h11.Connection(h11.SERVER)

    async def receive(self) -> tuple[h11.Request, bytes]:
        request, body = None, bytearray()
        while len(body) <= _MAX_REQUEST_BODY_BYTES:
            event = self._http.next_event()
            if event is h11.NEED_DATA:
                self._http.receive_data(await self.reader.read(_CHUNK_BYTES))
            elif isinstance(event, h11.Request):
                request = event
            elif isinstance(event, h11.Data):
                body += event.data
            elif request:
                return request, bytes(body)
            else:
                break
        raise ConnectionError("no request, or one that is too large")

    async def send(self, event: h11.Event) -> None:
        await self.write(self._http.send(event) or b"")

    async def write(self, data: bytes) -> None:
        self._writer.write(data)
        await self._writer.drain()


@asynccontextmanager
async def open_proxy(transport: GuardedTransport) -> AsyncIterator[Proxy]:
    proxy = Proxy(transport)
    server = await asyncio.start_server(proxy.accept, "127.0.0.1", 0)
    try:
        proxy.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield proxy
    finally:
        server.close()
        await proxy.hang_up()
