"""Real processes for tests: refdesk's own services and Redis."""

import asyncio
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from refdesk.common.settings import Settings

REFDESK = [str(Path(sys.executable).with_name("refdesk"))]
# Otherwise a question would start to download the embedding model.
NO_MODEL = {"REFDESK_MODEL_DIR": "none"}
_QUIET = NO_MODEL | {"REFDESK_WARM_UP": "off"}
_SETTINGS = {name.upper() for name in Settings.model_fields}


def is_setting(name):
    """Whether a developer's own value of this variable could send a test to a real service."""
    proxy = name.upper() in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
    return proxy or name in _SETTINGS or name.startswith("GOOGLE_")


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not is_setting(name)}
    return inherited | {name: str(value) for name, value in (_QUIET | settings).items()}


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def _ports():
    """Each test process has its own thousand, below those that the system hands out by itself."""
    first = 20_000 + 1000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw11")[2:]) % 12)
    return (first + number % 1000 for number in itertools.count(os.getpid()))


_PORTS = _ports()


def free_port():
    """A port that nobody else takes while a server starts on it, or while it must stay closed."""
    for port in itertools.islice(_PORTS, 1000):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no free port")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        time.sleep(0.03)
    return result


async def eventually(condition, seconds=60):
    """`wait_until`, for when the event loop must keep running."""
    return await asyncio.to_thread(wait_until, condition, seconds)


def _stat(pid):
    """A process's state and its parent, or nothing if it has gone."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    return []


def is_running(pid):
    return _stat(pid)[:1] not in ([], ["Z"])


def descendants(ancestor):
    """The command line of each process under `ancestor`, by its pid."""
    pids = [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]
    parents = {pid: int(stat[1]) for pid in pids if (stat := _stat(pid))}
    family, found = [ancestor], {}
    for member in family:
        family += [pid for pid, parent in parents.items() if parent == member]
    for pid in family[1:]:
        with suppress(OSError):
            found[pid] = Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    return found


class Server:
    def __init__(self, process, host, port, log):
        self.process, self.host, self.port, self._log = process, host, port, log
        self.url = f"http://{host}:{port}"

    def output(self):
        return self._log.read_text()

    def log_entries(self):
        return [json.loads(line) for line in self.output().splitlines()]

    def is_listening(self):
        assert self.process.poll() is None, self.output()
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0


@contextmanager
def run_server(command, port, env=None, host="127.0.0.1", cwd=None):
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        process = subprocess.Popen(
            command, env=env, cwd=cwd or folder, stdout=log, stderr=log, start_new_session=True
        )
        try:
            server = Server(process, host, port, Path(log.name))
            wait_until(server.is_listening)
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(3)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def run_service(service, host="127.0.0.1", port=None, **settings):
    port = port or free_port()
    command = [*REFDESK, "serve", service, "--host", host, "--port", str(port)]
    return run_server(command, port, environment(**settings), host.replace("0.0.0.0", "127.0.0.1"))


@contextmanager
def run_redis(port=None):
    port = port or free_port()
    command = [require("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with run_server(command, port) as server:
        server.url = f"redis://127.0.0.1:{port}"
        yield server
