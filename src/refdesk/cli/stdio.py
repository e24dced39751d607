"""`refdesk`: every service in this process tree, behind MCP on stdio."""

import asyncio
import importlib
import signal
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from refdesk.common.settings import Settings
from refdesk.gateway.mcp.server import create_server
from refdesk.gateway.mcp.stdio import serve_stdio

if TYPE_CHECKING:
    from refdesk.gateway.backends import Backends


def run(settings: Settings) -> int:
    # The thread that reads stdin cannot be interrupted, so KeyboardInterrupt would wait for a line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_serve, settings, backend_options={"use_uvloop": sys.platform != "win32"})
    return 0


async def _serve(settings: Settings) -> None:
    """The agent waits for `tools/list`, so the services start right after it, or on first use."""
    opening: asyncio.Task[Backends] | None = None

    async def open_services() -> "Backends":
        # httpx would load its own command line, with rich and pygments: most of its import time.
        sys.modules["httpx._main"] = None  # type: ignore[assignment]
        # In a thread, so that the reply to `tools/list` gets out meanwhile.
        await asyncio.to_thread(importlib.import_module, "refdesk.cli.wiring")
        from refdesk.cli.wiring import open_backends

        return await stack.enter_async_context(open_backends(settings, Path.cwd()))

    def start_opening() -> "asyncio.Task[Backends]":
        nonlocal opening
        opening = opening or asyncio.create_task(open_services())
        return opening

    async with AsyncExitStack() as stack:
        server = create_server(lambda: asyncio.shield(start_opening()))
        await serve_stdio(server, on_tools_listed=start_opening)
        if opening:
            await opening
