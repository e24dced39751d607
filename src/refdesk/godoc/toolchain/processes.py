"""Child processes: few at a time, limited in size, and gone when their caller is."""

import asyncio
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refdesk.common.gate import Gate
from refdesk.common.processes import kill_child, start_child, temporary_folder

if sys.platform == "linux":
    import resource

MAX_DOWNLOAD_BYTES = 200_000_000
_MAX_MEMORY_BYTES = 4 * 2**30
_TEMPORARY_VARIABLES = ("GOTMPDIR", "TMPDIR", "TMP", "TEMP")
_EXHAUSTED = re.compile(
    r"^fatal error: (runtime: )?(out of memory|cannot allocate memory|stack overflow)", re.MULTILINE
)
_URL = re.compile(r"\b(?:https?|file)://\S+?(?=:?(?:\s|$))")


@dataclass(frozen=True)
class CommandResult:
    status: int
    stdout: bytes
    stderr: str

    def objects(self) -> Iterator[Any]:
        """The JSON values that Go's tools print one after another."""
        text, decoder = self.stdout.decode(errors="replace"), json.JSONDecoder()
        for start in re.finditer(r"^\{", text, re.MULTILINE):
            yield decoder.raw_decode(text, start.start())[0]

    @property
    def ran_out_of_memory(self) -> bool:
        return bool(self.status and _EXHAUSTED.search(self.stderr))

    @property
    def complaint(self) -> str:
        lines = self.stderr.splitlines()
        said = [line for line in lines if not line.startswith(("#", "go: downloading"))]
        return tidy(" ".join(said[:3])) or f"exit status {self.status}"


def tidy(message: str) -> str:
    """A tool's words on one line, without the proxy's address, which may hold a credential."""
    return " ".join(_URL.sub("the module proxy", message).split())[:400]


class Processes:
    def __init__(self) -> None:
        busy = "Too many Go commands are waiting. Try again in a minute."
        self._gate = Gate(max(4, os.cpu_count() or 1), 500, busy)

    async def run(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        directory: Path,
        stdin: bytes = b"",
    ) -> CommandResult:
        async with self._gate.enter():
            # A go command that is killed leaves its work folder behind.
            with temporary_folder() as work:
                environment = {**environment, **dict.fromkeys(_TEMPORARY_VARIABLES, str(work))}
                return await _run(command, environment, directory, stdin)


async def _run(
    command: Sequence[str | Path], environment: Mapping[str, str], directory: Path, stdin: bytes
) -> CommandResult:
    process = await start_child(
        *command,
        stdin=asyncio.subprocess.PIPE if stdin else asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=environment,
        cwd=directory,
    )
    finished = asyncio.create_task(process.communicate(stdin or None))
    try:
        _limit(process.pid)
        stdout, stderr = await asyncio.shield(finished)
    except BaseException:
        kill_child(process)
        await asyncio.shield(finished)
        raise
    return CommandResult(await process.wait(), stdout, stderr.decode(errors="replace"))


def _limit(pid: int) -> None:
    """The go command has no download limit of its own, but it cannot outgrow a file's."""
    if sys.platform == "linux":
        # The process may be over already, or under a stricter limit.
        with suppress(ProcessLookupError, PermissionError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (MAX_DOWNLOAD_BYTES, MAX_DOWNLOAD_BYTES))
            resource.prlimit(pid, resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
