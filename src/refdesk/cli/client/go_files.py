"""Reads the files that `refdesk review` sends."""

import os
import sys
from pathlib import Path

STDIN = "-"


class UnreadableFile(Exception):
    """The message names the file and the cause."""


def review_arguments(file: str, go_mod: str | None) -> dict[str, str]:
    """For stdin, the nearest go.mod is the working directory's."""
    arguments = {"file_content": _read(file)}
    if not arguments["file_content"].strip():
        raise UnreadableFile(f"{'stdin' if file == STDIN else file} is empty.")
    if go_mod := go_mod or _nearest_go_mod(file):
        arguments["go_mod"] = _read(go_mod)
    return arguments


def _nearest_go_mod(file: str) -> str | None:
    # As for Go itself, a linked file belongs to the module in which the link lies.
    candidates = (folder / "go.mod" for folder in Path(os.path.abspath(file)).parents)  # noqa: PTH100
    return next((str(path) for path in candidates if path.is_file()), None)


def _read(file: str) -> str:
    try:
        return (sys.stdin.buffer.read() if file == STDIN else Path(file).read_bytes()).decode()
    except IsADirectoryError:
        raise UnreadableFile(f"{file} is a folder. Name its files: {Path(file, '*.go')}") from None
    except OSError as error:
        raise UnreadableFile(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{file}:{line}: not UTF-8, which Go requires. Save the file as UTF-8."
        raise UnreadableFile(message) from None
