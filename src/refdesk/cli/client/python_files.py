"""Reads the Python files that `refdesk review` sends, and the project's modules that they use."""

# Unlike pathlib's, os.path takes a name that is too long for an absent one, and keeps links.
# ruff: noqa: PTH100, PTH112, PTH113
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from refdesk.apis.review.project_folder import ProjectFolder
from refdesk.cli import output
from refdesk.cli.client.reading import (
    STDIN,
    UnreadableFile,
    as_files,
    fits,
    read_bytes,
    refuse_empty,
)
from refdesk.common.python_folders import is_python_file, project_root, python_files_under

_MANIFESTS = (
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    ".python-version",
    "requirements*.txt",
    "*-requirements.txt",
    "requirements/*.txt",
    "pylock.toml",
    "uv.lock",
    "poetry.lock",
    "pdm.lock",
    "Pipfile.lock",
)
# Not `ast`, which knows only this Python's syntax. A false match sends one file too many at most.
_IMPORT = re.compile(
    r"\b(?:from[ \t]++(\.*+)([\w.]*+)[ \t]++)?import\b[ \t]*+"
    r"(\((?:#.*+|[\w\s,])*+|(?:\\\n|[\w., \t])*+)"
)
_MODULE_FILES = ("{}.pyi", "{}.py", "{}/__init__.pyi", "{}/__init__.py")


def subjects(folder: Path) -> list[str]:
    """The folder, or its parts if it is too large for one review."""
    files = list(python_files_under(folder))
    if fits([file.stat().st_size for file in files]):
        return [str(folder)]
    parts = dict.fromkeys(folder / file.relative_to(folder).parts[0] for file in files)
    return [each for part in parts for each in (subjects(part) if part.is_dir() else [str(part)])]


def requirements_text(given: list[str]) -> str:
    """Each is a requirement, or a file of them."""
    lines = []
    for each in given:
        is_file = os.path.isfile(each) or each.lower().endswith((".txt", ".in"))
        lines.append(read_bytes(each).decode("utf-8-sig", "replace") if is_file else each)
    return "\n".join(lines)


def review_arguments(subject: str, filename: str | None, is_local: bool) -> dict[str, Any]:
    """`filename` says where the text of stdin, or of a script without an extension, belongs."""
    is_folder = subject != STDIN and os.path.isdir(subject)
    is_saved = is_folder or (is_python_file(subject) and not filename)
    name = subject if is_saved else filename or f"{'stdin' if subject == STDIN else subject}.py"
    path = Path(os.path.abspath(name))
    folder = path if is_folder else path.parent
    root = project_root(folder)
    if is_folder:
        files = list(python_files_under(path))
    else:
        files, text = [path], _read(subject)
        if not is_saved:
            refuse_empty(subject, text)
    if is_local and _is_own(root, path) and not any(map(os.path.islink, files)):
        return {"path": str(path)} if is_saved else {"filename": name, "file_content": text}
    texts = {file: _read(str(file)) for file in files} if is_folder else {path: text}
    root = root or _import_root(folder)
    _add_context(subject, texts, root)
    return {"files": as_files(texts, set(files), root)}


def as_typed(name: str, subject: str) -> str:
    """A finding's file, which is named from the project's root, as the user can open it."""
    folder, parts = Path(os.path.abspath(subject)).parts, Path(name).parts
    for shared in range(min(len(folder), len(parts) - 1), -1, -1):
        file = Path(subject, *parts[shared:])
        if folder[len(folder) - shared :] == parts[:shared] and os.path.isfile(file):
            return str(file)
    return name


def _is_own(root: Path | None, path: Path) -> bool:
    """Whether a service that starts in the working directory takes the path for its project's."""
    here = Path.cwd()
    if root != project_root(here) or path != path.resolve():
        return False
    top = ProjectFolder(here, root).top
    return bool(top and _import_root(path).is_relative_to(top))


def _import_root(path: Path) -> Path:
    folders = (path, *path.parents) if os.path.isdir(path) else path.parents
    return next((each for each in folders if not os.path.isfile(each / "__init__.py")), path)


def _add_context(subject: str, texts: dict[Path, str], root: Path) -> None:
    """Adds the files that name versions, and then the imported modules, the nearest first."""
    sizes = [len(text.encode()) for text in texts.values()]
    manifests = [file for pattern in _MANIFESTS for file in sorted(root.glob(pattern))]
    waiting, left_out = [*texts], []
    seen = set(waiting)

    def add(file: Path) -> None:
        seen.add(file)
        with suppress(OSError):
            text = file.read_bytes().decode("utf-8-sig", "replace")
            if fits([*sizes, size := len(text.encode())]):
                texts[file] = text
                sizes.append(size)
                waiting.append(file)
            else:
                left_out.append(file.relative_to(root))

    for file in manifests:
        if file not in seen:
            add(file)
    for importer in waiting:
        for file in _imported(importer, texts[importer], root):
            if file not in seen:
                add(file)
    if left_out:
        output.remark(
            f"{subject}: {len(left_out)} of the files that it needs, such as {left_out[0]}, do not "
            "fit in one review, so findings about them may be wrong. Review less at a time."
        )


def _imported(importer: Path, text: str, root: Path) -> Iterator[Path]:
    """The files within `root` that the text may import, and those of the packages around it."""
    if not is_python_file(importer.name):
        return
    tops = dict.fromkeys((_import_root(importer), root, root / "src"))
    wanted = [(root, importer.parent.relative_to(root).parts)]
    for dots, module, names in _IMPORT.findall(text.replace("\r\n", "\n")):
        bases = importer.parents[len(dots) - 1 : len(dots)] if dots else tops
        for name in ["", *re.findall(r"\w[\w.]*", names)]:
            wanted += [(base, tuple(filter(None, f"{module}.{name}".split(".")))) for base in bases]
    for base, parts in dict.fromkeys(wanted):
        for part in parts:
            files = [base / pattern.format(part) for pattern in _MODULE_FILES]
            yield from (each for each in files if os.path.isfile(each) and root in each.parents)
            if not os.path.isdir(base := base / part):
                break


def _read(file: str) -> str:
    try:
        return decode_source(read_bytes(file))
    except (SyntaxError, UnicodeDecodeError, LookupError):
        message = f"{file}: not UTF-8, nor in an encoding that it declares. Save the file as UTF-8."
        raise UnreadableFile(message) from None
