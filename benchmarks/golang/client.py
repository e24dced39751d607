"""MCP servers as child processes, and the go command for comparison."""

import os
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters


@asynccontextmanager
async def open_server(command, *arguments):
    """Runs outside any Go project, and without a key, so no model takes part."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GEMINI_", "GOOGLE_", "GODOC_"))
    }
    with tempfile.TemporaryDirectory() as folder:
        server = StdioServerParameters(
            command=str(command), args=list(arguments), env=environment, cwd=folder
        )
        async with Client(server) as client:
            yield client


def open_refdesk():
    return open_server(Path(sys.executable).with_name("refdesk"))


async def call(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).structured_content


async def review(client, **arguments):
    """Calls again when told to, as an agent would."""
    for _ in range(20):
        result = await call(client, "code_review", **arguments)
        if "call again" not in str(result).lower():
            break
    assert result["success"], result["error"]
    return result


def go(*arguments):
    return subprocess.run(["go", *arguments], capture_output=True, text=True, check=True).stdout


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / whole:.1%})"
