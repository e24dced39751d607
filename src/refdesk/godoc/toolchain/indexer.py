"""Builds and calls the indexer, whose source is in indexer/."""

import asyncio
import json
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from refdesk.apis.background import Background
from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.toolchain.cache_folder import CacheDeleted
from refdesk.godoc.toolchain.commands import GoResult
from refdesk.godoc.toolchain.go import BrokenGo, Toolchain
from refdesk.godoc.toolchain.install import QUICKLY, install, program_path, revision_of

T = TypeVar("T")
EXPLOSION = (
    "The usual cause is a generic type or call nested so that it doubles at each level, which "
    "the compiler cannot build either. Simplify it, or send less code"
)
_OVER_BUDGET = 3
_SOURCE = Path(__file__).parents[1] / "indexer"


class Indexer:
    def __init__(self, toolchain: Toolchain, background: Background) -> None:
        self._toolchain = toolchain
        self._background = background
        revision = revision_of(_SOURCE)
        self._optimised = program_path(toolchain, "indexer", revision)
        self._quick = program_path(toolchain, "indexer", f"{revision}-quick")
        self.answers_folder = toolchain.cache / "index" / f"{toolchain.release}-{revision}"

    @property
    def program(self) -> Path:
        return self._optimised if self._optimised.exists() else self._quick

    async def optimise(self) -> None:
        """A first call settles for the build that is soonest done."""
        if not self._optimised.exists() and not await self._build_in_users_cache():
            self._check(await install(self._toolchain, self._optimised, _SOURCE))

    def optimise_soon(self) -> None:
        if not self._optimised.exists():
            self._background.start("optimise the indexer", self.optimise)

    async def ask(self, command: str, reply: TypeAdapter[T], **request: Any) -> T:
        stdin = json.dumps({"goroot": self._toolchain.root, **request}, default=str).encode()
        stamp = self._toolchain.cache_stamp
        result = await self._run(command, stdin)
        # To the indexer, a module that has gone is a module with nothing in it.
        sources = [request.get("directory"), *request.get("modules", {}).values()]
        cached = [path for path in sources if path and path.is_relative_to(self._toolchain.cache)]
        was_replaced = stamp not in (0, self._toolchain.cache_stamp)
        if cached and (was_replaced or not all(map(Path.is_dir, cached))):
            raise CacheDeleted
        if result.status == _OVER_BUDGET or result.ran_out_of_memory:
            message = f"Checking the types took too much time or memory. {EXPLOSION}."
            raise RefdeskError(Code.TOO_LARGE, message)
        if result.status:
            message = f"The Go indexer could not read this source: {result.complaint}"
            raise RefdeskError(Code.UNAVAILABLE, message)
        return await asyncio.to_thread(reply.validate_json, result.stdout)

    async def _run(self, command: str, stdin: bytes) -> GoResult:
        await self._build_if_absent()
        with suppress(OSError):
            result = await self._toolchain.run([self.program, command], stdin=stdin)
            if result.status != -signal.SIGSEGV:
                return result
        # The cached program is damaged, which is a miss like any other.
        for program in (self._optimised, self._quick):
            program.unlink(missing_ok=True)
        await self._build_if_absent()
        try:
            return await self._toolchain.run([self.program, command], stdin=stdin)
        except OSError as error:
            remedy = "Set XDG_CACHE_HOME to a folder from which programs may run."
            raise BrokenGo(f"{self.program} cannot be run: {error.strerror}", remedy) from error

    async def _build_if_absent(self) -> None:
        if not self.program.exists():
            await self._background.join("indexer", self._build)

    async def _build(self) -> None:
        if not await self._build_in_users_cache():
            self._check(await install(self._toolchain, self._quick, _SOURCE, QUICKLY))

    async def _build_in_users_cache(self) -> bool:
        """Only if that has the standard library compiled, with the flags of the user's own builds.

        This is safe because the indexer is our own code, and imports nothing else.
        """
        toolchain, cache = self._toolchain, self._toolchain.users_build_cache
        if cache is None or not (cache / "README").is_file():
            return False
        variables = {"GOCACHE": str(cache), "GOFLAGS": "-buildvcs=false"}
        command = [str(toolchain.root / "bin" / "go"), "list", "-f={{.Stale}}", "fmt"]
        if (await toolchain.run(command, variables=variables)).stdout.strip() != b"false":
            return False
        return not await install(toolchain, self._optimised, _SOURCE, "-gcflags=", variables)

    def _check(self, complaint: str) -> None:
        if complaint:
            remedy = f"Delete {self._toolchain.cache} and, if that does not help, reinstall Go."
            raise BrokenGo(f"Building the indexer failed: {complaint}", remedy)
