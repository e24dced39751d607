"""Gets a project's Go and Python tools ready after launch, in a child process of low priority.

A call never waits for that process. It finds in the cache whatever is finished, and does the rest
itself, because on a busy machine the child gets almost no time.
"""

import asyncio
import hashlib
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from refdesk.apis.disk_cache import cache_directory, write_whole
from refdesk.apis.processes import Processes
from refdesk.common.errors import RefdeskError
from refdesk.common.go_folders import module_root
from refdesk.common.processes import lower_priority
from refdesk.common.python_folders import project_root
from refdesk.common.settings import Settings
from refdesk.godoc.toolchain.go import go_stamp

_log = logging.getLogger(__name__)
_LONGEST_SECONDS = 1800
# Sources gain imports, and caches lose entries.
_READY_SECONDS = 24 * 3600
_MANIFESTS = ("go.mod", "go.work", "pyproject.toml", "requirements.txt", "uv.lock", "poetry.lock")
# Nobody is there to answer a prompt for a password or a key, so version control is left to calls.
_UNATTENDED = {"GOVCS": "*:off", "GOAUTH": "off"}


async def warm_up(settings: Settings, folder: Path) -> None:
    """Never fails, since a call meets the same fault and can explain it."""
    command = [sys.executable, "-P", "-m", "refdesk.cli.warm_up"]
    with suppress(OSError, TimeoutError):
        async with asyncio.timeout(_LONGEST_SECONDS):
            for language, stamp in _projects(settings, folder):
                name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:32]
                record = cache_directory(language) / "ready" / name
                if _is_ready(record, stamp):
                    continue
                environment = {**os.environ, **_UNATTENDED}
                ran = await Processes("").run([*command, language], environment, folder)
                if ran.status:
                    error = ran.stderr.strip()[-500:]
                    _log.info("warm-up failed", extra={"language": language, "error": error})
                    continue
                write_whole(record, stamp.encode())
                _log.info("warm-up finished", extra={"language": language})


def _projects(settings: Settings, folder: Path) -> Iterator[tuple[str, str]]:
    """Each language that has a project and its tools here, with what its readiness depends on."""
    go_root = module_root(folder) or module_root(folder, "go.work")
    if go_root and not settings.godoc_url and (go := go_stamp()):
        yield "go", f"{go[1:]} {_times(go_root)}"
    if (root := project_root(folder)) and not settings.pydoc_url and find_spec("ty"):
        yield "python", _times(root)


def _times(root: Path) -> str:
    """Of the project's manifests, and of refdesk's installation."""
    files = [Path(__file__), *(root / name for name in _MANIFESTS)]
    return str([file.stat().st_mtime_ns for file in files if file.exists()])


def _is_ready(record: Path, stamp: str) -> bool:
    with suppress(OSError):
        is_recent = time.time() - record.stat().st_mtime < _READY_SECONDS
        return is_recent and record.read_bytes() == stamp.encode()
    return False


async def _get_ready(language: str) -> None:
    settings = Settings.from_environment(os.environ)
    if language == "go":
        from refdesk.godoc.service import open_go_service

        async with open_go_service(settings, Path.cwd()) as go:
            for step in (await go.preparation()).soonest_first():
                await step.run()
    else:
        from refdesk.pydoc.service import open_python_service

        async with open_python_service(settings, Path.cwd()) as python:
            for step in await python.preparation():
                await step.run()


if __name__ == "__main__":
    lower_priority()
    try:
        asyncio.run(_get_ready(sys.argv[1]))
    except RefdeskError as error:
        sys.exit(error.message)
