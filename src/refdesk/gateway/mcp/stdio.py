"""MCP over stdin and stdout, tolerant of clients that are only a shell pipe."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Callable
from typing import Any, cast

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp_types import (
    INVALID_REQUEST,
    PARSE_ERROR,
    ErrorData,
    JSONRPCError,
    JSONRPCNotification,
    JSONRPCRequest,
    JSONRPCResponse,
)


class _Unanswered:
    """The requests that still await a reply."""

    def __init__(self) -> None:
        self._methods: dict[str, str] = {}
        self.none_left = asyncio.Event()
        self.none_left.set()

    def add(self, request: JSONRPCRequest) -> None:
        self._methods[str(request.id)] = request.method
        self.none_left.clear()

    def settle(self, request_id: object) -> str | None:
        method = self._methods.pop(str(request_id), None)
        if not self._methods:
            self.none_left.set()
        return method


async def serve_stdio(server: Server[Any], on_tools_listed: Callable[[], object]) -> None:
    """Serves until the input has ended and every request in it is answered.

    On its own, the SDK cancels running requests at the end of input, refuses an `initialize`
    without `capabilities`, and is silent about a line that is no message. Relays cure all that.
    """
    unanswered = _Unanswered()
    to_server, server_input = anyio.create_memory_object_stream[SessionMessage | Exception]()
    server_output, from_server = anyio.create_memory_object_stream[SessionMessage]()

    async def lines() -> AsyncIterator[str]:
        async for raw in anyio.wrap_file(sys.stdin.buffer):
            if not (line := raw.decode("utf-8-sig", "replace").strip()):
                continue
            if error := _fault_in(line):
                reply = JSONRPCError(jsonrpc="2.0", id=None, error=error)
                await to_client.send(SessionMessage(reply))
            else:
                yield line

    # The SDK only iterates over its input.
    async with stdio_server(cast(anyio.AsyncFile[str], lines())) as (from_client, to_client):

        async def relay_input() -> None:
            async with from_client, to_server:
                async for item in from_client:
                    if isinstance(item, SessionMessage):
                        _note_incoming(item, unanswered)
                    await to_server.send(item)
                await unanswered.none_left.wait()

        async def relay_output() -> None:
            async with from_server, to_client:
                async for item in from_server:
                    await to_client.send(item)
                    reply = item.message
                    if not isinstance(reply, JSONRPCResponse | JSONRPCError):
                        continue
                    if unanswered.settle(reply.id) == "tools/list":
                        on_tools_listed()

        async with anyio.create_task_group() as relays, server_input, server_output:
            relays.start_soon(relay_input)
            relays.start_soon(relay_output)
            await server.run(server_input, server_output, server.create_initialization_options())


def _fault_in(line: str) -> ErrorData | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return ErrorData(code=PARSE_ERROR, message="Parse error: each line must be JSON")
    if isinstance(message, dict) and message.keys() & {"method", "result", "error"}:
        return None
    return ErrorData(code=INVALID_REQUEST, message="Invalid request: send one message a line")


def _note_incoming(item: SessionMessage, unanswered: _Unanswered) -> None:
    message = item.message
    if isinstance(message, JSONRPCRequest):
        unanswered.add(message)
        if message.method == "initialize" and message.params is not None:
            message.params.setdefault("capabilities", {})
    elif isinstance(message, JSONRPCNotification) and message.method == "notifications/cancelled":
        # A cancelled request gets no reply.
        unanswered.settle((message.params or {}).get("requestId"))
