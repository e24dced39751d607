"""Requests to package indexes. Credentials go only to their own index, and into no message."""

import asyncio
import netrc
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.version import __version__
from refdesk.pydoc.packages.index_settings import IndexSettings

_TIMEOUT = httpx.Timeout(30, connect=8, pool=None)
_LONGEST_REQUEST_SECONDS = 900
_MOST_CONNECTIONS = 16


class Connection:
    def __init__(self, settings: IndexSettings) -> None:
        """Blocks while it reads the certificates."""
        self._logins: dict[tuple[str, bytes], tuple[str, str]] = {}
        self._netrc: dict[str, tuple[str, str]] = {}
        with suppress(OSError, ValueError, netrc.NetrcParseError):
            hosts = netrc.netrc(settings.netrc).hosts
            self._netrc = {host: (entry[0], entry[2] or "") for host, entry in hosts.items()}
        try:
            self._client = httpx.AsyncClient(
                verify=_trusting(settings.certificates),
                follow_redirects=True,
                timeout=_TIMEOUT,
                limits=httpx.Limits(max_connections=_MOST_CONNECTIONS),
                headers={"user-agent": f"refdesk/{__version__}"},
            )
        except (OSError, ValueError, ImportError, httpx.InvalidURL):
            message = (
                "No package index can be asked, because the certificates or the proxy cannot be "
                "used. Check PIP_CERT, SSL_CERT_FILE, HTTPS_PROXY and ALL_PROXY."
            )
            raise RefdeskError(Code.UNAVAILABLE, message) from None

    def register(self, index_url: str) -> str:
        """Keeps the credentials of an index for requests to it, and gives its URL without them."""
        url = _parsed(index_url)
        login = (url.username, url.password) if url.userinfo else self._netrc.get(url.host)
        if login:
            self._logins[url.scheme, url.netloc] = login
        return str(url.copy_with(userinfo=b""))

    @asynccontextmanager
    async def get(
        self, address: str, headers: Mapping[str, str], may_be_absent: bool = False
    ) -> AsyncIterator[httpx.Response]:
        url = _parsed(address)
        login = None if url.userinfo else self._logins.get((url.scheme, url.netloc))
        host = url.netloc.decode()
        try:
            async with (
                asyncio.timeout(_LONGEST_REQUEST_SECONDS),
                self._client.stream("GET", url, headers=headers, auth=login) as response,
            ):
                if not (response.is_success or (may_be_absent and is_absent(response))):
                    raise _refusal(host, response.status_code)
                yield response
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            # The text of another error may quote a URL or a proxy's answer.
            is_plain = isinstance(error, httpx.ConnectError) and str(error)
            cause = str(error).rstrip(".") if is_plain else type(error).__name__
            message = (
                f"The package index at {host} could not be reached ({cause}). Check the network, "
                "HTTPS_PROXY and the index settings, and try again."
            )
            raise RefdeskError(Code.UNREACHABLE, message) from None

    async def aclose(self) -> None:
        await self._client.aclose()


def is_absent(response: httpx.Response) -> bool:
    return response.status_code in (404, 410)


async def read_at_most(response: httpx.Response, limit_bytes: int) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limit_bytes:
            host = response.url.netloc.decode()
            message = f"A page of the package index at {host} is above {limit_bytes // 10**6} MB."
            raise RefdeskError(Code.TOO_LARGE, message)
    return bytes(body)


def _parsed(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    message = (
        "The address of a package index, or of a file on it, is not a valid http or https URL. "
        "Check PIP_INDEX_URL and the other index settings."
    )
    raise RefdeskError(Code.UNAVAILABLE, message)


def _trusting(certificates: str) -> ssl.SSLContext:
    context = httpx.create_ssl_context()
    if certificates:
        path = Path(certificates).expanduser()
        context.load_verify_locations(*((None, path) if path.is_dir() else (path, None)))
    return context


def _refusal(host: str, status: int) -> RefdeskError:
    advice = "Try again later."
    if status in (401, 403):
        advice = "Check its credentials, which go in its URL or in .netrc."
    message = f"The package index at {host} answered with HTTP {status}. {advice}"
    return RefdeskError(Code.UNAVAILABLE, message)
