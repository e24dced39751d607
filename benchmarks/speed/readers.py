"""The servers under test, each behind the same `read`, and the site that they read."""

import asyncio
import itertools
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks.speed.corpus import enlarged, pages_near
from tests.support.processes import REFDESK, environment, free_port, run_server

HERE = Path(__file__).parent
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1", "LOG_LEVEL": "ERROR"}
# The Makefile builds these two.
COMPILED = {"PYTHONPATH": HERE.parents[1] / ".venv/compiled"}
MODEL = {"REFDESK_MODEL_DIR": HERE.parents[1] / ".venv/model"}
OURS = ("refdesk, compiled", "refdesk")
PEERS = ("mcp-server-fetch", "mcp-searxng")
_SCRIPTED = {
    "scripted-0": "<!doctype html><title>Guide</title><main></main><script>fetch('/guide')"
    ".then((reply) => reply.text())"
    ".then((html) => (document.querySelector('main').innerHTML = html))</script>",
    "guide": "<h1>Guide</h1>"
    + "".join(f"<h2>Step {n}</h2><p>Wait {n} seconds, and then try again.</p>" for n in range(200)),
}


class Site:
    """Pages named `90k-0` to `90k-24`, the same for `30k` and `900k`, `10m-0` and `scripted-0`.

    They are spread over five ports, each of which refdesk takes for a site of its own.
    """

    def __init__(self, ports: list[int]) -> None:
        self._urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.url = self._urls[0]
        self._visits = itertools.count()

    def new_urls(self, size: str, count: int = 25, delay: float = 0) -> list[str]:
        """URLs that no cache has seen."""
        return [
            f"{self._urls[n % 5]}/{size}-{n % 25}?delay={delay}&visit={next(self._visits)}"
            for n in range(count)
        ]


@contextmanager
def run_site(wcxb: Path) -> Iterator[Site]:
    usual = pages_near(wcxb, 90_000, 25)
    sets = {
        "30k": pages_near(wcxb, 30_000, 25),
        "90k": usual,
        "900k": [enlarged(page, 10) for page in usual],
        "10m": [enlarged(usual[0], 10_000_000 // len(usual[0]))],
    }
    with tempfile.TemporaryDirectory() as folder:
        for size, pages in sets.items():
            for number, page in enumerate(pages):
                Path(folder, f"{size}-{number}").write_bytes(page)
        for name, content in _SCRIPTED.items():
            Path(folder, name).write_text(content)
        ports = [free_port() for _ in range(5)]
        with run_server([sys.executable, HERE / "origin.py", folder, *map(str, ports)], ports[-1]):
            yield Site(ports)


@dataclass
class Reader:
    name: str
    client: Client
    process: psutil.Process | None = None

    async def read(self, urls: list[str], max_chars: int = 900_000, **arguments: object) -> None:
        """All the pages at once: refdesk takes batches, and a peer gets concurrent calls."""
        if self.name in OURS:
            arguments["max_content_chars"] = max_chars
            batches = [urls[start : start + 25] for start in range(0, len(urls), 25)]
            which = [{"urls": batch} if batch[1:] else {"url": batch[0]} for batch in batches]
            calls = [("web_fetch", one | arguments) for one in which]
        elif self.name == "mcp-server-fetch":
            calls = [("fetch", {"url": url, "max_length": max_chars}) for url in urls]
        else:
            calls = [("web_url_read", {"url": url, "maxLength": max_chars}) for url in urls]
        for result in await asyncio.gather(*itertools.starmap(self.client.call_tool, calls)):
            failed = result.is_error or (result.structured_content or {}).get("failure_count")
            assert not failed, f"{self.name}: {result.content[0].text[:500]}"


def command_of(name: str, peers: Path, **settings: object) -> StdioServerParameters:
    if name == "refdesk":
        command, variables = REFDESK, LOOPBACK | settings
    elif name == "refdesk, compiled":
        assert COMPILED["PYTHONPATH"].is_dir(), "run: make .venv/compiled"
        command, variables = REFDESK, LOOPBACK | COMPILED | settings
    elif name == "mcp-server-fetch":
        # With Node on its PATH it starts Node for every page, which is slower.
        command = [f"{peers}/python/bin/{name}", "--ignore-robots-txt", "--allow-private-ips"]
        variables = {"PATH": f"{peers}/python/bin"}
    elif name == "mcp-searxng":
        command = [f"{peers}/node_modules/.bin/{name}"]
        unused = f"http://127.0.0.1:{free_port()}"
        variables = {"SEARXNG_URL": unused, "MCP_HTTP_ALLOW_PRIVATE_URLS": "true"}
        # By default it refuses a 17th call at once, and a 301st in a minute.
        variables |= {"MCP_TOOL_MAX_IN_FLIGHT": 256, "MCP_TOOL_RATE_MAX": 10_000}
    else:
        command, variables = [sys.executable, str(HERE / "bare_server.py")], {}
    return StdioServerParameters(command=command[0], args=command[1:], env=environment(**variables))


@asynccontextmanager
async def open_reader(name: str, peers: Path, **settings: object) -> AsyncIterator[Reader]:
    """Over stdio, with the handshake that most agents use, and with the tools already listed."""
    before = set(psutil.Process().children())
    with Path(os.devnull).open("w") as silence:  # noqa: ASYNC230
        transport = stdio_client(command_of(name, peers, **settings), silence)
        # The peers have no output schemas, so checking ours would time the client, not us.
        async with Client(transport, mode="legacy", validate_tool_results=False) as client:
            await client.list_tools()
            (process,) = set(psutil.Process().children()) - before
            yield Reader(name, client, process)
