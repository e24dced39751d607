"""A language's folder in the user's cache: whether it can be used, and keeping it small."""

import asyncio
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from refdesk.apis.background import Background
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import temporary_folder

# A file that could not be finished is removed, so a disk that stopped it is never quite full.
_LEAST_FREE_BYTES = 32_000_000
# Longer than any call, so nothing is taken from a call in this process or in another.
_IN_USE_SECONDS = 120
_SWEEP_EVERY_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    """Files and folders that are removed together."""

    used_at: float
    size: int
    paths: tuple[Path, ...]


class Sweeper:
    def __init__(self, background: Background, sweep: Callable[[], bool]) -> None:
        """`sweep` runs in a thread, and says whether the cache now fits its limit."""
        self._background = background
        self._run_sweep = sweep
        self._is_due = False

    def sweep_soon(self) -> None:
        self._is_due = True
        self._background.start("eviction", self._sweep_while_due)

    async def _sweep_while_due(self) -> None:
        while self._is_due:
            self._is_due = False
            if not await asyncio.to_thread(self._run_sweep):
                self._is_due = True
            await asyncio.sleep(_SWEEP_EVERY_SECONDS)


def cache_directory(language: str) -> Path:
    return platformdirs.user_cache_path("refdesk") / language


def write_whole(file: Path, content: bytes) -> None:
    """Another process sees all of it or none. A cache that cannot be written only misses."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with temporary_folder(file.parent) as drafts:
            (drafts / "draft").write_bytes(content)
            (drafts / "draft").replace(file)


def evict(entries: list[Entry], limit_bytes: int) -> bool:
    """Removes the least recently used entries, and says whether the rest fit."""
    excess = sum(entry.size for entry in entries) - limit_bytes
    for entry in sorted(entries, key=lambda entry: entry.used_at):
        if excess <= 0 or entry.used_at > time.time() - _IN_USE_SECONDS:
            break
        for path in entry.paths:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
        excess -= entry.size
    return excess <= 0


def files_in(folder: Path) -> Iterator[Entry]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):
                status = path.stat()
                yield Entry(status.st_mtime, status.st_size, (path,))


def check_storage(title: str, *folders: Path) -> None:
    """Raises the reason why one of the folders, or the temporary one, cannot be written."""
    for folder in folders:
        _check_folder(title, folder, "XDG_CACHE_HOME")
    _check_folder("The temporary folder", None, "TMPDIR")


def _check_folder(title: str, folder: Path | None, variable: str) -> None:
    try:
        folder = folder or Path(tempfile.gettempdir())
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\n")
        free_bytes = shutil.disk_usage(folder).free
        if free_bytes >= _LEAST_FREE_BYTES:
            return
        fault = f"is on a full disk ({free_bytes // 1_000_000} MB free)"
    except OSError as error:
        fault = f"cannot be written ({error.strerror})"
    raise RefdeskError(
        Code.UNAVAILABLE,
        f"{title} {folder or variable} {fault}. Make it writable and give it room, "
        f"or set {variable} to another folder.",
    )
