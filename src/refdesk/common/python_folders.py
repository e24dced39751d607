"""Finds Python's files and projects on disk."""

# Unlike pathlib's, the tests of os.path take a folder that may not be read for an absent one.
# ruff: noqa: PTH110, PTH113
import os
from collections.abc import Iterator
from pathlib import Path

MODULE_SUFFIXES = (".py", ".pyi", ".pyx")
# All that is kept of a package and may be read. A Cython module has parts in the other two.
SOURCE_SUFFIXES = (*MODULE_SUFFIXES, ".pxi", ".pxd")
_PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile")
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_NOT_SOURCE = ("__pycache__", "__pypackages__", "dist-packages", "node_modules", "site-packages")
_BUILD_OUTPUT = ("_build", "build", "dist")


def is_python_file(name: str) -> bool:
    return name.lower().endswith((".py", ".pyi"))


def project_root(folder: Path) -> Path | None:
    """The nearest folder that describes a project. A package's own setup.py describes none."""
    for each in (folder, *folder.parents):
        markers = _PROJECT_MARKERS[:1] if _is_package(each) else _PROJECT_MARKERS
        if any(os.path.isfile(each / marker) for marker in markers):
            return each
    return None


def python_files_under(top: Path) -> Iterator[Path]:
    """What a folder covers: no linked folders, environments or build output, and nothing hidden."""
    for parent, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if _is_source(Path(parent, name)))
        for name in sorted(names):
            file = Path(parent, name)
            if is_python_file(name) and not name.startswith(".") and os.path.isfile(file):
                yield file


def _is_source(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _NOT_SOURCE:
        return False
    if folder.name in _BUILD_OUTPUT and not (_is_package(folder) or _is_package(folder.parent)):
        return False
    return not any(os.path.exists(folder / marker) for marker in _ENVIRONMENT_MARKERS)


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")
