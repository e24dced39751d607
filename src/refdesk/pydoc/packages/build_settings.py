"""Reads what pyproject.toml, setup.cfg and setup.py say about a build, without running it."""

import ast
import configparser
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from refdesk.pydoc.packages.metadata import read_text

# What a file of the wrong syntax or shape raises while it is taken apart.
MALFORMED = (
    ValueError,
    TypeError,
    AttributeError,
    LookupError,
    SyntaxError,
    RecursionError,
    MemoryError,
    configparser.Error,
)
_LONGEST_SCRIPT_CHARS = 300_000


@dataclass
class BuildSettings:
    name: str = ""
    version: str = ""
    summary: str = ""
    requires_python: str = ""
    requires: list[str] = field(default_factory=list)
    # The folder of each package that is not where its name says. The key "" stands for all.
    package_dir: dict[str, str] = field(default_factory=dict)
    # The packages and modules that it lists, if it does.
    modules: list[str] = field(default_factory=list)

    def add(self, other: "BuildSettings") -> None:
        for key, value in vars(other).items():
            setattr(self, key, getattr(self, key) or value)


def table(data: Mapping[str, Any], path: str) -> Any:
    """The value at a dotted path of keys, or an empty table."""
    for key in path.split("."):
        data = data.get(key, {})
    return data


def from_pyproject(text: str) -> BuildSettings:
    data = tomllib.loads(text)
    project = table(data, "tool.poetry") | table(data, "project")
    requires = _strings(table(data, "project.dependencies"))
    for extra, lines in table(data, "project.optional-dependencies").items():
        for line in _strings(lines):
            name, _, marker = line.partition(";")
            requires.append(f"{name} ; {f'({marker}) and ' * bool(marker)}extra == '{extra}'")
    setuptools = table(data, "tool.setuptools")
    packages = setuptools.get("packages", {})
    hatch = _strings(table(data, "tool.hatch.build.targets.wheel.packages"))
    folders = [
        *_strings(table(packages, "find.where") if isinstance(packages, dict) else []),
        *(package.rstrip("/").rpartition("/")[0] for package in hatch),
        *(package.get("from") for package in table(data, "tool.poetry.packages")),
        table(data, "tool.maturin.python-source"),
        table(data, "tool.pdm.build.package-dir"),
        table(data, "tool.uv.build-backend.module-root"),
    ]
    roots = _strings(folders)
    return BuildSettings(
        name=_string(project.get("name")),
        version=_string(project.get("version")),
        summary=_string(project.get("description")),
        requires_python=_string(project.get("requires-python")),
        requires=requires,
        package_dir=_folders(setuptools.get("package-dir")) or ({"": roots[0]} if roots else {}),
        modules=_strings(packages) + _strings(setuptools.get("py-modules")),
    )


def from_setup_cfg(text: str) -> BuildSettings:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)

    def lines(option: str) -> list[str]:
        return _strings(parser.get("options", option, fallback="").splitlines())

    pairs = (line.rpartition("=") for line in lines("package_dir"))
    return BuildSettings(
        name=parser.get("metadata", "name", fallback=""),
        summary=parser.get("metadata", "description", fallback=""),
        requires_python=parser.get("options", "python_requires", fallback=""),
        requires=[line for line in lines("install_requires") if not line.startswith("file:")],
        package_dir={package.strip(): folder.strip() for package, _, folder in pairs},
    )


def from_setup_py(text: str) -> BuildSettings:
    """Only arguments that are literals, or names of literals, are understood."""
    tree = ast.parse(text if len(text) < _LONGEST_SCRIPT_CHARS else "")
    assigned = {
        target.id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    given: dict[str | None, object] = {}
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if getattr(call.func, "id", getattr(call.func, "attr", "")) == "setup":
            for keyword in call.keywords:
                with suppress(ValueError, TypeError):
                    value = assigned.get(getattr(keyword.value, "id", ""), keyword.value)
                    given[keyword.arg] = ast.literal_eval(value)
    packages = _strings(given.get("packages"))
    is_listed = packages or "packages" not in {getattr(node, "arg", "") for node in ast.walk(tree)}
    return BuildSettings(
        name=_string(given.get("name")),
        version=_string(given.get("version")),
        summary=_string(given.get("description")),
        requires_python=_string(given.get("python_requires")),
        requires=_strings(given.get("install_requires")),
        package_dir=_folders(given.get("package_dir")),
        modules=packages + _strings(given.get("py_modules")) if is_listed else [],
    )


READERS: dict[str, Callable[[str], BuildSettings]] = {
    "pyproject.toml": from_pyproject,
    "setup.cfg": from_setup_cfg,
    "setup.py": from_setup_py,
}


def build_settings_in(folder: Path) -> BuildSettings:
    """A file that cannot be read is passed over, as is a setup.py in Python 2."""
    settings = BuildSettings()
    for name, read in READERS.items():
        with suppress(OSError, *MALFORMED):
            settings.add(read(read_text(folder / name)))
    return settings


def import_root(folder: Path, settings: BuildSettings) -> Path:
    """The folder, at or below a project's, in which its packages lie."""
    if (named := folder_inside(folder, settings.package_dir.get("", ""))) and named != folder:
        return named
    module = settings.name.lower().replace("-", "_").partition(".")[0]
    if module and (folder / module / "__init__.py").is_file():
        return folder
    for root in (folder / "src", folder / "lib", folder / "python"):
        patterns = ("*.py", "*/*.py", "*/*/__init__.py")
        has_modules = any(any(root.glob(pattern)) for pattern in patterns)
        if has_modules and not (root / "__init__.py").is_file():
            return root
    return folder


def folder_inside(folder: Path, relative: str) -> Path | None:
    path = folder / relative
    is_inside = ".." not in path.parts[len(folder.parts) :] and path.is_relative_to(folder)
    return path if is_inside and len(relative) < 200 and path.is_dir() else None


def _string(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _strings(values: object) -> list[str]:
    return list(filter(None, map(_string, values))) if isinstance(values, list | tuple) else []


def _folders(value: object) -> dict[str, str]:
    pairs = value.items() if isinstance(value, dict) else ()
    return {_string(package): _string(folder) for package, folder in pairs}
