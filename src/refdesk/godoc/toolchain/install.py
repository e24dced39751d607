"""Builds a Go program into the cache, with the toolchain whose sources it will read."""

import asyncio
import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path

from refdesk.common.processes import temporary_folder
from refdesk.godoc.toolchain.cache_folder import check_storage
from refdesk.godoc.toolchain.go import Toolchain

_SUFFIX = ".exe" if sys.platform == "win32" else ""
_BUILD_SECONDS = 900
_OPTIMISED = "-gcflags=all=-dwarf=false"
# Without inlining, compiling takes a third less time, and the program runs a third longer.
QUICKLY = f"{_OPTIMISED} -l"


def revision_of(source: Path) -> str:
    files = sorted([*source.rglob("*.go"), source / "go.mod"])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def program_path(toolchain: Toolchain, name: str, revision: str) -> Path:
    return toolchain.cache / "bin" / f"{name}-{toolchain.release}-{revision}{_SUFFIX}"


async def install(
    toolchain: Toolchain,
    target: Path,
    source: Path,
    flags: str = _OPTIMISED,
    variables: Mapping[str, str] | None = None,
) -> str:
    """Gives Go's complaint, if any. Builds aside and renames, since the cache is shared."""
    check_storage(toolchain.cache)
    target.parent.mkdir(exist_ok=True)
    with temporary_folder(target.parent) as folder:
        command = [str(toolchain.root / "bin" / "go"), "install", flags, "-ldflags=-s -w", "."]
        async with asyncio.timeout(_BUILD_SECONDS):
            result = await toolchain.run(
                command, source, online=True, variables={**(variables or {}), "GOBIN": str(folder)}
            )
        if result.status:
            check_storage(toolchain.cache)
            return result.complaint
        (folder / (target.name.split("-")[0] + _SUFFIX)).replace(target)
    return ""
