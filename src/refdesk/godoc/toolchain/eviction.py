"""Keeps the Go caches within their size limit. Go has no such limit of its own."""

import asyncio
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from refdesk.godoc.background import Background
from refdesk.godoc.toolchain.go import Toolchain

# Longer than any call, so nothing is taken from a call in this process or in another.
_IN_USE_SECONDS = 120
_SWEEP_EVERY_SECONDS = 60


@dataclass(frozen=True)
class _Entry:
    used_at: float
    size: int
    paths: tuple[Path, ...]


class Evictor:
    """Modules may fill the limit, and so may what is derived: indexes and compiled packages."""

    def __init__(self, toolchain: Toolchain, background: Background, limit_bytes: int) -> None:
        self._toolchain = toolchain
        self._background = background
        self._limit_bytes = limit_bytes
        self._is_due = False

    def sweep_soon(self) -> None:
        self._is_due = True
        self._background.start("eviction", self._sweep_while_due)

    def postpone_trimming(self) -> None:
        """Go drops what is five days old, as all of an image's warm cache may be."""
        with suppress(OSError):
            (self._toolchain.cache / "build" / "trim.txt").write_text(str(int(time.time())))

    async def _sweep_while_due(self) -> None:
        while self._is_due:
            self._is_due = False
            if not await asyncio.to_thread(self._sweep):
                self._is_due = True
            await asyncio.sleep(_SWEEP_EVERY_SECONDS)

    def _sweep(self) -> bool:
        # Older releases left a cache of staticcheck's own.
        derived = (self._toolchain.cache / name for name in ("index", "build", "staticcheck"))
        modules_fit = _evict(list(_modules(self._toolchain.module_cache)), self._limit_bytes)
        files = [entry for folder in derived for entry in _files(folder)]
        return _evict(files, self._limit_bytes) and modules_fit


def _evict(entries: list[_Entry], limit_bytes: int) -> bool:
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


def _files(folder: Path) -> Iterator[_Entry]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):
                status = path.stat()
                yield _Entry(status.st_mtime, status.st_size, (path,))


def _modules(cache: Path) -> Iterator[_Entry]:
    downloads = cache / "cache" / "download"
    for file in _files(downloads):
        (archive,) = file.paths
        if archive.suffix == ".tmp":
            yield file  # What a killed download left behind.
        elif archive.suffix == ".zip":
            directory = cache / f"{archive.parent.parent.relative_to(downloads)}@{archive.stem}"
            used_at = file.used_at
            with suppress(FileNotFoundError):
                used_at = directory.stat().st_mtime
            size = file.size + sum(entry.size for entry in _files(directory))
            # Without its hash, Go takes a module for absent, whatever else is left of it.
            yield _Entry(used_at, size, (archive.with_suffix(".ziphash"), directory, archive))
