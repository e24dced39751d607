"""Speaks the Language Server Protocol to one `ty server` process."""

import asyncio
import itertools
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from refdesk.apis.processes import limit_child
from refdesk.common.processes import child_environment, kill_child, start_child
from refdesk.pydoc.programs import find_program

_HOME_VARIABLES = ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA", "XDG_CACHE_HOME", "TMPDIR")


class TyFailure(Exception):
    """ty crashed, or could not answer."""


class TyServer:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, home: Path) -> Self:
        """With a home of its own and no PATH, it finds no user's settings and no interpreter."""
        environment = child_environment() | dict.fromkeys(_HOME_VARIABLES, str(home))
        process = await start_child(
            find_program("ty"),
            "server",
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env=environment | {"PATH": str(home)},
            cwd=home,
        )
        limit_child(process.pid)
        return cls(process)

    @property
    def is_running(self) -> bool:
        return not self._reading.done()

    async def initialize(self, workspace: Path, configuration: Path) -> None:
        """ty reads `configuration` in the place of any file of the workspace's."""
        options = {"configurationFile": str(configuration), "untrustedWorkspace": True}
        parameters = {
            "processId": None,
            "workspaceFolders": [{"uri": workspace.as_uri(), "name": "review"}],
            "capabilities": {
                "general": {"positionEncodings": ["utf-8"]},
                "textDocument": {
                    "diagnostic": {"relatedInformation": True},
                    "publishDiagnostics": {"relatedInformation": True},
                },
            },
            "initializationOptions": options,
        }
        await self.request("initialize", parameters)
        self.notify("initialized", {})

    async def request(self, method: str, parameters: dict[str, Any]) -> Any:
        if not self.is_running:
            raise TyFailure("it stopped unexpectedly")
        number = next(self._ids)
        self._waiting[number] = reply = asyncio.get_running_loop().create_future()
        self._send({"id": number, "method": method, "params": parameters})
        message = await reply
        if "error" in message:
            raise TyFailure(" ".join(str(message["error"].get("message")).split())[:200])
        return message.get("result")

    def notify(self, method: str, parameters: dict[str, Any]) -> None:
        if self.is_running:
            self._send({"method": method, "params": parameters})

    async def aclose(self) -> None:
        assert self._process.stdin
        if self._process.returncode is None:
            kill_child(self._process)
        self._process.stdin.close()
        await asyncio.wait([self._reading])
        await self._process.wait()

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode(
            errors="replace"
        )
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    async def _read(self) -> None:
        output = self._process.stdout
        assert output
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                header = await output.readuntil(b"\r\n\r\n")
                message = json.loads(await output.readexactly(int(header.split()[1])))
                if "method" not in message:
                    self._answer(message["id"], message)
        for number in list(self._waiting):
            self._answer(number, {"error": {"message": "it stopped unexpectedly"}})

    def _answer(self, number: int, message: dict[str, Any]) -> None:
        reply = self._waiting.pop(number)
        if not reply.done():
            reply.set_result(message)
