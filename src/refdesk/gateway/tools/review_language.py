"""Chooses the language of a review, and says what that choice leaves out."""

# Unlike pathlib's, the tests of os.path take a name that is too long for an absent one.
# ruff: noqa: PTH112
import os
import posixpath
import re
from pathlib import Path
from typing import Literal, NamedTuple

from refdesk.apis.review.project_folder import ProjectFolder, is_tree
from refdesk.apis.review.request import tidy_name
from refdesk.common.errors import refusal
from refdesk.common.go_folders import go_files, is_go_file, module_root, packages_under
from refdesk.common.language_service import ReviewRequest
from refdesk.common.python_folders import is_python_file, project_root, python_files_under

Language = Literal["Go", "Python"]

NOT_REVIEWED: dict[Language, str] = {
    "Go": "A review is of one language, so the Go files were not reviewed. "
    "Name them in another call, without 'python_version' and 'requirements'.",
    "Python": "A review is of one language, so the Python files were not reviewed. "
    "Call again with 'python_version' or 'requirements', and no Go argument.",
}
_ARGUMENTS: dict[Language, tuple[str, ...]] = {
    "Go": ("go_mod", "go_version"),
    "Python": ("requirements", "python_version"),
}
# The first such line decides. Go's raw strings and comments may hold anything, so they count as Go.
_TELLING_LINE = re.compile(
    r"""^[\ufeff \t]*+(?:
        (?P<Python>```py | \#!.*python | \"\"\" | (?:async\ )?def\ \w+[(\[] | class\ \w+[(:\[]
            | from\ [\w.]++\ import\b | import\ [\w.]++(?:,|\ as\ |[ \t]*+(?:\#|\r?$)))
        | (?P<Go>package\ \w | func[\ (] | // | (?!```)[^#\n]*?(?:`|/\*))
    )""",
    re.MULTILINE | re.VERBOSE,
)


class Choice(NamedTuple):
    language: Language
    warnings: list[str]


def choose_language(request: ReviewRequest, project_dir: Path | None) -> Choice:
    """Reads the disk only for a `path`, and only inside the project of `project_dir`."""
    given = {
        language: [name for name in names if getattr(request, name)]
        for language, names in _ARGUMENTS.items()
    }
    asks_for_python = bool(given["Python"] and not given["Go"])
    if request.path:
        held = _held_by_path(request.path, project_dir, asks_for_python)
    elif request.files:
        held = _held_by_files(request)
    elif request.filename:
        held = [_named_language(tidy_name(request.filename))]
    else:
        held = [_nameless_language(request.file_content, asks_for_python)]
    language: Language = "Python" if asks_for_python and "Python" in held else held[0]
    other: Language = "Python" if language == "Go" else "Go"
    warnings = [
        f"'{name}' was ignored, because this is a {language} review." for name in given[other]
    ]
    if other in held:
        warnings.append(NOT_REVIEWED[other])
    return Choice(language, warnings)


def language_of(name: str) -> Language | None:
    return "Go" if name.lower().endswith(".go") else "Python" if is_python_file(name) else None


def _named_language(filename: str) -> Language:
    if language := language_of(filename):
        return language
    raise refusal(
        "Only Go and Python are reviewed, and 'filename' does not end in .go, .py or .pyi: "
        f"{filename[:200]}"
    )


def _nameless_language(text: str, asks_for_python: bool) -> Language:
    line = _TELLING_LINE.search(text)
    if asks_for_python:
        return "Go" if line and (line["Go"] or "").startswith(("package", "func ")) else "Python"
    if line and line["Python"]:
        raise refusal(
            "This looks like Python, and code without a name is taken for Go. "
            "Give 'filename' too, such as main.py."
        )
    return "Go"


def _held_by_files(request: ReviewRequest) -> list[Language]:
    names = [tidy_name(file.path).lower() for file in request.files if not file.context]
    held = _held(any(map(is_go_file, names)), any(map(is_python_file, names)))
    if not held:
        raise refusal(
            "'files' has no Go file and no Python file to review. "
            "Each path must end in .go, .py or .pyi."
        )
    return held


def _held_by_path(path: str, project_dir: Path | None, asks_for_python: bool) -> list[Language]:
    """If it holds no code, the language whose service can best say what is wrong with it."""
    if project_dir is None:
        raise refusal(
            "'path' works only over stdio: this server cannot see your files. "
            "Send their text as 'files', with go.mod or pyproject.toml."
        )
    start, name = project_dir.resolve(), tidy_name(path)
    go_root, python_root = module_root(start), project_root(start)
    roots = filter(None, (go_root, module_root(start, "go.work"), python_root))
    project = ProjectFolder(start, *sorted(roots, reverse=True))
    found = project.locate(posixpath.dirname(name) if is_tree(name) else name)
    folder = found if found and os.path.isdir(found) else None
    if folder is None and (language := language_of(name)):
        return [language]
    held = held_by_folder(folder, is_tree(name)) if folder else []
    is_python_project = bool(python_root and not go_root)
    return held or ["Python" if asks_for_python or is_python_project else "Go"]


def held_by_folder(folder: Path, with_packages_below: bool) -> list[Language]:
    """The default comes first. To Go a plain folder is one package, and to Python a tree."""
    has_python = any(python_files_under(folder))
    if any(map(go_files, packages_under(folder) if with_packages_below else [folder])):
        return _held(True, has_python)
    has_go_below = any(map(go_files, packages_under(folder))) or any(
        any(folder.glob(pattern)) for pattern in ("*/go.mod", "*/*/go.mod")
    )
    # Go would refuse this path, and name the ones that it takes.
    return _held(has_go_below, has_python)[::-1]


def _held(has_go: bool, has_python: bool) -> list[Language]:
    found: dict[Language, bool] = {"Go": has_go, "Python": has_python}
    return [language for language, is_there in found.items() if is_there]
