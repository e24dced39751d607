"""A gateway in this process whose search health a test can read."""

from contextlib import asynccontextmanager

from mcp import Client

from refdesk.cli.wiring import open_backends
from refdesk.common.settings import Settings
from refdesk.gateway.mcp.server import create_server


@asynccontextmanager
async def open_watched_gateway(**variables):
    """An MCP client, and the function that gives `/readyz` its entry for search."""
    async with open_backends(Settings.from_environment(variables), None) as backends:

        async def get_backends():
            return backends

        async with Client(create_server(get_backends)) as client:
            yield client, backends.search.health
