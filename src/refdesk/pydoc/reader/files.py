"""Reads folders and source files, and keeps the outlines of those that have not changed."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from cachetools import LRUCache

from refdesk.common.python_folders import SOURCE_SUFFIXES
from refdesk.pydoc.reader import cython, typeshed
from refdesk.pydoc.reader.outline import Outline, outline

# Parsing takes up to a hundred times a file's size in memory.
MAX_FILE_BYTES = 5_000_000
_MAX_CACHED_SOURCE_BYTES = 24_000_000


@dataclass(frozen=True)
class SourceFile:
    path: str
    # In UTF-8, with plain line feeds.
    source: bytes
    outline: Outline
    stamp: tuple[int, ...] = ()

    @property
    def is_stub(self) -> bool:
        return self.path.endswith(".pyi")

    @property
    def is_translated(self) -> bool:
        """Whether it is Cython, of which only the classes, functions and imports are read."""
        return self.path.endswith(".pyx")


_cache: LRUCache[str, SourceFile] = LRUCache(
    _MAX_CACHED_SOURCE_BYTES, lambda file: len(file.source) + 1000
)


def list_folder(folder: str) -> dict[str, bool]:
    """The names in a folder, and whether each is a folder too."""
    if typeshed.holds(folder):
        return typeshed.folders().get(folder, {})
    try:
        with os.scandir(folder) as entries:
            return {each.name: _is_folder(each) for each in entries}
    except OSError:
        return {}


def load(path: str) -> SourceFile:
    """A file that cannot be read has an empty outline, which is marked as damaged."""
    current, file = stamp(path), _cache.get(path)
    if file and file.stamp == current:
        return file
    try:
        source = _source(path)
        file = SourceFile(path, source, outline(source), current)
    except (OSError, SyntaxError, ValueError, LookupError, RecursionError):
        return SourceFile(path, b"", Outline("", [], is_damaged=True), current)
    with suppress(ValueError):  # It is larger than the whole cache.
        _cache[path] = file
    return file


def stamp(path: str) -> tuple[int, ...]:
    """It differs after the file has changed."""
    if typeshed.holds(path):
        return ()
    try:
        status = Path(path).stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def read_bytes(path: str) -> bytes:
    if typeshed.holds(path):
        return typeshed.read(path)
    # A link in a project could lead to a file of secrets, or to a pipe that never ends.
    real = Path(os.path.realpath(path))
    status = real.stat()
    if real.suffix not in SOURCE_SUFFIXES or not stat.S_ISREG(status.st_mode):
        raise OSError(f"{path} is not a Python file")
    if status.st_size > MAX_FILE_BYTES:
        raise OSError(f"{path} is too large")
    return real.read_bytes()


def _source(path: str) -> bytes:
    text, folder = decode_source(read_bytes(path)), Path(path).parent
    if path.endswith(".pyx"):
        text = cython.translate(
            text, Path(path).stem, lambda name: decode_source(read_bytes(str(folder / name)))
        )
    return text.encode()


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
