"""A request to review Python, checked and made regular."""

import asyncio
import os
import posixpath
import tokenize
from dataclasses import dataclass, replace
from pathlib import Path

from refdesk.apis.review.project_folder import ProjectFolder
from refdesk.apis.review.request import (
    MAX_NAME_BYTES,
    UNNAMED,
    CodeFiles,
    check_request,
    check_size,
    lone_text,
    named_files,
    sent_text,
    tidy_name,
)
from refdesk.common.errors import refusal
from refdesk.common.language_service import ReviewRequest, SourceFile
from refdesk.common.python_folders import is_python_file, project_root, python_files_under
from refdesk.pydoc.packages.model import Project
from refdesk.pydoc.packages.requirements import (
    is_project_file,
    parse_requirements,
    project_from_files,
)
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import nearest_known, parse_python_version

_SUFFIXES = (".py", ".pyi")
_MAX_INNER_PROJECTS = 30


@dataclass(frozen=True)
class Submission:
    code: CodeFiles
    hint: str
    model_name: str
    project: Project
    # What the caller or the project asks for, or empty.
    asked_python: str
    # The folders among the reviewed ones that hold a project of their own.
    inner_projects: tuple[str, ...] = ()

    @property
    def python_version(self) -> str:
        """The nearest to it that can be checked."""
        return nearest_known(self.asked_python)

    def doubt_of_version(self, file: str, is_standard: bool) -> str:
        """Why a library that lacks a name may not be the version that a file runs with."""
        if not is_standard:
            is_inner = any(file.startswith(f"{each}/") for each in self.inner_projects)
            return "its folder names versions of its own" if is_inner else ""
        is_other = self.asked_python not in ("", self.python_version)
        return f"Python {self.asked_python} may differ" if is_other else ""


async def read_submission(
    request: ReviewRequest, packages: Packages, working_directory: Path | None
) -> Submission:
    """Without a `working_directory`, no file of this machine's is read."""
    request = check_request(request, "requirements")
    explicit = request.python_version.strip() and parse_python_version(request.python_version)
    if request.files:
        code, manifests = await asyncio.to_thread(_sent_files, request.files)
        sent = await asyncio.to_thread(project_from_files, manifests, explicit)
        project = _with_sent(await packages.project(), sent)
    else:
        code = await asyncio.to_thread(_named_code, request, working_directory)
        project = await packages.project(code.root and _common_folder(code.root, code))
    asked_python = explicit or project.python_version
    required = await asyncio.to_thread(parse_requirements, request.requirements, asked_python)
    if required:
        # What is installed would go before a requirement, unless it is dropped.
        installed = {
            name: each
            for name, each in project.installed.items()
            if name not in required or required[name].specifier.contains(each.version, True)
        }
        requirements = {**project.requirements, **required}
        project = replace(project, installed=installed, requirements=requirements)
    inner = await _inner_projects(packages, code, project) if request.path else ()
    return Submission(code, request.hint, request.model_name, project, asked_python, inner)


async def _inner_projects(packages: Packages, code: CodeFiles, outer: Project) -> tuple[str, ...]:
    """Those that ask for other versions than the project around them."""
    assert code.root
    root = code.root
    folders = sorted({each for name in code.reviewed for each in (root / name).parents})
    below = [each for each in folders if (outer.root or root) in each.parents]
    described = await asyncio.to_thread(lambda: list(filter(_has_project_file, below)))
    inner = []
    for folder in described[:_MAX_INNER_PROJECTS]:
        project = await packages.project(folder)
        if project.installed != outer.installed or any(
            name not in outer.installed and outer.requirements.get(name) != each
            for name, each in project.requirements.items()
        ):
            inner.append(folder.relative_to(root).as_posix())
    return tuple(inner)


def _has_project_file(folder: Path) -> bool:
    return any(is_project_file(each.name) for each in folder.iterdir())


def _common_folder(root: Path, code: CodeFiles) -> Path:
    return root / posixpath.commonpath(list(map(posixpath.dirname, code.reviewed)))


def _with_sent(local: Project, sent: Project) -> Project:
    """The project that the server runs in counts, unless the sent files describe another."""
    own_names, unlisted = local.own_names | sent.own_names, local.unlisted | sent.unlisted
    if sent.requirements:
        return replace(sent, own_names=own_names, unlisted=unlisted, indexes=local.indexes)
    return replace(
        local,
        python_version=sent.python_version or local.python_version,
        standard_source=None if sent.python_version else local.standard_source,
        own_names=own_names,
        unlisted=unlisted,
        notes=sent.notes,
    )


def _sent_files(files: tuple[SourceFile, ...]) -> tuple[CodeFiles, dict[str, str]]:
    code, manifests = CodeFiles({}, is_whole=True), {}
    for name, file in named_files(files, "project", *_SUFFIXES):
        # A requirements file may take in one of any name.
        if is_project_file(name) or name.endswith((".txt", ".in")):
            manifests[name] = file.content
        if not is_python_file(name):
            continue
        if len(name.encode()) > MAX_NAME_BYTES or any(map(is_python_file, name.split("/")[:-1])):
            raise refusal(f"{name[:200]} cannot be a Python file's path. Rename it or its folder.")
        (code.others if file.context else code.reviewed)[name] = sent_text(file.content, name)
    if not code.reviewed:
        raise refusal("'files' has no Python file to review. Each path must end in .py or .pyi.")
    return code, manifests


def _named_code(request: ReviewRequest, working_directory: Path | None) -> CodeFiles:
    start = working_directory and working_directory.resolve()
    folder = ProjectFolder(start, project_root(start)) if start else None
    if request.path:
        if folder is None:
            raise refusal(
                "'path' works only over stdio: this server cannot see your files. "
                "Send their text as 'files', with pyproject.toml or requirements.txt."
            )
        return _code_at(folder, tidy_name(request.path))
    text = lone_text(request.file_content, "Python", ".py")
    if not request.filename.strip():
        return CodeFiles({UNNAMED: text})
    name = tidy_name(request.filename, *_SUFFIXES)
    found = folder and is_python_file(name) and folder.locate(name)
    if folder and folder.top and found and os.path.isdir(found.parent):  # noqa: PTH112
        inside = found.relative_to(folder.top).as_posix()
        is_saved = os.path.isfile(found)  # noqa: PTH113
        return CodeFiles({inside: text}, is_whole=is_saved, root=folder.top, shown={inside: name})
    return CodeFiles({name: text})


def _code_at(folder: ProjectFolder, path: str) -> CodeFiles:
    found = folder.existing(path)
    assert folder.top
    if found.is_dir():
        wanted = list(python_files_under(found))
    else:
        wanted = [found] if is_python_file(found.name) and found.is_file() else []
    if not wanted:
        raise refusal("'path' names no Python file. Name a .py file, or a folder that has some.")
    check_size([file.stat().st_size for file in wanted], "'path'")
    code = CodeFiles({}, is_whole=True, root=folder.top)
    for file in wanted:
        name = file.relative_to(folder.top).as_posix()
        try:
            if not name.isprintable():
                code.unread[ascii(name)] = "its name cannot be printed"
            elif not file.resolve().is_relative_to(folder.top):
                code.unread[name] = "it is a link that leaves the project"
            else:
                with tokenize.open(file) as source:
                    code.reviewed[name] = source.read()
        except (SyntaxError, UnicodeError, LookupError):
            code.unread[name] = "it is neither UTF-8 nor in an encoding that it declares"
        except OSError as error:
            code.unread[name] = str(error.strerror)
    if not code.reviewed:
        raise refusal(code.unread_warnings()[0])
    return code
