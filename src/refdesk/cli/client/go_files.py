"""Reads the Go files that `refdesk review` sends: each with its package, and what that imports."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from refdesk.cli.client.reading import (
    STDIN,
    UnreadableFile,
    as_files,
    fits,
    read_bytes,
    refuse_empty,
)
from refdesk.common.go_folders import go_files, module_root, packages_under

_MODULE = re.compile(r'^\W*module\s+"?([^\s"]+)', re.MULTILINE)
_PACKAGE = re.compile(r"^\ufeff?[ \t]*package\s+(\w+?)(?:_test)?\b", re.MULTILINE)
_MAIN = re.compile(r"^func main\(", re.MULTILINE)


def subjects(given: str) -> list[str]:
    """A folder, or the packages' folders that folder/... stands for."""
    if Path(given).name != "...":
        return [given]
    if folders := [str(path) for path in packages_under(Path(given).parent) if go_files(path)]:
        return folders
    raise UnreadableFile(f"{given} matches no Go package and no Python file.")


def review_arguments(subject: str, go_mod: str | None, is_local: bool) -> dict[str, Any]:
    """For stdin, the nearest go.mod is the working directory's."""
    # As for Go itself, a linked file belongs to the module in which the link lies.
    path = Path(os.path.abspath(subject))  # noqa: PTH100
    is_folder = subject != STDIN and os.path.isdir(path)  # noqa: PTH112
    folder = path if is_folder else path.parent
    root = module_root(folder)
    manifest = go_mod or (root and str(root / "go.mod"))
    arguments = {"go_mod": _read(manifest)} if manifest else {}
    if is_folder:
        texts = {folder / file.name: _read(str(file)) for file in go_files(Path(subject))}
        if not texts:
            raise UnreadableFile(
                f"{subject} has no Go files and no Python files. Try {Path(subject, '...')}"
            )
        reviewed = set(texts)
    else:
        text = _read(subject)
        refuse_empty(subject, text)
        texts, reviewed = _read_all(go_files(folder)), {path}
        if path not in texts or not _is_package(text, list(texts.values()), bool(root)):
            named = {"filename": path.name} if path.suffix == ".go" and not root else {}
            return arguments | named | {"file_content": text}
    if (
        is_local
        and root
        and root == module_root(Path.cwd())
        and not any(map(Path.is_symlink, texts))
    ):
        return {"path": str(path)} | (arguments if go_mod else {})
    if root and (module := _MODULE.search(arguments["go_mod"])):
        for package in _imported(module[1], root, texts):
            sizes = [len(text.encode()) for text in (texts | package).values()]
            texts |= package if fits(sizes) else {}
    return arguments | {"files": as_files(texts, reviewed, root or folder)}


def _is_package(text: str, folder: list[str], is_in_module: bool) -> bool:
    """Outside a module a folder may hold anything, such as programs of one file each."""
    if not _PACKAGE.search(text) or is_in_module:
        return bool(_PACKAGE.search(text))
    names = {found[1] if (found := _PACKAGE.search(each)) else "" for each in folder}
    return len(folder) > 1 and len(names) == 1 and len(list(filter(_MAIN.search, folder))) < 2


def _imported(module: str, root: Path, texts: dict[Path, str]) -> Iterator[dict[Path, str]]:
    """The module's packages that the texts import, the nearest first, without their tests."""
    quoted = re.compile(rf'"{re.escape(module)}((?:/[\w~+-][\w.~+-]*)*)"')
    seen, waiting = {file.parent for file in texts}, list(texts.values())
    for text in waiting:
        for inner in quoted.findall(text.partition("\nfunc ")[0]):
            folder = root / inner.lstrip("/")
            if folder not in seen and module_root(folder) == root:
                seen.add(folder)
                files = [file for file in go_files(folder) if not file.name.endswith("_test.go")]
                yield (package := _read_all(files))
                waiting += package.values()


def _read_all(files: list[Path]) -> dict[Path, str]:
    texts = {}
    for file in files:
        with suppress(OSError):
            texts[file] = file.read_bytes().decode(errors="replace")
    return texts


def _read(file: str) -> str:
    try:
        return read_bytes(file).decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{file}:{line}: not UTF-8, which Go requires. Save the file as UTF-8."
        raise UnreadableFile(message) from None
