"""Finds the programs of the `python` extra, and names the Python versions that they know."""

import functools
import re
from importlib.metadata import PackageNotFoundError, files
from pathlib import Path
from typing import Literal

from refdesk.common.errors import Code, RefdeskError

NOT_INSTALLED = (
    "Python documentation and review need the `python` extra. Install refdesk again with it, "
    "such as by `pipx install --force '.[python]'` in its clone, and restart the server. Or set "
    "PYDOC_URL to a pydoc service."
)
# Those that ty has the standard library's stubs for, oldest first.
PYTHON_VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")
LATEST_PYTHON = PYTHON_VERSIONS[-1]


@functools.cache
def find_program(name: Literal["ty", "ruff"]) -> Path:
    """The one installed with refdesk. One on PATH could be a project's, or of any version."""
    try:
        installed = files(name) or []
    except PackageNotFoundError:
        installed = []
    for file in installed:
        if file.name in (name, f"{name}.exe"):
            return Path(file.locate()).resolve()
    raise RefdeskError(Code.UNAVAILABLE, NOT_INSTALLED)


def minor_of(python_version: str) -> int:
    return int(python_version.split(".")[1])


def nearest_known(python_version: str) -> str:
    """The nearest of `PYTHON_VERSIONS`, or the latest if no version is given."""
    minor = minor_of(python_version or LATEST_PYTHON)
    return min(PYTHON_VERSIONS, key=lambda each: abs(minor_of(each) - minor))


def parse_python_version(text: str) -> str:
    """3.12, from that or from 3.12.4, py312, python3.12 and the like."""
    match = re.fullmatch(
        r"(?:c?python|py|cp|v)?\s*3\.?(\d{1,2})(?:\.[\w*]+)?t?", text.strip().lower()
    )
    if not match:
        message = f"The Python version must look like 3.12, not {text.strip()[:50]!r}."
        raise RefdeskError(Code.TOOL_ERROR, message)
    return f"3.{int(match[1])}"
