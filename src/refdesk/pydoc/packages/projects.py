"""Finds the project around a folder, and reads it again only when it has changed."""

import asyncio
import os
import stat
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from refdesk.apis.memory_cache import Limit, MemoryCache
from refdesk.pydoc.packages.build_settings import (
    READERS,
    BuildSettings,
    build_settings_in,
    import_root,
)
from refdesk.pydoc.packages.declarations import (
    LOCK_FILES,
    REQUIREMENTS_FILES,
    Declarations,
    included_files,
    read_declarations,
)
from refdesk.pydoc.packages.import_names import known_providers
from refdesk.pydoc.packages.index_settings import project_indexes
from refdesk.pydoc.packages.installed import (
    Interpreter,
    Site,
    environment_candidates,
    interpreter_at,
    read_site,
)
from refdesk.pydoc.packages.metadata import read_text
from refdesk.pydoc.packages.model import Distribution, Project
from refdesk.pydoc.packages.modules import modules_in

_MARKERS = (*READERS, *LOCK_FILES, "requirements*.txt", ".venv", "venv/pyvenv.cfg")
_SHARED_FILES = (*LOCK_FILES, ".python-version", "uv.toml")
# An installer makes a folder first and fills it afterwards, which the folder above does not show.
_SETTLING_SECONDS = 2
_MOST_FOLDERS = 200
_MOST_FILES = 200


class _Watch:
    """Remembers the state of files and folders from before they were read."""

    def __init__(self) -> None:
        self._states: dict[str, tuple[int, int, int] | None] = {}
        self._is_settled = True

    def add(self, *paths: Path) -> None:
        for path in map(str, paths):
            state = self._states.setdefault(path, _state(path))
            if state and abs(time.time() - state[0] / 1e9) < _SETTLING_SECONDS:
                self._is_settled = False

    def is_current(self) -> bool:
        return self._is_settled and all(_state(path) == was for path, was in self._states.items())


class Projects:
    def __init__(self, project_dir: Path, variables: Mapping[str, str]) -> None:
        self._project_dir = project_dir
        self._variables = variables
        self._projects = MemoryCache[Path, tuple[_Watch, Project]](Limit(100))
        self._sites: dict[Path, tuple[_Watch, Site]] = {}
        self._reading = asyncio.Lock()

    async def around(self, folder: Path | None) -> Project:
        folder = folder or self._project_dir
        if (known := self._projects.get(folder)) and known[0].is_current():
            return known[1]
        async with self._reading:
            watch = _Watch()
            project = await asyncio.to_thread(self._read, folder, watch)
            equals = (each for _, each in self._projects.values() if each == project)
            self._projects[folder] = watch, (project := next(equals, project))
        return project

    def _read(self, folder: Path, watch: _Watch) -> Project:
        try:
            if roots := _roots(folder := folder.resolve(), watch):
                return self._read_project(roots, [], watch)
            top = self._project_dir.resolve()
            top = top if folder.is_relative_to(top) else folder
            is_loose = folder != top and not (folder / "__init__.py").is_file()
            return self._read_project([top], [folder] * is_loose, watch)
        except (OSError, ValueError, RuntimeError) as error:
            return Project(folder, notes=(f"The project could not be read: {error}.",))

    def _read_project(self, roots: list[Path], loose: list[Path], watch: _Watch) -> Project:
        """`loose` are further folders of the project's own modules."""
        root, notes = roots[0], list[str]()
        interpreter = self._interpreter(roots, watch)
        sites = [self._site(folder, watch) for folder in interpreter.site_folders]
        files = _read_files(roots, watch, notes)
        found = read_declarations(files, interpreter.python_version)
        shared = found
        if len(roots) > 1:
            watch.add(outer := roots[-1] / "pyproject.toml")
            shared = read_declarations({outer.name: read_text(outer)})
        indexes = project_indexes(shared, roots[-1], files.get("uv.toml", ""))
        installed = {
            name: _with_modules(each, watch) if each.origin == "project" else each
            for site in reversed(sites)
            for name, each in site.distributions.items()
        }
        own = _own_code(root, found.build, watch)
        for folder in _other_projects(roots, found):
            own += _own_code(folder, build_settings_in(folder), watch)[:1]
        for folder in (*loose, *(folder for site in sites for folder in site.folders)):
            own += [_with_modules(Distribution(folder.name, "", folder, (), "project"), watch)]
        own = [replace(own[0], requires=tuple(map(str, found.requirements.values()))), *own[1:]]
        names = {canonicalize_name(found.build.name), *_own_names(own, installed, found)} - {""}
        notes += [*found.notes, *shared.notes, *(note for site in sites for note in site.notes)]
        return Project(
            root=root,
            python_version=found.python_version,
            standard_source=interpreter.standard_source,
            source_roots=tuple(dict.fromkeys(each.root for each in own)),
            own_names=frozenset(names),
            installed=installed,
            requirements=found.requirements,
            own=tuple(each for each in own if each.modules),
            unlisted=frozenset(found.unlisted.union(shared.unlisted, *(s.unlisted for s in sites))),
            indexes=indexes,
            notes=tuple(dict.fromkeys(notes)),
        )

    def _interpreter(self, roots: list[Path], watch: _Watch) -> Interpreter:
        for folder in environment_candidates(roots, self._variables):
            watch.add(folder / "pyvenv.cfg")
            if interpreter := interpreter_at(folder):
                watch.add(folder, *interpreter.site_folders)
                return interpreter
        return Interpreter()

    def _site(self, folder: Path, watch: _Watch) -> Site:
        known = self._sites.get(folder)
        if not (known and known[0].is_current()):
            (own_watch := _Watch()).add(folder)
            known = self._sites[folder] = own_watch, read_site(folder)
        return known[1]


def _state(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path takes as long again)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _roots(folder: Path, watch: _Watch) -> list[Path]:
    """The project's folder, and after it that of the uv workspace which it may be a member of."""
    roots: list[Path] = []
    for each in (folder, *folder.parents):
        # What lies in the home folder, or in one that anybody may write to, is no project's.
        is_common = each == Path(os.path.expanduser("~")) or _is_public(each)  # noqa: PTH111
        if is_common and each != folder:
            break
        watch.add(each)
        # A package's own setup.py or requirements.txt describes no project.
        markers = ("pyproject.toml",) if (each / "__init__.py").is_file() else _MARKERS
        if not roots and any(any(each.glob(marker)) for marker in markers):
            roots.append(each)
        elif roots and "[tool.uv.workspace]" in read_text(each / "pyproject.toml"):
            return [*roots, each]
        if (each / ".git").exists() or (roots and (each / "uv.lock").exists()):
            break
    return roots


def _is_public(folder: Path) -> bool:
    return folder.is_dir() and bool(folder.stat().st_mode & stat.S_ISVTX)


def _read_files(roots: list[Path], watch: _Watch, notes: list[str]) -> dict[str, str]:
    paths = {name: root / name for root in reversed(roots) for name in _SHARED_FILES}
    paths |= {name: roots[-1] / name for name in _SHARED_FILES if not paths[name].exists()}
    for pattern in (*READERS, *REQUIREMENTS_FILES):
        paths |= {path.relative_to(roots[0]).as_posix(): path for path in roots[0].glob(pattern)}
    files: dict[str, str] = {}
    pending = list(paths.items())
    for name, path in pending:
        if name not in files and len(files) < _MOST_FILES and path.is_file():
            watch.add(path, path.parent)
            try:
                files[name] = read_text(path)
            except OSError as error:
                notes.append(f"{name} could not be read: {error.strerror or error}.")
            # A lock file can be megabytes long, and includes nothing.
            text = "" if name in LOCK_FILES else files.get(name, "")
            for included in included_files(name, text):
                if (roots[0] / included).resolve().is_relative_to(roots[-1]):
                    pending.append((included, roots[0] / included))
    return files


def _other_projects(roots: list[Path], found: Declarations) -> list[Path]:
    """The folders of workspace members, and of dependencies that are given by a path."""
    folders: list[Path] = []
    for path in dict.fromkeys(found.folders):
        for root in roots:
            with suppress(ValueError, NotImplementedError, OSError):
                is_pattern = "*" in path and "**" not in path
                matches = sorted(root.glob(path)) if is_pattern else [root / path]
                folders += [
                    match.resolve()
                    for match in matches
                    if any((match / name).is_file() for name in READERS)
                ]
    return [folder for folder in dict.fromkeys(folders) if folder != roots[0]][:_MOST_FOLDERS]


def _own_code(folder: Path, build: BuildSettings, watch: _Watch) -> list[Distribution]:
    """What lies in the folder of its packages, and then what lies loose beside that."""
    roots = dict.fromkeys((import_root(folder, build), folder))
    name = build.name or folder.name
    own = Distribution(name, build.version, folder, (), "project", build.summary)
    own = replace(own, requires_python=build.requires_python, requires=tuple(build.requires))
    return [_with_modules(replace(own, root=root), watch) for root in roots]


def _with_modules(distribution: Distribution, watch: _Watch) -> Distribution:
    watch.add(distribution.root)
    return replace(distribution, modules=modules_in(distribution.name, distribution.root))


def _own_names(
    own: list[Distribution], installed: Mapping[str, Distribution], found: Declarations
) -> Iterable[str]:
    """A folder without __init__.py, such as docker/, does not hide a dependency of that name."""
    foreign = {
        module.partition(".")[0]
        for each in installed.values()
        if each.origin != "project"
        for module in each.modules
    }
    for module in (module for each in own for module in each.modules):
        top = module.partition(".")[0]
        providers = {canonicalize_name(top), *known_providers(top)}
        is_required = any(
            name in providers or name.startswith(f"{top}-") for name in found.requirements
        )
        if top == module or not (top in foreign or is_required):
            yield canonicalize_name(top)
