"""Serves a folder's files at `/NAME?delay=SECONDS`, as cheaply as it can, in its own process."""

import asyncio
import sys
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import uvloop

_HEAD = b"HTTP/1.1 %b\r\ncontent-type: text/html; charset=utf-8\r\ncontent-length: %d\r\n\r\n"


async def serve(pages: dict[str, bytes], ports: list[int]) -> None:
    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, RuntimeError, asyncio.IncompleteReadError):
            while True:
                target = urlsplit((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
                await asyncio.sleep(float(parse_qs(target.query).get("delay", ["0"])[0]))
                body = pages.get(target.path, b"")
                writer.write(_HEAD % (b"200 OK" if body else b"404 Not Found", len(body)) + body)

    servers = [await asyncio.start_server(talk, "127.0.0.1", one, backlog=1024) for one in ports]
    await servers[-1].serve_forever()


if __name__ == "__main__":
    files = {f"/{path.name}": path.read_bytes() for path in Path(sys.argv[1]).iterdir()}
    uvloop.run(serve(files, [int(port) for port in sys.argv[2:]]))
