"""Unpacks the Python source of an archive, within bounds and never outside its folder."""

import io
import math
import re
import stat
import tarfile
import zipfile
import zlib
from bz2 import BZ2File
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from gzip import GzipFile
from pathlib import Path
from typing import IO, Any

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.python_folders import SOURCE_SUFFIXES
from refdesk.common.threads import checkpoint
from refdesk.pydoc.packages.modules import is_compiled_module

MAX_UNPACKED_BYTES = 500_000_000
MAX_MEMBERS = 100_000
# What a tar archive may expand to, all of which has to be read to find the source in it.
MAX_EXPANDED_BYTES = 2_000_000_000
# The list of a zip archive's members.
MAX_LIST_BYTES = 12_000_000
_MAX_HEADER_BYTES = 64_000
_FOLDER_BYTES = 4096
_CHUNK_BYTES = 256 * 1024
_DESCRIPTIONS = frozenset(
    {"METADATA", "PKG-INFO", "py.typed", "pyproject.toml", "requires.txt", "setup.cfg"}
    | {"README", "README.md", "README.rst", "README.txt", "top_level.txt"}
)
_UNSAFE = re.compile(r"^/|(?:^|/)\.\.(?:/|$)|[\\:\x00-\x1f]|[^/]{200}")
_LONGEST_PATH_CHARS = 500
_DEEPEST_PATH = 30
_DAMAGED = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    ValueError,
    RuntimeError,
)

_Member = tuple[str, Callable[[], IO[bytes] | None]]


class _Bounded(io.RawIOBase):
    """Limits the headers that zipfile and tarfile read, all of which they keep in memory."""

    def __init__(self, file: Any, title: str, room: float) -> None:
        self._file = file
        self._title = title
        self.room = room

    def read(self, size: int = -1) -> bytes:
        self.room -= max(size, 0)
        if self.room < 0:
            raise too_large(self._title, "has too long a list of files")
        return bytes(self._file.read(size))

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._file.seek(offset, whence))

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return int(self._file.tell())


def unpack(archive: Path, filename: str, folder: Path) -> None:
    """Writes source and metadata, and an empty file for each compiled module."""
    read = _zip_members if filename.endswith((".whl", ".zip")) else _tar_members
    room, folders = MAX_UNPACKED_BYTES, set[str]()
    folder.mkdir()
    try:
        for count, (path, open_member) in enumerate(read(archive, filename)):
            checkpoint()
            if count >= MAX_MEMBERS:
                raise too_large(filename, f"has more than {MAX_MEMBERS:,} files")
            parent, _, name = path.rpartition("/")
            is_read = is_wanted(path)
            if not (is_read or (_is_safe(path) and is_compiled_module(name))):
                continue
            while parent and parent not in folders:
                folders.add(parent)
                parent, room = parent.rpartition("/")[0], room - _FOLDER_BYTES
            room -= _write(folder / path, open_member() if is_read else None, room)
            if room < 0:
                raise too_large(
                    filename, f"has more than {MAX_UNPACKED_BYTES // 10**6} MB of source"
                )
    except (*_DAMAGED, OSError) as error:
        # The decompressors raise an OSError without a number.
        if getattr(error, "errno", None):
            raise
        message = f"{filename} is damaged and cannot be unpacked. Try another version."
        raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error


def is_wanted(path: str) -> bool:
    is_read = path.endswith(SOURCE_SUFFIXES) or path.rpartition("/")[2] in _DESCRIPTIONS
    return is_read and _is_safe(path)


def open_zip(file: IO[bytes], title: str) -> zipfile.ZipFile:
    members = zipfile.ZipFile(bounded := _Bounded(file, title, MAX_LIST_BYTES))
    bounded.room = math.inf
    return members


def too_large(filename: str, fault: str) -> RefdeskError:
    message = f"{filename} {fault}, so it is not read. A copy installed in the project would be."
    return RefdeskError(Code.TOO_LARGE, message)


def _is_safe(path: str) -> bool:
    is_short = len(path) <= _LONGEST_PATH_CHARS and path.count("/") <= _DEEPEST_PATH
    return is_short and not _UNSAFE.search(path)


def _zip_members(archive: Path, title: str) -> Iterator[_Member]:
    with archive.open("rb") as file, open_zip(file, title) as members:
        for member in members.infolist():
            is_file = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
            # zipfile expands a block of another method whole, however large that makes it.
            is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if is_wanted(member.filename) and not (is_plain and member.header_offset >= 0):
                raise zipfile.BadZipFile("an unusual member")
            yield member.filename if is_file else "", partial(members.open, member)


def _tar_members(archive: Path, title: str) -> Iterator[_Member]:
    with (BZ2File if title.endswith(".bz2") else GzipFile)(archive) as file:
        bounded = _Bounded(file, title, _MAX_HEADER_BYTES)
        members = tarfile.TarFile(fileobj=bounded)
        while member := members.next():
            if member.offset_data + member.size > MAX_EXPANDED_BYTES:
                raise too_large(title, f"expands to more than {MAX_EXPANDED_BYTES // 10**6} MB")
            if member.size < 0 or member.issparse():
                raise tarfile.TarError("an unusual header")
            # tarfile would keep each header, which may be long, to the end.
            members.members.clear()  # type: ignore[attr-defined]
            bounded.room = math.inf
            yield member.name if member.isfile() else "", partial(members.extractfile, member)
            bounded.room = _MAX_HEADER_BYTES


def _write(target: Path, content: IO[bytes] | None, room: int) -> int:
    """Gives the bytes written, and stops soon after they pass `room`."""
    written = 0
    # An archive may use one name for a file and for a folder.
    with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            while content and written <= room and (chunk := content.read(_CHUNK_BYTES)):
                written += file.write(chunk)
    return written
