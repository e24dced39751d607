"""The files of a review, as they were sent."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from refdesk.apis.review.request import MAX_NAME_BYTES, CodeFiles, named_files, sent_text
from refdesk.common.errors import refusal
from refdesk.common.go_folders import is_go_file
from refdesk.common.language_service import SourceFile
from refdesk.godoc.packages.gomod import is_import_path

_PACKAGE_CLAUSE = re.compile(r"^\s*package\s+\w", re.MULTILINE)
_IMPORT = re.compile(r'^(?:import\s+|\s+)(?:[\w.]+\s+)?"([^"\s]+)"', re.MULTILINE)


def is_fragment(text: str) -> bool:
    return not _PACKAGE_CLAUSE.search(text)


def sent_files(files: Sequence[SourceFile]) -> tuple[CodeFiles, str]:
    """The Go files among them, and the text of go.mod if that is one of them."""
    reviewed: dict[str, str] = {}
    others: dict[str, str] = {}
    go_mod = ""
    for name, file in named_files(files, "module", ".go"):
        if name == "go.mod":
            go_mod = file.content
        elif name.endswith("/go.mod"):
            raise refusal(f"'files' has {name[:200]}. Send one module, with paths from its root.")
        elif is_go_file(name):
            _check_name(name)
            (others if file.context else reviewed)[name] = sent_text(file.content, name)
    if not reviewed:
        raise refusal("'files' has no Go file to review. Each path must end in .go.")
    return CodeFiles(reviewed, others, is_whole=True), go_mod


def _check_name(name: str) -> None:
    folder = posixpath.dirname(name)
    is_fit = not folder or (is_import_path(folder) and ".go/" not in name)
    if not is_fit or len(name.encode()) > MAX_NAME_BYTES:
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
        for slash in re.finditer("/", path[:MAX_NAME_BYTES])
        if path[slash.end() :] in folders and path[slash.end() :] != importer
        if is_import_path(module := path[: slash.start()]) and module not in foreign
    )
    return max(votes, key=lambda module: (votes[module], -len(module)), default="")
