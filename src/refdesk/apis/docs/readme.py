"""The README beside a package, as a quotation that nothing in it can end."""

import re
from contextlib import suppress
from pathlib import Path

_NAMES = ("readme.md", "readme.markdown", "readme", "readme.txt", "readme.rst", "readme.adoc")
_MAX_BYTES = 500_000
# A picture, linked or not, as Markdown writes it.
_BADGE = re.compile(
    r"\[?!\[[^\[\]]{0,200}\][(\[][^\s()\[\]]{0,500}[)\]](?:\][(\[][^\s()\[\]]{0,500}[)\]])?"
)


def read_readme(directory: Path) -> list[str]:
    """Its lines, each marked as quoted, so that they stay so wherever an answer is cut."""
    with suppress(OSError):
        files = {file.name.lower(): file for file in directory.iterdir()}
        for name in _NAMES:
            # In a project, a link could lead to any file on the machine.
            if name in files and files[name].is_file() and not files[name].is_symlink():
                with files[name].open("rb") as file:
                    return quoted(file.read(_MAX_BYTES + 1))
    return []


def quoted(content: bytes) -> list[str]:
    text = content[:_MAX_BYTES].decode("utf-8-sig", errors="replace").strip()
    lines = [f"> {line}".rstrip() for line in text.splitlines() if not _is_badges(line)]
    if len(content) > _MAX_BYTES:
        lines += ["", f"The README is cut at {_MAX_BYTES:,} bytes. The module's source has it all."]
    return lines


def _is_badges(line: str) -> bool:
    return "![" in line and not _BADGE.sub("", line).strip()
