"""The files of a review, as they were sent."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.go_folders import is_go_file
from refdesk.common.golang import MAX_REVIEW_BYTES, MAX_REVIEW_FILES, SourceFile
from refdesk.godoc.packages.gomod import is_import_path

UNNAMED = ""
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)
_PACKAGE_CLAUSE = re.compile(r"^\s*package\s+\w", re.MULTILINE)
_IMPORT = re.compile(r'^(?:import\s+|\s+)(?:[\w.]+\s+)?"([^"\s]+)"', re.MULTILINE)
_MAX_NAME_CHARS = 250


@dataclass(frozen=True)
class GoCode:
    """Files are named from the module's root. Unless `is_whole`, there is one, to be read alone."""

    reviewed: dict[str, str]
    # Neighbours in the same folders, and packages that are there only to be imported.
    others: dict[str, str] = field(default_factory=dict)
    is_whole: bool = False
    # The module's folder, when the code was read from the project.
    root: Path | None = None
    # What to call a file in the answer, where that is not its name here.
    shown: dict[str, str] = field(default_factory=dict)
    # Files of the reviewed packages that were not read, each with the reason.
    unread: dict[str, str] = field(default_factory=dict)

    def show(self, name: str) -> str:
        return self.shown.get(name, name)


def refusal(message: str) -> RefdeskError:
    return RefdeskError(Code.TOOL_ERROR, message)


def regular(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def sent_text(text: str, called: str) -> str:
    if "\0" in text:
        raise refusal(f"{called} has NUL characters. If the file is UTF-16, send it as UTF-8.")
    text = regular(text)
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def line_count(text: str) -> int:
    return text.removesuffix("\n").count("\n") + 1


def is_fragment(text: str) -> bool:
    return not _PACKAGE_CLAUSE.search(text)


def tidy_name(name: str) -> str:
    """With forward slashes, and no needless dots."""
    name = name.strip().strip("\"'`").replace("\\", "/")
    if not name.isprintable():
        raise refusal(f"{name[:200]!r} is not a file's name.")
    return re.sub(r"(?i)\.go$", ".go", posixpath.normpath(name))


def check_size(sizes: Sequence[int], called: str) -> None:
    if len(sizes) > MAX_REVIEW_FILES or sum(sizes) > MAX_REVIEW_BYTES:
        raise RefdeskError(
            Code.TOO_LARGE,
            f"{called} has {len(sizes):,} files and {sum(sizes) / 2**20:.1f} MB, and the limit is "
            f"{MAX_REVIEW_FILES} files and {MAX_REVIEW_BYTES // 2**20} MB. Review fewer at a time.",
        )


def sent_files(files: Sequence[SourceFile]) -> tuple[GoCode, str]:
    """The Go files among them, and the text of go.mod if that is one of them."""
    check_size([len(file.content.encode(errors="replace")) for file in files], "'files'")
    reviewed: dict[str, str] = {}
    others: dict[str, str] = {}
    go_mod, seen = "", set()
    for file in files:
        name = tidy_name(file.path)
        if re.match(r"/|\.\.(/|$)|[A-Za-z]:", name):
            raise refusal(f"Give each path in 'files' from the module's root, not as {name[:200]}.")
        if name.lower() in seen:
            raise refusal(f"'files' has {name[:200]} twice.")
        seen.add(name.lower())
        if name == "go.mod":
            go_mod = file.content
        elif name.endswith("/go.mod"):
            raise refusal(f"'files' has {name[:200]}. Send one module, with paths from its root.")
        elif is_go_file(name):
            _check_name(name)
            (others if file.context else reviewed)[name] = sent_text(file.content, name)
    if not reviewed:
        raise refusal("'files' has no Go file to review. Each path must end in .go.")
    return GoCode(reviewed, others, is_whole=True), go_mod


def _check_name(name: str) -> None:
    folder = posixpath.dirname(name)
    is_fit = not folder or (is_import_path(folder) and ".go/" not in name)
    if not is_fit or len(name.encode()) > _MAX_NAME_CHARS:
        raise refusal(f"{name[:200]} cannot be a file of a Go package. Rename it or its folder.")


def implied_module(files: Mapping[str, str], foreign: Collection[str]) -> str:
    """The path by which the files import one another, unless it is one of `foreign`."""
    folders = {posixpath.dirname(name) for name in files} - {""}
    imports = {
        (posixpath.dirname(name), path)
        for name, text in files.items()
        for path in _IMPORT.findall(text.partition("\nfunc ")[0])
    }
    votes = Counter(
        module
        for importer, path in sorted(imports)
        for slash in re.finditer("/", path[:_MAX_NAME_CHARS])
        if path[slash.end() :] in folders and path[slash.end() :] != importer
        if is_import_path(module := path[: slash.start()]) and module not in foreign
    )
    return max(votes, key=lambda module: (votes[module], -len(module)), default="")
