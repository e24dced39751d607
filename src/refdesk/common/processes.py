"""Child processes and temporary folders that inherit no secret and never outlive this process."""

import asyncio
import atexit
import functools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from refdesk.common import janitor

# What any program needs in order to start. Keys, tokens and service URLs stay behind.
_INHERITED = (
    "HOME",
    "LANG",
    "LD_LIBRARY_PATH",
    "LOCALAPPDATA",
    "PATH",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "TMPDIR",
    "USERPROFILE",
)

_starts: set[asyncio.Task[asyncio.subprocess.Process]] = set()
_exits: set[asyncio.Task[int]] = set()
_own_group: dict[str, Any] = {"start_new_session": True}
_LOWEST_PRIORITY = 19


def child_environment(*also: str) -> dict[str, str]:
    """The harmless part of this process's environment, and the variables named in `also`."""
    return {name: os.environ[name] for name in (*_INHERITED, *also) if name in os.environ}


def lower_priority() -> None:
    """For a process that `start_child` started, and for all the children that it starts."""
    global _own_group
    if sys.platform != "win32":
        os.nice(_LOWEST_PRIORITY)
        # Linux may share the processor among sessions first, so the children stay in ours.
        _own_group = {"process_group": 0}
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(_LOWEST_PRIORITY))


async def start_child(*command: str | Path, **options: Any) -> asyncio.subprocess.Process:
    """Starts a process group, so that Ctrl-C is for us and `kill_child` reaches grandchildren."""
    # Starting the janitor afterwards would leave the first child unwatched meanwhile.
    with suppress(OSError):
        _janitor_input()
    # If asyncio is cancelled while it connects the pipes, it kills the child but not its group.
    starting = asyncio.create_task(_start_watched(command, options))
    _starts.add(starting)
    starting.add_done_callback(_starts.discard)
    try:
        return await asyncio.shield(starting)
    except asyncio.CancelledError:
        starting.add_done_callback(_kill_started)
        await asyncio.wait([starting])
        raise


def _kill_started(starting: asyncio.Task[asyncio.subprocess.Process]) -> None:
    if not starting.cancelled() and not starting.exception():
        kill_child(starting.result())


async def _start_watched(
    command: tuple[str | Path, ...], options: dict[str, Any]
) -> asyncio.subprocess.Process:
    child = await asyncio.create_subprocess_exec(*command, **(_own_group | options))
    _tell_janitor(True, child.pid)

    def forget(exit_: asyncio.Task[int]) -> None:
        _exits.discard(exit_)
        if not exit_.cancelled():
            _tell_janitor(False, child.pid)

    exit_ = asyncio.create_task(child.wait())
    _exits.add(exit_)
    exit_.add_done_callback(forget)
    return child


def kill_child(child: asyncio.subprocess.Process) -> None:
    janitor.kill_group(child.pid)


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="refdesk-", dir=parent, ignore_cleanup_errors=True)
    _tell_janitor(True, folder.name)
    try:
        yield Path(folder.name)
    finally:
        folder.cleanup()
        _tell_janitor(False, folder.name)


def _tell_janitor(watch: bool, target: int | str) -> None:
    # Without the janitor, only the clearing up after a kill is lost.
    with suppress(OSError):
        _janitor_input().write(json.dumps([watch, target]).encode() + b"\n")


@functools.cache
def _janitor_input() -> IO[bytes]:
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", janitor.__file__],
        stdin=subprocess.PIPE,
        # An agent waits for our output to close, so the janitor must not hold it open.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=child_environment(),
        bufsize=0,
        start_new_session=True,
    )
    atexit.register(process.communicate)
    assert process.stdin
    return process.stdin
