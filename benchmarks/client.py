"""MCP servers as child processes, for the benchmarks of each programming language."""

import asyncio
import os
import re
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters


@asynccontextmanager
async def open_server(command, *arguments, project=None, variables=None):
    """Runs in no project unless given one, and without a key, so no model takes part."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GEMINI_", "GOOGLE_", "GODOC_", "PYDOC_", "VIRTUAL_ENV"))
    } | (variables or {})
    with tempfile.TemporaryDirectory() as folder:
        server = StdioServerParameters(
            command=str(command), args=list(arguments), env=environment, cwd=project or folder
        )
        async with Client(server) as client:
            yield client


def open_refdesk(project=None, variables=None):
    command = Path(sys.executable).with_name("refdesk")
    # Work in the background would disturb the timings.
    variables = {"REFDESK_WARM_UP": "off", **(variables or {})}
    return open_server(command, project=project, variables=variables)


def open_empty_server():
    """Its tool `empty` does nothing, on the same MCP SDK."""
    return open_server(sys.executable, str(Path(__file__).parent / "speed" / "bare_server.py"))


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def call_until_ready(client, tool, arguments, not_ready):
    """Calls again while an error or a warning matches the pattern `not_ready`."""
    for _ in range(60):
        result = await call(client, tool, **arguments)
        remarks = str([result.get("error"), result.get("warnings")])
        if not re.search(not_ready, remarks, re.IGNORECASE):
            break
        await asyncio.sleep(5)
    return result


async def in_pairs(action, items):
    """The action's result for each item, with two calls in flight."""
    places = asyncio.Semaphore(2)

    async def run(item):
        async with places:
            return await action(item)

    return await asyncio.gather(*map(run, items))


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})" if whole else "0 of 0"
