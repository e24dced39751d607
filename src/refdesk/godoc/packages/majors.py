"""A module's major versions, each of which has an import path of its own."""

import re
from collections.abc import AsyncIterator

from refdesk.godoc.packages.modules import Module, Modules, Release

MAJOR_SUFFIX = re.compile(r"[./]v(\d+)$")
# A module that moved has only its later majors at the new path, so the next few may be absent.
_NEAR_STEPS = (1, 2, 3, 4)
# Some modules have dozens of majors.
_FAR_STEPS = (*_NEAR_STEPS, 8, 16, 32)
_MAX_ROUNDS = 10


def major_of(version: str) -> int:
    digits = version.removeprefix("v").partition(".")[0]
    return int(digits) if digits.isdecimal() else 0


def path_for_major(module_path: str, major: int) -> str:
    base = MAJOR_SUFFIX.sub("", module_path)
    if base.startswith("gopkg.in/"):
        return f"{base}.v{major}"
    return f"{base}/v{major}" if major > 1 else base


def any_version(module_path: str) -> str:
    """One that go.mod may require of a module that it also replaces."""
    suffix = MAJOR_SUFFIX.search(module_path)
    is_major = suffix and ("/" in suffix[0] or module_path.startswith("gopkg.in/"))
    return f"v{suffix[1] if suffix and is_major else 0}.0.0"


async def newer_majors(modules: Modules, module: Module) -> AsyncIterator[Release]:
    """Yields ever newer major versions, skipping some. The last one is the newest.

    A proxy lists no major versions, so each must be asked for. A caller that runs out of time
    keeps the best answer so far.
    """
    major = max(1, major_of(module.version))
    steps: tuple[int, ...] = _NEAR_STEPS
    for _ in range(_MAX_ROUNDS):
        queries = [(path_for_major(module.path, major + step), "latest") for step in steps]
        found = [release for release in await modules.ask(queries) if not release.error]
        if not found:
            return
        yield found[-1]
        major = major_of(found[-1].version)
        steps = _FAR_STEPS if len(found) >= len(_NEAR_STEPS) else _NEAR_STEPS
