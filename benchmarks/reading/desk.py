"""The real tools, through an MCP client, on manuals and search results served from loopback."""

import mimetypes
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from mcp import Client

from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Origin, Reply, Request
from tests.support.searx import searxng_reply

# Links are written out in full, so offsets and sizes repeat only if the address does.
PORT = 28765


class Desk:
    def __init__(self, client: Client, origin: Origin) -> None:
        self._client = client
        self._origin = origin

    async def fetch(self, path: str, **arguments: Any) -> dict[str, Any]:
        url = f"{self._origin.url}/{path}"
        return await succeed(self._client, "web_fetch", url=url, **arguments)

    async def research(self, query: str, paths: list[str]) -> dict[str, Any]:
        """The search finds `paths`, in that order."""
        self._origin.serve("/search", searxng_reply(f"{self._origin.url}/{x}" for x in paths))
        return await succeed(self._client, "web_research", query=query, timeout_seconds=120)


@contextmanager
def serve_manuals(manuals: Path, port: int = 0) -> Iterator[Origin]:
    def serve_file(request: Request) -> Reply:
        file = manuals / request.path.lstrip("/")
        return Reply(file.read_bytes(), content_type=mimetypes.guess_type(file)[0])

    with Origin(port=port) as origin:
        origin.serve("*", serve_file)
        yield origin


@asynccontextmanager
async def open_desk(manuals: Path, model: str) -> AsyncIterator[Desk]:
    with serve_manuals(manuals, PORT) as origin:
        settings = {"SEARXNG_URL": origin.url, "REFDESK_PRIVATE_HOSTS": origin.host}
        async with open_gateway(REFDESK_MODEL_DIR=model, **settings) as client:
            yield Desk(client, origin)
