"""`refdesk`: every service in this process tree, behind MCP on stdio."""

import asyncio
import signal
import sys
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from pathlib import Path

import anyio

from refdesk.apis.background import Background
from refdesk.cli.loading import lasting_objects
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.mcp.server import create_server
from refdesk.gateway.mcp.stdio import serve_stdio

_REPLY_SECONDS = 0.005


def run(settings: Settings) -> int:
    # The thread that reads stdin cannot be interrupted, so KeyboardInterrupt would wait for a line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_serve, settings, backend_options={"use_uvloop": sys.platform != "win32"})
    return 0


async def _serve(settings: Settings) -> None:
    """The agent waits for `tools/list`, so the services start right after it, or on first use."""
    opening: asyncio.Task[Backends] | None = None
    warming = Background()

    def load_services() -> AbstractAsyncContextManager[Backends]:
        with lasting_objects():
            from refdesk.cli.wiring import open_backends

            return open_backends(settings, Path.cwd())

    async def open_services() -> Backends:
        # Imports hold the interpreter, so the reply to `tools/list` gets out first.
        await asyncio.sleep(_REPLY_SECONDS)
        if settings.refdesk_warm_up:
            from refdesk.cli.warm_up import warm_up

            warming.start("warm-up", lambda: warm_up(settings, Path.cwd()))
        # In a thread, so that other requests are answered meanwhile.
        return await stack.enter_async_context(await asyncio.to_thread(load_services))

    def start_opening() -> asyncio.Task[Backends]:
        nonlocal opening
        opening = opening or asyncio.create_task(open_services())
        return opening

    async with AsyncExitStack() as stack:
        stack.push_async_callback(warming.close)
        server = create_server(lambda: asyncio.shield(start_opening()))
        await serve_stdio(server, on_tools_listed=start_opening)
        if opening:
            await opening
