"""Finds staticcheck on PATH, or else builds it into the cache."""

import re
import shutil
import time
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.background import Background
from refdesk.godoc.toolchain.go import Toolchain
from refdesk.godoc.toolchain.install import install, program_path

STATICCHECK = "honnef.co/go/tools/cmd/staticcheck@v0.8.2"
_RETRY_SECONDS = 600
_BEING_BUILT = "it is being built, which takes a few minutes of a running server"


class Staticcheck:
    def __init__(self, toolchain: Toolchain, background: Background) -> None:
        self._toolchain = toolchain
        self._background = background
        self._built = program_path(toolchain, "staticcheck", STATICCHECK.split("@")[1])
        self._outdated: str | None = None
        self._retry_at = 0.0
        self.why_absent = _BEING_BUILT

    async def skip_if_outdated(self) -> None:
        """One on PATH that an older Go compiled cannot read this Go's standard library."""
        if on_path := shutil.which("staticcheck"):
            result = await self._toolchain.go("version", on_path)
            built_by = re.search(rb": go1\.(\d+)", result.stdout)
            if built_by and int(built_by[1]) < self._toolchain.minor:
                self._outdated = on_path

    def find(self) -> Path | None:
        if (on_path := shutil.which("staticcheck")) and on_path != self._outdated:
            return Path(on_path)
        return self._built if self._built.exists() else None

    def build_soon_if_absent(self) -> None:
        if self.find() is None and time.monotonic() >= self._retry_at:
            self._background.start("staticcheck", self.build)

    async def build(self) -> None:
        if complaint := await install(self._toolchain, self._built, STATICCHECK, None):
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self.why_absent = (
                f"Building staticcheck failed: {complaint}. "
                f"Put on PATH a staticcheck built by {self._toolchain.version}"
            )
            raise RefdeskError(Code.UNAVAILABLE, self.why_absent)
        self.why_absent = _BEING_BUILT
