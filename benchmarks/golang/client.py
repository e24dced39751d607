"""Reviews of Go code, and the go command for comparison."""

import os
import subprocess

from benchmarks.client import call_until_ready


async def review(client, **arguments):
    """Calls again while tools are being built or imports compiled."""
    result = await call_until_ready(client, "code_review", arguments, "call again|being built")
    assert result["success"], result["error"]
    return result


def go(*arguments):
    return subprocess.run(["go", *arguments], capture_output=True, text=True, check=True).stdout


def go_in(folder, *arguments):
    environment = os.environ | {"CGO_ENABLED": "0", "GOWORK": "off", "GOFLAGS": "-mod=mod"}
    command = ["go", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
