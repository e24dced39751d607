"""Collects what a project's lock files, requirements files and build settings ask for."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import Any

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from refdesk.common.errors import RefdeskError
from refdesk.pydoc.packages.build_settings import MALFORMED, READERS, BuildSettings, table
from refdesk.pydoc.packages.markers import applies, oldest_python, pinned_version, requirement_from
from refdesk.pydoc.programs import parse_python_version

LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
REQUIREMENTS_FILES = ("requirements*.txt", "*-requirements.txt", "requirements/*.txt")
ARCHIVE_SUFFIXES = (".whl", ".zip", ".tar.gz", ".tar.bz2", ".tgz")
_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[ =]*([^\s:]+)")
# The keys by which the tools say that something does not come from an index.
_PATH_KEYS = ("path", "editable", "directory", "virtual")
_ELSEWHERE_KEYS = frozenset({*_PATH_KEYS, "archive", "file", "git", "url", "vcs", "workspace"})


@dataclass
class Declarations:
    python_version: str = ""
    build: BuildSettings = field(default_factory=BuildSettings)
    pyproject: dict[str, Any] = field(default_factory=dict)
    requirements: dict[str, Requirement] = field(default_factory=dict)
    unlisted: set[str] = field(default_factory=set)
    # The relative paths, or patterns for them, of other projects whose source it uses.
    folders: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Set when pyproject.toml says where distributions come from, but is not valid TOML.
    has_unread_indexes: bool = False

    def require(self, requirement: Requirement) -> None:
        """The first that applies wins, but a later one may add extras or narrow it to a pin."""
        name = canonicalize_name(requirement.name)
        if requirement.url:
            self.unlisted.add(name)
            return
        first = self.requirements.setdefault(name, requirement)
        if first is requirement or not self._applies(requirement):
            return
        pin = pinned_version(requirement.specifier)
        narrows = not first.specifier or (pin and first.specifier.contains(pin, prereleases=True))
        merged = Requirement(str(requirement if narrows or not self._applies(first) else first))
        merged.extras = first.extras | requirement.extras
        self.requirements[name] = merged

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def _applies(self, requirement: Requirement) -> bool:
        return applies(requirement.marker, self.python_version)


def read_declarations(files: Mapping[str, str], python_version: str = "") -> Declarations:
    """`files` are texts by their path in the project. One that is broken gives a note."""
    found = Declarations(python_version)

    def read(name: str, reader: Callable[[Declarations, str, str], None]) -> None:
        try:
            if text := files.get(name, "").removeprefix("\ufeff"):
                reader(found, name, text)
        except (RefdeskError, *MALFORMED):
            # The error's own text could quote a line that holds a password.
            found.note(f"{name} could not be read in full, so other versions may be used.")

    read(".python-version", _read_python_version)
    for name in READERS:
        read(name, _read_build_settings)
    found.python_version = found.python_version or oldest_python(found.build.requires_python)
    for name in LOCK_FILES:
        read(name, _read_pipfile_lock if name == "Pipfile.lock" else _read_lock)
    listed = sorted(filter(is_requirements_file, files), key=lambda name: (len(name), name))
    for name in listed:
        read(name, _read_requirements)
        for included in included_files(name, files.get(name, "")):
            if included not in files:
                found.note(f"{included} is not at hand, so other versions may be used.")
            elif included not in listed:
                listed.append(included)
    for name in READERS:
        read(name, _read_dependencies)
    read("pyproject.toml", _read_tools)
    for name in found.unlisted:
        found.requirements.pop(name, None)
    return found


def is_requirements_file(path: str) -> bool:
    return any(fnmatch(path.lower(), pattern) for pattern in REQUIREMENTS_FILES)


def included_files(name: str, text: str) -> list[str]:
    """The paths in the project of what a requirements file takes in with `-r` or `-c`."""
    targets = (_INCLUDE.fullmatch(line) for line in requirement_lines(text))
    folder = posixpath.dirname(name)
    return [posixpath.normpath(posixpath.join(folder, each[1])) for each in targets if each]


def requirement_lines(text: str) -> list[str]:
    """The lines of a requirements file, joined where continued, without comments and hashes."""
    lines = re.sub(r"\\[ \t]*\r?\n", " ", text.removeprefix("\ufeff")).splitlines()
    lines = [re.split(r"(?:^|\s)#|\s--hash[= ]", line, maxsplit=1)[0].strip() for line in lines]
    return [line for line in lines if line]


def _read_python_version(found: Declarations, _: str, text: str) -> None:
    if not found.python_version and (version := re.search(r"(?<![\d.])3\.\d+", text)):
        found.python_version = parse_python_version(version[0])


def _read_build_settings(found: Declarations, name: str, text: str) -> None:
    if name == "pyproject.toml":
        found.has_unread_indexes = bool(re.search(r"tool\.(uv\.index|\w+\.source)|index-url", text))
        found.pyproject, found.has_unread_indexes = tomllib.loads(text), False
    found.build.add(READERS[name](text))
    if python := table(found.pyproject, "tool.poetry.dependencies.python"):
        found.build.add(BuildSettings(requires_python=_from_poetry(python.split("|")[0])))


def _read_lock(found: Declarations, _: str, text: str) -> None:
    data, pins = tomllib.loads(text), []
    for package in data.get("package") or data.get("packages") or ():
        source = package.get("source", {})
        # Poetry calls any index but the public one "legacy".
        origin = {} if source.get("type") == "legacy" else package | source
        if not _is_elsewhere(found, package["name"], origin):
            markers = package.get("resolution-markers") or [package.get("marker")]
            markers += [package.get("markers")]
            conditions = [Marker(marker) for marker in markers if isinstance(marker, str)]
            fits = not conditions or any(applies(each, found.python_version) for each in conditions)
            pins.append((fits, Version(package["version"]), package["name"]))
    # A lock file may hold a version for each Python or platform.
    for _fits, version, name in sorted(pins, reverse=True):
        found.require(Requirement(f"{name}=={version}"))


def _read_pipfile_lock(found: Declarations, _: str, text: str) -> None:
    data = json.loads(text)
    _read_python_version(found, "", table(data, "_meta.requires").get("python_version", ""))
    for name, package in (table(data, "develop") | table(data, "default")).items():
        if not _is_elsewhere(found, name, package):
            found.require(Requirement(name + package.get("version", "")))


def _read_requirements(found: Declarations, name: str, text: str) -> None:
    for line in requirement_lines(text):
        target = re.sub(r"^(?:-e|--editable)[ =]*", "", line)
        if target.startswith("-"):
            if target.startswith(("-i", "--index-url")):
                found.note(
                    f"The index that {name} names is not asked. Set PIP_INDEX_URL to use it."
                )
            continue
        requirement = requirement_from(target)
        if requirement and (requirement.url or not (target != line or _is_archive(target))):
            found.require(requirement)
        elif target != line or target.startswith(".") or "/" in target or _is_archive(target):
            found.unlisted.add(_name_at(target))
            found.folders += [target.partition("[")[0]] * ("://" not in target)
        else:
            found.note(f"{name} has a line that is not a requirement, which was left out.")


def _read_dependencies(found: Declarations, name: str, text: str) -> None:
    for line in READERS[name](text).requires:
        plain = re.sub(r"(?: ;| and) extra == '[^']*'$", "", line)
        requirement = requirement_from(plain)
        is_optional = plain != line and requirement and not requirement.url
        first = requirement and found.requirements.get(canonicalize_name(requirement.name))
        # An extra may pin the oldest versions, for tests, and nothing says that it is in use.
        if is_optional and requirement and first:
            first.extras |= requirement.extras
        else:
            _read_requirements(found, name, plain)


def _read_tools(found: Declarations, name: str, _: str) -> None:
    data = found.pyproject
    for dependency, sources in table(data, "tool.uv.sources").items():
        for source in as_list(sources):
            _is_elsewhere(found, dependency, source)
    found.folders += map(str, table(data, "tool.uv.workspace.members"))
    for dependency, options in poetry_dependencies(data):
        if not _is_elsewhere(found, dependency, options):
            extras = ",".join(options.get("extras", ()))
            allowed = _from_poetry(options.get("version", "").split("|")[-1])
            found.require(Requirement(f"{dependency}[{extras}]{allowed}"))
    groups = [*table(data, "dependency-groups").values(), table(data, "tool.uv.dev-dependencies")]
    lines = (line for group in groups for line in group if isinstance(line, str))
    _read_requirements(found, name, "\n".join(lines))


def poetry_dependencies(pyproject: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    poetry = table(pyproject, "tool.poetry")
    groups = [table(group, "dependencies") for group in (poetry, *table(poetry, "group").values())]
    return [
        (name, {"version": options} if isinstance(options, str) else options)
        for group in (*groups, table(poetry, "dev-dependencies"))
        for name, choices in group.items()
        for options in as_list(choices)
        if name != "python"
    ]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_elsewhere(found: Declarations, name: str, source: Mapping[str, Any]) -> bool:
    if _ELSEWHERE_KEYS.isdisjoint(source):
        return False
    found.unlisted.add(canonicalize_name(name))
    found.folders += [path for key in _PATH_KEYS if isinstance(path := source.get(key), str)]
    return True


def _from_poetry(constraint: str) -> str:
    specifiers = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*(\d[\w.*+!]*)", constraint):
        if operator in ("^", "~"):
            release = Version(version).release
            nonzero = next((place for place, part in enumerate(release) if part), len(release) - 1)
            kept = release[: nonzero + 1 if operator == "^" else 2]
            specifiers += [f">={version}", f"=={'.'.join(map(str, kept))}.*"]
        else:
            specifiers.append(f"{'==' if operator in ('', '=') else operator}{version}")
    return ",".join(specifiers)


def _is_archive(target: str) -> bool:
    return target.lower().endswith(ARCHIVE_SUFFIXES)


def _name_at(location: str) -> str:
    """The name of the distribution at a URL or path, as far as that tells."""
    if egg := re.search(r"[#&]egg=([\w.-]+)", location):
        return canonicalize_name(egg[1])
    last = re.split(r"[#?;\[]", location)[0].rstrip("/ ").rpartition("/")[2]
    return canonicalize_name(re.split(r"@|\.git\b|-\d", last)[0])
