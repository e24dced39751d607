"""Runs the `refdesk` command as a person does: into a pipe, or on a terminal."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.support.processes import REFDESK, environment

TOKEN = "a-token-for-tests"


def run_refdesk(*words, stdin="", cwd=None, **settings):
    return subprocess.run(
        [*REFDESK, *words],
        input=stdin,
        cwd=cwd,
        env=environment(**settings),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def on_terminal(*words, **settings):
    """All that the command writes to a terminal."""
    screen, terminal = pty.openpty()
    env = environment(**{"TERM": "xterm", "COLUMNS": 100, "NO_COLOR": "", **settings})
    written = b""
    with subprocess.Popen([*REFDESK, *words], stdout=terminal, stderr=terminal, env=env):
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                written += chunk
    os.close(screen)
    return written.decode()


def without(folder, *modules):
    """Settings under which importing these modules fails, as in an image that lacks them."""
    blocks = f"import sys\nsys.modules.update(dict.fromkeys({modules!r}))\n"
    (folder / "sitecustomize.py").write_text(blocks)
    return {"PYTHONPATH": folder}


def without_python_extra(folder, *modules):
    """As `without`, and ty and ruff seem not to be installed."""
    settings = without(folder, *modules)
    with (folder / "sitecustomize.py").open("a") as script:
        script.write("import importlib.metadata\nimportlib.metadata.files = lambda name: None\n")
    return settings
