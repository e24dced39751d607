"""Finds Go's files, packages and modules on disk, by the go command's rules."""

# Unlike pathlib's, the tests of os.path take a folder that may not be read for an absent one.
# ruff: noqa: PTH113
import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

_NOT_PACKAGES = ("testdata", "vendor", "node_modules")


def is_go_file(name: str) -> bool:
    return name.endswith(".go") and not posixpath.basename(name).startswith((".", "_"))


def go_files(folder: Path) -> list[Path]:
    _, _, names = next(os.walk(folder), ("", [], []))
    files = (folder / name for name in sorted(names) if is_go_file(name))
    return list(filter(os.path.isfile, files))


def module_root(folder: Path, marker: str = "go.mod") -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.isfile(each / marker)), None)


def packages_under(top: Path) -> Iterator[Path]:
    """What folder/... covers: no links, no other modules, and nothing hidden or vendored."""
    for parent, folders, _ in os.walk(top):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "_")) and name not in _NOT_PACKAGES
            if not os.path.isfile(Path(parent, name, "go.mod"))
        )
        yield Path(parent)
