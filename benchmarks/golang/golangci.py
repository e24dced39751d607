"""golangci-lint, with the linters that match a review's. It is GPL, and is only run as a peer."""

import functools
import os
import subprocess
import sys
from pathlib import Path

_PACKAGE = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0"


@functools.cache
def _program():
    program = Path(sys.executable).with_name("golangci-lint")
    if not program.exists():
        environment = os.environ | {"GOBIN": str(program.parent)}
        subprocess.run(["go", "install", _PACKAGE], env=environment, check=True)
    return program


def run(folder):
    """Gives its report, as JSON, on the package in a folder."""
    command = [_program(), "run", f"--config={Path(__file__).with_name('golangci.yml')}", "."]
    environment = os.environ | {"CGO_ENABLED": "0"}
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True
    ).stdout
