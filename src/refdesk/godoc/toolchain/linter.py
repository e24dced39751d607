"""Builds the program that holds all the analyzers, whose source is in linter/."""

import time
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.toolchain.go import Toolchain
from refdesk.godoc.toolchain.install import install, program_path, revision_of

SOURCE = Path(__file__).parents[1] / "linter"
_OLDEST_MINOR = 26
_RETRY_SECONDS = 600
_BEING_BUILT = "they are being built, which takes a few minutes of a running server"


class Linter:
    def __init__(self, toolchain: Toolchain, background: Background) -> None:
        self._toolchain = toolchain
        self._background = background
        self._retry_at = 0.0
        self.program = program_path(toolchain, "linter", revision_of(SOURCE))
        self.can_be_built = toolchain.minor >= _OLDEST_MINOR
        too_old = f"they need Go 1.{_OLDEST_MINOR} or newer"
        self.why_absent = _BEING_BUILT if self.can_be_built else too_old

    def build_soon_if_absent(self) -> None:
        if not self.program.exists() and time.monotonic() >= self._retry_at:
            self._background.start("linter", self.build_if_absent)

    async def build_if_absent(self) -> bool:
        """Says whether it was built now."""
        if not self.can_be_built or self.program.exists():
            return False
        if complaint := await install(self._toolchain, self.program, SOURCE):
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self.why_absent = f"building them failed: {complaint}"
            raise RefdeskError(Code.UNAVAILABLE, f"Building the analyzers failed: {complaint}")
        self.why_absent = _BEING_BUILT
        return True
