"""MCP servers as child processes, and the go command for comparison."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters


@asynccontextmanager
async def open_server(command, *arguments, project=None):
    """Runs in no Go project unless given one, and without a key, so no model takes part."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GEMINI_", "GOOGLE_", "GODOC_"))
    }
    with tempfile.TemporaryDirectory() as folder:
        server = StdioServerParameters(
            command=str(command), args=list(arguments), env=environment, cwd=project or folder
        )
        async with Client(server) as client:
            yield client


def open_refdesk(project=None):
    return open_server(Path(sys.executable).with_name("refdesk"), project=project)


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def review(client, **arguments):
    """Calls again while tools are being built or imports compiled."""
    for _ in range(60):
        result = await call(client, "code_review", **arguments)
        if not re.search("call again|being built", str(result), re.IGNORECASE):
            break
        await asyncio.sleep(5)
    assert result["success"], result["error"]
    return result


def go(*arguments):
    return subprocess.run(["go", *arguments], capture_output=True, text=True, check=True).stdout


def go_in(folder, *arguments):
    environment = os.environ | {"CGO_ENABLED": "0", "GOWORK": "off", "GOFLAGS": "-mod=mod"}
    command = ["go", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})"
