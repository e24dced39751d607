"""A process that clears up after its parent, however the parent ends. `processes.py` starts it.

Each line of its input is JSON: `[true, X]` to watch X, or `[false, X]` to forget it. X is a process
group's number or a folder's path. The input ends when the parent does, even by SIGKILL.
"""

import json
import os
import shutil
import signal
import sys
from contextlib import suppress


def kill_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def main() -> None:
    watched: set[int | str] = set()
    for line in sys.stdin:
        # The parent may have died in the middle of a line.
        with suppress(ValueError):
            watch, target = json.loads(line)
            (watched.add if watch else watched.discard)(target)
    for target in watched:
        if isinstance(target, int):
            kill_group(target)
    # Twice, because a child may finish one last write while it is being killed.
    for target in [*watched, *watched]:
        if isinstance(target, str):
            shutil.rmtree(target, ignore_errors=True)


if __name__ == "__main__":
    main()
