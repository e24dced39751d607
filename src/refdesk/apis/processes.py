"""Child processes: few at a time, limited in size, and gone when their caller is."""

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from refdesk.common.gate import Gate
from refdesk.common.processes import kill_child, start_child, temporary_folder

if sys.platform == "linux":
    import resource

MAX_DOWNLOAD_BYTES = 200_000_000
_MAX_MEMORY_BYTES = 4 * 2**30
_TEMPORARY_VARIABLES = ("TMPDIR", "TMP", "TEMP")


@dataclass(frozen=True)
class CommandResult:
    status: int
    stdout: bytes
    stderr: str


class Processes:
    def __init__(self, busy_message: str, temporary_variables: Sequence[str] = ()) -> None:
        """`temporary_variables` are further names under which programs seek a temporary folder."""
        self._gate = Gate(max(4, os.cpu_count() or 1), 500, busy_message)
        self._temporary_variables = (*_TEMPORARY_VARIABLES, *temporary_variables)

    async def run(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        directory: Path,
        stdin: bytes = b"",
    ) -> CommandResult:
        async with self._gate.enter():
            # A command that is killed leaves its work folder behind.
            with temporary_folder() as work:
                environment = {**environment, **dict.fromkeys(self._temporary_variables, str(work))}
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
        limit_child(process.pid)
        stdout, stderr = await asyncio.shield(finished)
    except BaseException:
        kill_child(process)
        await asyncio.shield(finished)
        raise
    return CommandResult(await process.wait(), stdout, stderr.decode(errors="replace"))


def limit_child(pid: int) -> None:
    """Limits its memory and its files, which bounds a download that has no limit of its own."""
    if sys.platform == "linux":
        # The process may be over already, or under a stricter limit.
        with suppress(ProcessLookupError, PermissionError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (MAX_DOWNLOAD_BYTES, MAX_DOWNLOAD_BYTES))
            resource.prlimit(pid, resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
