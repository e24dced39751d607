"""Keeps the Go caches within their size limit. Go has no such limit of its own."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import Entry, Sweeper, evict, files_in
from refdesk.godoc.toolchain.go import Toolchain


class Evictor(Sweeper):
    """Modules may fill the limit, and so may what is derived: indexes and compiled packages."""

    def __init__(self, toolchain: Toolchain, background: Background, limit_bytes: int) -> None:
        super().__init__(background, self._sweep)
        self._toolchain = toolchain
        self._limit_bytes = limit_bytes

    def postpone_trimming(self) -> None:
        """Go drops what is five days old, as all of an image's warm cache may be."""
        with suppress(OSError):
            (self._toolchain.cache / "build" / "trim.txt").write_text(str(int(time.time())))

    def _sweep(self) -> bool:
        # Older releases left a cache of staticcheck's own.
        derived = (self._toolchain.cache / name for name in ("index", "build", "staticcheck"))
        modules_fit = evict(list(_modules(self._toolchain.module_cache)), self._limit_bytes)
        files = [entry for folder in derived for entry in files_in(folder)]
        return evict(files, self._limit_bytes) and modules_fit


def _modules(cache: Path) -> Iterator[Entry]:
    downloads = cache / "cache" / "download"
    for file in files_in(downloads):
        (archive,) = file.paths
        if archive.suffix == ".tmp":
            yield file  # What a killed download left behind.
        elif archive.suffix == ".zip":
            directory = cache / f"{archive.parent.parent.relative_to(downloads)}@{archive.stem}"
            used_at = file.used_at
            with suppress(FileNotFoundError):
                used_at = directory.stat().st_mtime
            size = file.size + sum(entry.size for entry in files_in(directory))
            # Without its hash, Go takes a module for absent, whatever else is left of it.
            yield Entry(used_at, size, (archive.with_suffix(".ziphash"), directory, archive))
