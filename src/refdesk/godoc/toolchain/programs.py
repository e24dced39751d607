"""The two programs that are built into the cache: the indexer and staticcheck."""

import asyncio
import hashlib
import re
import shutil
import sys
import time
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import temporary_folder
from refdesk.godoc.background import Background
from refdesk.godoc.toolchain.cache_folder import check_storage
from refdesk.godoc.toolchain.go import BrokenGo, Toolchain

STATICCHECK = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"
_INDEXER_SOURCE = Path(__file__).parents[1] / "indexer"
_SUFFIX = ".exe" if sys.platform == "win32" else ""
_BUILD_SECONDS = 900
_RETRY_SECONDS = 600


class Programs:
    """Each is compiled by the toolchain whose sources it will read."""

    def __init__(self, toolchain: Toolchain, background: Background) -> None:
        self._toolchain = toolchain
        self._background = background
        source = b"".join(path.read_bytes() for path in sorted(_INDEXER_SOURCE.glob("*.go")))
        release = f"{toolchain.version}-{toolchain.platform}"
        self.indexer_key = f"{release}-{hashlib.sha256(source).hexdigest()[:12]}"
        folder = toolchain.cache / "bin"
        self._indexer = folder / f"indexer-{self.indexer_key}{_SUFFIX}"
        self._staticcheck = folder / f"staticcheck-{release}-{STATICCHECK.split('@')[1]}{_SUFFIX}"
        self._outdated: str | None = None
        self._retry_at = 0.0
        self._staticcheck_failure = ""

    @property
    def staticcheck_absence(self) -> str:
        being_built = "it is being built, which takes a few minutes of a running server"
        return self._staticcheck_failure or being_built

    async def indexer(self) -> Path:
        if not self._indexer.exists():
            await self._background.join("indexer", self._build_indexer)
        return self._indexer

    def discard_indexer(self) -> None:
        self._indexer.unlink(missing_ok=True)

    async def skip_outdated_staticcheck(self) -> None:
        """One on PATH that an older Go compiled cannot read this Go's standard library."""
        if on_path := shutil.which("staticcheck"):
            result = await self._toolchain.go("version", on_path)
            built_by = re.search(rb": go1\.(\d+)", result.stdout)
            if built_by and int(built_by[1]) < self._toolchain.minor:
                self._outdated = on_path

    def staticcheck(self) -> Path | None:
        if (on_path := shutil.which("staticcheck")) and on_path != self._outdated:
            return Path(on_path)
        return self._staticcheck if self._staticcheck.exists() else None

    def start_building_staticcheck(self) -> None:
        if time.monotonic() >= self._retry_at:
            self._background.start("staticcheck", self.build_staticcheck)

    async def build_staticcheck(self) -> None:
        if complaint := await self._install(self._staticcheck, STATICCHECK, None):
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._staticcheck_failure = (
                f"Building staticcheck failed: {complaint}. "
                f"Put on PATH a staticcheck built by {self._toolchain.version}"
            )
            raise RefdeskError(Code.UNAVAILABLE, self._staticcheck_failure)
        self._staticcheck_failure = ""

    async def _build_indexer(self) -> None:
        if complaint := await self._install(self._indexer, ".", _INDEXER_SOURCE):
            remedy = f"Delete {self._toolchain.cache} and, if that does not help, reinstall Go."
            raise BrokenGo(f"Building the indexer failed: {complaint}", remedy)

    async def _install(self, target: Path, package: str, directory: Path | None) -> str:
        """Gives Go's complaint, if any. Builds aside and renames, since the cache is shared."""
        toolchain = self._toolchain
        check_storage(toolchain.cache)
        target.parent.mkdir(exist_ok=True)
        with temporary_folder(target.parent) as folder:
            command = [str(toolchain.root / "bin" / "go"), "install", "-ldflags=-s -w", package]
            async with asyncio.timeout(_BUILD_SECONDS):
                result = await toolchain.run(
                    command, directory, online=True, variables={"GOBIN": str(folder)}
                )
            if result.status:
                check_storage(toolchain.cache)
                return result.complaint
            (folder / (target.name.split("-")[0] + _SUFFIX)).replace(target)
        return ""
