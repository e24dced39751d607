"""Reads the files of a review from the user's project, and from nowhere else."""

import os
import posixpath
from dataclasses import replace
from pathlib import Path

from refdesk.apis.review.project_folder import ProjectFolder, is_tree
from refdesk.apis.review.request import CodeFiles, check_size, regular, tidy_name
from refdesk.common.errors import refusal
from refdesk.common.go_folders import go_files, is_go_file, module_root, packages_under
from refdesk.godoc.packages.gomod import is_import_path

_MAX_PACKAGE_BYTES = 50 * 2**20


class ProjectCode:
    def __init__(self, working_directory: Path) -> None:
        start = working_directory.resolve()
        self._folder = ProjectFolder(start, module_root(start), module_root(start, "go.work"))
        self._top = self._folder.top

    def at_path(self, path: str) -> CodeFiles:
        name = tidy_name(path, ".go")
        found = self._folder.existing(name)
        if found.is_dir():
            folders = list(packages_under(found)) if is_tree(name) else [found]
            wanted = [file for folder in folders for file in go_files(folder)]
        else:
            wanted = [found] if is_go_file(found.name) and found.is_file() else []
        if not wanted:
            raise refusal(f"'path' names no Go file. {self._where_else(found)}")
        check_size([file.stat().st_size for file in wanted], "'path'")
        code = self._packages(wanted)
        if not code.reviewed:
            unread, reason = next(iter(code.unread.items()))
            raise refusal(f"{code.show(unread)} was not read: {reason}.")
        return code

    def around(self, filename: str, text: str) -> CodeFiles | None:
        """The text in the place of a file, if that place is in one of the project's modules."""
        found = self._folder.locate(filename)
        root = module_root(found.parent) if found else None
        if not (found and root and is_go_file(found.name)):
            return None
        name = found.relative_to(root).as_posix()
        if "/" in name and not is_import_path(posixpath.dirname(name)):
            return None
        code = self._packages([found])
        unread = {file: reason for file, reason in code.unread.items() if file != name}
        shown = code.shown | {name: filename}
        return replace(code, reviewed={name: text}, shown=shown, unread=unread)

    def _where_else(self, folder: Path) -> str:
        modules = [
            f"{os.path.relpath(go_mod.parent, self._folder.start)}/..."
            for pattern in ("*/go.mod", "*/*/go.mod")
            for go_mod in sorted(folder.glob(pattern))
        ]
        if modules:
            return f"Name one module at a time: {', '.join(modules[:10])}"
        return "Name a .go file, a package's folder, or folder/... for all the packages below it."

    def _packages(self, wanted: list[Path]) -> CodeFiles:
        root = module_root(wanted[0].parent) or Path(
            os.path.commonpath([file.parent for file in wanted])
        )
        code, chosen = CodeFiles({}, is_whole=True, root=root), set(wanted)
        for folder in dict.fromkeys(file.parent for file in wanted):
            texts, unread = read_folder(folder, self._top or root, with_tests=True)
            if folder != root and not is_import_path(folder.relative_to(root).as_posix()):
                unread = dict.fromkeys([*texts, *unread], "Go cannot import a folder of that name")
            for base in [*texts, *unread]:
                name = (folder / base).relative_to(root).as_posix()
                code.shown[name] = (folder / base).relative_to(self._top or root).as_posix()
                if base in unread:
                    code.unread[name] = unread[base]
                else:
                    (code.reviewed if folder / base in chosen else code.others)[name] = texts[base]
        return code


def read_folder(folder: Path, top: Path, with_tests: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each Go file that lies within `top`, and why each other one was not read."""
    texts, unread, room = {}, {}, _MAX_PACKAGE_BYTES
    for file in go_files(folder):
        if file.name.endswith("_test.go") and not with_tests:
            continue
        try:
            if not file.resolve().is_relative_to(top):
                unread[file.name] = "it is a link that leaves the project"
            elif (room := room - file.stat().st_size) < 0:
                unread[file.name] = f"its package is over {_MAX_PACKAGE_BYTES // 2**20} MB"
            else:
                texts[file.name] = regular(file.read_bytes().decode())
        except UnicodeDecodeError:
            unread[file.name] = "it is not UTF-8, which Go requires"
        except OSError as error:
            unread[file.name] = str(error.strerror)
    return texts, unread
