"""Caches for refdesk's Go tools that start with the linter built and with compiled packages."""

import asyncio
import fcntl
import os
import subprocess
from contextlib import suppress

import pytest

from refdesk.apis.background import Background
from refdesk.godoc.toolchain.go import open_toolchain
from refdesk.godoc.toolchain.linter import SOURCE, Linter
from tests.support.processes import require


@pytest.fixture(scope="session")
def linter_program(pytestconfig):
    """Built from the modules that `make test` has downloaded, and kept from run to run."""
    command = [require("go"), "build", "-buildvcs=false", "-ldflags=-s -w", "-o"]
    toolchain = asyncio.run(open_toolchain(trusts_user=False))
    program = pytestconfig.cache.mkdir("go") / Linter(toolchain, Background()).program.name
    with program.with_name("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            offline = os.environ | {"GOPROXY": "off", "GOTOOLCHAIN": "local"}
            subprocess.run([*command, program], cwd=SOURCE, env=offline, check=True)
    return program


@pytest.fixture(scope="session")
def fill_go_cache(linter_program):
    """Compiled packages are kept from run to run. Go keys them by content, so none is stale."""
    compiled = linter_program.with_name("build")
    compiled.mkdir(exist_ok=True)

    def fill(cache_home):
        cache = cache_home / "refdesk" / "go"
        (cache / "bin").mkdir(parents=True, exist_ok=True)
        for kept, folder in ((compiled, cache), (linter_program, cache / "bin")):
            with suppress(FileExistsError):
                (folder / kept.name).symlink_to(kept)
        return cache

    return fill


@pytest.fixture(scope="session")
def go_settings(fill_go_cache, pytestconfig):
    """For refdesk as a process, which then downloads nothing."""
    cache_home = pytestconfig.cache.mkdir("small-web")
    fill_go_cache(cache_home)
    return {"XDG_CACHE_HOME": cache_home, "GOPROXY": "off"}
