"""The Python service's health. A poll starts no process once ty and ruff are known to run."""

import asyncio
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.disk_cache import cache_directory, check_storage
from refdesk.apis.processes import Processes
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.common.processes import child_environment
from refdesk.pydoc.programs import find_program


def require_programs() -> list[Path]:
    return [find_program("ty"), find_program("ruff")]


def check_cache() -> None:
    check_storage("The Python cache folder", cache_directory("python"))


class PythonHealth:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._programs_run = False

    async def current(self) -> Health:
        try:
            programs = await asyncio.to_thread(require_programs)
        except RefdeskError as error:
            return Health(status="unset", detail=error.message)
        try:
            await asyncio.to_thread(check_cache)
            if not self._programs_run:
                await self._background.join("health", lambda: _try_out(programs))
                self._programs_run = True
        except RefdeskError as error:
            return Health(status="down", detail=error.message)
        return Health(status="ok")


async def _try_out(programs: list[Path]) -> None:
    for program in programs:
        try:
            run = Processes("").run([program, "--version"], child_environment(), program.parent)
            status = (await run).status
            fault = f"exit status {status}" if status else ""
        except OSError as error:
            fault = error.strerror or str(error)
        if fault:
            message = f"{program} does not run ({fault}). Install the `python` extra again."
            raise RefdeskError(Code.UNAVAILABLE, message)
