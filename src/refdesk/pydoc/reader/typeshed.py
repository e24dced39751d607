"""The standard library's stubs, read from the archive inside ty's program.

They are the very stubs that a review is checked against, and they carry docstrings. ty has no
command that prints them.
"""

import functools
import io
import mmap
import re
import struct
import sys
from contextlib import suppress

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.programs import find_program

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

# Paths in the archive start with this. Those on disk are absolute.
ROOT = "stdlib"
# These have stubs there, but are no part of Python.
EXTRA_MODULES = frozenset({"_typeshed", "ty_extensions", "typing_extensions"})
# The record that ends a zip archive, with the size and the offset of its directory.
_END_RECORD = re.compile(rb"PK\x05\x06.{8}(.{8})\0\0", re.DOTALL)


def holds(path: str) -> bool:
    return path == ROOT or path.startswith(f"{ROOT}/")


def read(path: str) -> bytes:
    return _archive().read(path)


@functools.cache
def folders() -> dict[str, dict[str, bool]]:
    """The names in each folder, and whether each is a folder too."""
    found: dict[str, dict[str, bool]] = {}
    for path in _archive().namelist():
        folder, _, name = path.rstrip("/").rpartition("/")
        found.setdefault(folder, {})[name] = path.endswith("/")
    return found


def standard_names() -> list[str]:
    """The top-level modules of any version."""
    listed = {name for name in _lifetimes() if "." not in name}
    return sorted((listed | sys.stdlib_module_names) - EXTRA_MODULES)


def is_standard(top: str) -> bool:
    return top in _lifetimes() or top in sys.stdlib_module_names


def versions_of(module: str) -> range:
    """The minor versions of Python 3 that have a module."""
    while module and module not in _lifetimes():
        module = module.rpartition(".")[0]
    return _lifetimes().get(module, range(0))


@functools.cache
def _lifetimes() -> dict[str, range]:
    lines = re.findall(
        r"^([\w.]+): 3\.(\d+)-(?:3\.(\d+))?", read(f"{ROOT}/VERSIONS").decode(), re.M
    )
    return {name: range(int(first), int(last or 999) + 1) for name, first, last in lines}


@functools.cache
def _archive() -> zipfile.ZipFile:
    with (
        find_program("ty").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as program,
    ):
        for end, sizes in [(each.end(), each[1]) for each in _END_RECORD.finditer(program)]:
            start = end - 22 - sum(struct.unpack("<II", sizes))
            # Machine code can hold the same bytes by chance.
            with suppress(zipfile.BadZipFile):
                archive = zipfile.ZipFile(io.BytesIO(program[start:end] if start >= 0 else b""))
                if f"{ROOT}/VERSIONS" in archive.namelist():
                    return archive
    message = "This build of ty holds no stubs of the standard library. Install ty from its wheel."
    raise RefdeskError(Code.UNAVAILABLE, message)
