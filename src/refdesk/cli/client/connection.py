"""An MCP client, on services in this process or on a running gateway."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from refdesk.cli.wiring import open_backends
from refdesk.common.connections import tls_context
from refdesk.common.errors import describe
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.mcp.server import create_server

# Longer than any call. A slow one sends progress meanwhile, which restarts the wait.
_TIMEOUT = httpx2.Timeout(300, connect=10)
_ADVICE = {
    401: "Set REFDESK_TOKEN to the gateway's token.",
    413: "The input is larger than a gateway accepts.",
    421: "Add this host name to the gateway's REFDESK_ALLOWED_HOSTS.",
}
_CHECK_ADDRESS = "Check that the gateway is running and that --server is its address."


class GatewayFailure(Exception):
    """The gateway gave no result. The message says why, and what to try."""


@asynccontextmanager
async def open_local(settings: Settings) -> AsyncIterator[Client]:
    async def get_backends() -> Backends:
        return backends

    async with (
        open_backends(settings, Path.cwd()) as backends,
        Client(create_server(get_backends)) as client,
    ):
        yield client


@asynccontextmanager
async def open_remote(settings: Settings, url: str) -> AsyncIterator[Client]:
    if settings.log_level != "DEBUG":
        # The SDK logs a reply that is not MCP, with a traceback, and then raises an error too.
        logging.getLogger("mcp").setLevel(logging.CRITICAL)
    refusals: list[int] = []

    # The SDK reports every HTTP status in the same words.
    async def note_refusal(response: httpx2.Response) -> None:
        if not response.is_success:
            refusals.append(response.status_code)

    http = httpx2.AsyncClient(
        headers=_authorization(settings),
        timeout=_TIMEOUT,
        verify=tls_context(),
        trust_env=False,
        event_hooks={"response": [note_refusal]},
    )
    # A whole page is one event, and may be larger than the SDK's default limit.
    transport = streamable_http_client(
        url, http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
    )
    try:
        async with http, Client(transport) as client:
            yield client
    except* MCPError as errors:
        if refusals:
            advice = _ADVICE.get(refusals[-1], _CHECK_ADDRESS)
            raise GatewayFailure(f"{url} answered HTTP {refusals[-1]}. {advice}") from None
        reason = describe(first_of(errors)).splitlines()[0]
        raise GatewayFailure(f"No answer from {url} ({reason}). {_CHECK_ADDRESS}") from None


def first_of(error: Exception) -> Exception:
    """The SDK's task groups wrap whatever is raised while a client is open."""
    return first_of(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def _authorization(settings: Settings) -> dict[bytes, bytes]:
    if settings.refdesk_token is None:
        return {}
    token = settings.refdesk_token.get_secret_value()
    if not token.isprintable():
        # The HTTP library would refuse it too, but quote it.
        raise GatewayFailure("REFDESK_TOKEN has a line break or control character in it.")
    return {b"authorization": f"Bearer {token}".encode()}
