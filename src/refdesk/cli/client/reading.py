"""What `refdesk review` needs in order to send the files of either language."""

import sys
from collections.abc import Collection
from pathlib import Path

from refdesk.common.language_service import MAX_REVIEW_BYTES, MAX_REVIEW_FILES

STDIN = "-"


class UnreadableFile(Exception):
    """The message names the file and the cause."""


def read_bytes(file: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if file == STDIN else Path(file).read_bytes()
    except OSError as error:
        raise UnreadableFile(f"{file}: {error.strerror}") from None


def refuse_empty(file: str, text: str) -> None:
    if not text.strip():
        raise UnreadableFile(f"{'stdin' if file == STDIN else file} is empty.")


def fits(sizes: Collection[int]) -> bool:
    """Whether one review takes files of these sizes in bytes."""
    return len(sizes) <= MAX_REVIEW_FILES and sum(sizes) <= MAX_REVIEW_BYTES


def as_files(
    texts: dict[Path, str], reviewed: Collection[Path], root: Path
) -> list[dict[str, str | bool]]:
    """The `files` argument, in which all that is not reviewed is context."""
    return [
        {"path": file.relative_to(root).as_posix(), "content": text}
        | ({} if file in reviewed else {"context": True})
        for file, text in texts.items()
    ]
