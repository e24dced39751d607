"""An HTTP transport that reaches only what the address guard allows."""

import asyncio
import base64
import ssl
import urllib.request
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager

import httpcore
import httpx

from refdesk.common.connections import Connections, tls_context
from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.extractor.fetch.guard import AddressGuard, UnknownName, is_public, may_be_public_name

# Long enough for any reachable host, and leaves time to try its next address.
_SECONDS_PER_ADDRESS = 3
# Behind a proxy, lookups of public names may go unanswered.
_PROXIED_LOOKUP_SECONDS = 3


def _refuse_credentials(url: httpx.URL) -> None:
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
        self._dialer = _GuardedDialer(guard)
        self._direct = Connections(self._dialer)
        self._proxies = urllib.request.getproxies_environment()
        self._proxied: dict[str, Connections] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        _refuse_credentials(request.url)
        proxy = await self._proxy_for(request.url)
        if proxy is None:
            return await self._direct.handle_async_request(request)
        if proxy not in self._proxied:
            self._proxied[proxy] = Connections(proxy=httpx.Proxy(proxy))
        with _blaming_the_proxy(request.url):
            response = await self._proxied[proxy].handle_async_request(request)
            if response.status_code == 407:
                await response.aclose()
                raise httpx.ProxyError("407 Proxy Authentication Required")
        return response

    async def check(self, url: httpx.URL) -> None:
        """Judges a URL that a browser is about to load, or has ended on."""
        _refuse_credentials(url)
        if await self._proxy_for(url) is None:
            await self._guard.addresses_for(*_host_and_port(url))

    @asynccontextmanager
    async def tunnel(self, url: httpx.URL) -> AsyncIterator[httpcore.AsyncNetworkStream]:
        """A bare connection to the URL's host and port, by the way that a request would take."""
        proxy = await self._proxy_for(url)
        if proxy is None:
            stream = await self._dialer.connect_tcp(*_host_and_port(url))
            async with aclosing(stream):
                yield stream
            return
        async with httpx.AsyncHTTPTransport(verify=tls_context()) as pool:
            with _blaming_the_proxy(url):
                response = await pool.handle_async_request(_connect_request(proxy, url))
                if not response.is_success:
                    raise httpx.ProxyError(f"{response.status_code} {response.reason_phrase}")
            yield response.extensions["network_stream"]

    async def aclose(self) -> None:
        for transport in (self._direct, *self._proxied.values()):
            await transport.aclose()

    async def _proxy_for(self, url: httpx.URL) -> str | None:
        """None for a URL that goes directly. One that gets a proxy has been judged."""
        proxy = self._proxies.get(url.scheme)
        if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
            return None
        host, port = _host_and_port(url)
        try:
            async with asyncio.timeout(_PROXIED_LOOKUP_SECONDS):
                use_proxy = all(map(is_public, await self._guard.addresses_for(host, port)))
        except (UnknownName, TimeoutError):
            # In many companies only the proxy can resolve public names.
            use_proxy = may_be_public_name(host) or self._guard.is_listed(host, port)
        if not use_proxy:
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _host_and_port(url: httpx.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def _connect_request(proxy_url: str, url: httpx.URL) -> httpx.Request:
    host, port = _host_and_port(url)
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    proxy, headers = httpx.Proxy(proxy_url), {"host": target}
    if proxy.raw_auth:
        credentials = base64.b64encode(b":".join(proxy.raw_auth)).decode()
        headers["proxy-authorization"] = f"Basic {credentials}"
    extensions = {"target": target.encode()}
    return httpx.Request("CONNECT", proxy.url, headers=headers, extensions=extensions)


@contextmanager
def _blaming_the_proxy(url: httpx.URL) -> Iterator[None]:
    """Its address is left out of the messages, because it may hold a password."""
    setting = f"{url.scheme.upper()}_PROXY"
    try:
        yield
    except httpx.ProxyError as error:
        raise RefdeskError(
            Code.UNREACHABLE,
            f"The proxy would not connect to {url.host}: {describe(error)[:200]}. "
            f"Check the URL, and {setting} with its user and password.",
        ) from error
    except httpx.ConnectError as error:
        if is_about_tls(error):
            raise
        message = f"The proxy cannot be reached: {describe(error)}. Check {setting}."
        raise RefdeskError(Code.UNREACHABLE, message) from error


def is_about_tls(error: BaseException | None, kind: type[ssl.SSLError] = ssl.SSLError) -> bool:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None
