"""An HTTP transport that reaches only what the address guard allows."""

import urllib.request
from collections.abc import Iterable
from functools import partial

import httpcore
import httpx

from refdesk.common.connections import Connections
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.http_clients import new_pool
from refdesk.extractor.guard import AddressGuard, is_public

# Long enough for any reachable host, and leaves time to try its next address.
_SECONDS_PER_ADDRESS = 3


async def check_url(guard: AddressGuard, url: httpx.URL) -> list[str]:
    """For a URL that something else, a proxy or the browser, is about to connect to."""
    refuse_credentials(url)
    port = url.port or (443 if url.scheme == "https" else 80)
    return await guard.addresses_for(url.raw_host.decode(), port)


def refuse_credentials(url: httpx.URL) -> None:
    # Parsers disagree about where such a URL's host begins, and the page would be cached for all.
    if url.userinfo:
        message = "URLs with a user name or password are not fetched. Remove the part before '@'."
        raise RefdeskError(Code.ADDRESS_REFUSED, message)


class _GuardedDialer(httpcore.AnyIOBackend):
    """Dials the very address that was judged, while the pool and TLS still go by the name."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109 - httpcore's signature.
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._guard.addresses_for(host, port)
        # IPv4 first, because a broken IPv6 route is silent and costs the whole wait.
        *others, last = sorted(addresses, key=lambda address: ":" in address)
        for address in others:
            try:
                return await super().connect_tcp(address, port, _SECONDS_PER_ADDRESS)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return await super().connect_tcp(last, port, timeout)


class GuardedTransport(httpx.AsyncBaseTransport):
    """Public hosts go through the user's HTTP_PROXY or HTTPS_PROXY, if there is one."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self._direct = Connections(self._new_guarded_pool)
        self._proxies = urllib.request.getproxies_environment()
        self._proxied: dict[str, Connections] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        refuse_credentials(request.url)
        transport = await self._route(request.url)
        return await transport.handle_async_request(request)

    async def aclose(self) -> None:
        for transport in (self._direct, *self._proxied.values()):
            await transport.aclose()

    def _new_guarded_pool(self) -> httpx.AsyncHTTPTransport:
        pool = new_pool()
        # httpx has no public way to give its pool a backend.
        pool._pool._network_backend = _GuardedDialer(self._guard)
        return pool

    async def _route(self, url: httpx.URL) -> Connections:
        proxy = self._proxies.get(url.scheme)
        if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
            return self._direct
        if not all(map(is_public, await check_url(self._guard, url))):
            return self._direct
        if proxy not in self._proxied:
            address = proxy if "://" in proxy else f"http://{proxy}"
            self._proxied[proxy] = Connections(partial(new_pool, address))
        return self._proxied[proxy]
