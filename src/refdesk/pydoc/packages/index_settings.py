"""Reads which package indexes the user's and the project's settings name for pip, uv and Poetry."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.registries import PYPI_HOST
from refdesk.pydoc.packages.build_settings import MALFORMED, table
from refdesk.pydoc.packages.declarations import Declarations, as_list, poetry_dependencies
from refdesk.pydoc.packages.metadata import read_text
from refdesk.pydoc.packages.model import Index, Indexes

_PUBLIC = Index(f"https://{PYPI_HOST}/simple")
_PIP_OPTIONS = ("index-url", "extra-index-url", "no-index", "find-links", "cert")


@dataclass(frozen=True)
class IndexSettings:
    # uv's variables override a project's settings. Its files, and all of pip's settings, do not.
    overriding: Indexes
    general: Indexes
    certificates: str
    netrc: Path

    def indexes_for(self, name: str, project: Indexes) -> tuple[Index, ...]:
        """In the order in which they are asked. The public one never goes before another."""
        places = (self.overriding, project, self.general)
        default = next((place.default for place in places if place.default), _PUBLIC)
        indexes = [index for place in places for index in place.others]
        indexes += [default, *project.supplements]
        indexes = [index for each, index in project.assigned if each == name][:1] or indexes
        if any(place.is_off for place in places):
            indexes = [index for index in indexes if index.is_flat]
        return tuple(sorted(dict.fromkeys(indexes), key=lambda index: index == _PUBLIC))


def read_index_settings(environment: Mapping[str, str]) -> IndexSettings:
    variables = {name: value.strip() for name, value in environment.items() if value.strip()}
    home = Path(variables.get("HOME") or os.path.expanduser("~"))  # noqa: PTH111
    pip_options: dict[str, str] = {}
    for file in _pip_files(variables, home):
        pip_options |= _read(file, _pip_options)
    given = {name: variables.get(f"PIP_{name.upper().replace('-', '_')}") for name in _PIP_OPTIONS}
    pip_variables = {name: value for name, value in given.items() if value}
    uv_variables = {
        "index-url": variables.get("UV_DEFAULT_INDEX") or variables.get("UV_INDEX_URL"),
        "extra-index-url": [
            url for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL") for url in _words(variables, name)
        ],
    }
    uv_files = [
        _read(file, partial(_from_uv_toml, file.parent)) for file in _uv_files(variables, home)
    ]
    unset = {name: value for name, value in pip_options.items() if name not in pip_variables}
    return IndexSettings(
        overriding=_from_uv(uv_variables, Path()),
        general=_merged([_from_pip(pip_variables), *uv_files, _from_pip(unset)]),
        certificates=(pip_options | pip_variables).get("cert", ""),
        netrc=Path(variables.get("NETRC") or home / ".netrc"),
    )


def project_indexes(found: Declarations, root: Path | None, uv_toml: str = "") -> Indexes:
    """Settings that cannot be read turn the indexes off, lest a private name go to a public one."""
    try:
        if found.has_unread_indexes:
            raise ValueError("pyproject.toml is broken")
        uv = table(found.pyproject, "tool.uv") | tomllib.loads(uv_toml)
        return _merged([_from_uv(uv, root or Path()), _from_poetry(found.pyproject)])
    except MALFORMED:
        found.notes.append("The project's index settings could not be read, so no index is asked.")
        return Indexes(is_off=True)


def _pip_files(variables: Mapping[str, str], home: Path) -> list[Path]:
    """A later one overrides an earlier one."""
    named = variables.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    if sys.platform == "win32":
        folders = [Path(variables.get(name, home), "pip") for name in ("PROGRAMDATA", "APPDATA")]
        shared, own, name = folders[:1], [home / "pip", folders[1]], "pip.ini"
    else:
        places = variables.get("XDG_CONFIG_DIRS", "/etc/xdg").split(os.pathsep)
        shared = [*(Path(place, "pip") for place in places), Path("/etc")]
        shared.append(Path("/Library/Application Support/pip"))
        own = [home / ".pip", _config_home(variables, home) / "pip"]
        own.append(home / "Library/Application Support/pip")
        name = "pip.conf"
    # As in pip, a named file stands in for the user's.
    folders = [*shared, *([] if named and Path(named).is_file() else own), Path(sys.prefix)]
    return [folder / name for folder in folders] + ([Path(named)] if named else [])


def _uv_files(variables: Mapping[str, str], home: Path) -> list[Path]:
    if named := variables.get("UV_CONFIG_FILE"):
        return [Path(named)]
    if _is_true(variables.get("UV_NO_CONFIG", "")):
        return []
    return [_config_home(variables, home) / "uv" / "uv.toml", Path("/etc/uv/uv.toml")]


def _config_home(variables: Mapping[str, str], home: Path) -> Path:
    return Path(variables.get("XDG_CONFIG_HOME") or variables.get("APPDATA") or home / ".config")


def _read(file: Path, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(read_text(file) if os.access(file, os.F_OK) else "")
    except (OSError, *MALFORMED):
        # The error's own text could quote a line that holds a password.
        message = f"The package index settings in {file} could not be read. Correct that file."
        raise RefdeskError(Code.UNAVAILABLE, message) from None


def _pip_options(text: str) -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    sections = [parser[name] for name in ("global", "install") if name in parser]
    return {key.replace("_", "-"): value for each in sections for key, value in each.items()}


def _from_pip(options: Mapping[str, str]) -> Indexes:
    lists = {name: _words(options, name) for name in ("extra-index-url", "find-links")}
    is_off = _is_true(options.get("no-index", ""))
    return _from_uv({**options, **lists, "no-index": is_off}, Path())


def _from_uv_toml(folder: Path, text: str) -> Indexes:
    return _from_uv(tomllib.loads(text), folder)


def _from_uv(options: Mapping[str, Any], folder: Path) -> Indexes:
    options = {**options.get("pip", {}), **options}
    default = _index(url, folder) if (url := options.get("index-url")) else None
    named, others = {}, []
    for entry in options.get("index", ()):
        index = named[entry.get("name")] = _index(entry["url"], folder, entry.get("format"))
        if entry.get("default"):
            default = index
        elif not entry.get("explicit"):
            others.append(index)
    others += [_index(url, folder) for url in as_list(options.get("extra-index-url", []))]
    others += [_index(url, folder, "flat") for url in as_list(options.get("find-links", []))]
    assigned = [
        (canonicalize_name(name), named[source["index"]])
        for name, sources in options.get("sources", {}).items()
        for source in as_list(sources)
        if "index" in source and source["index"] in named
    ]
    return Indexes(default, tuple(others), (), tuple(assigned), bool(options.get("no-index")))


def _from_poetry(pyproject: Mapping[str, Any]) -> Indexes:
    named, primary, supplements = {}, [], []
    for source in table(pyproject, "tool.poetry.source"):
        index = _index(source["url"], Path()) if "url" in source else _PUBLIC
        named[source["name"].lower()] = index
        priority = source.get("priority", "secondary" if source.get("secondary") else "primary")
        if priority in ("primary", "default"):
            primary.append(index)
        elif priority != "explicit":
            supplements.append(index)
    assigned = [
        (canonicalize_name(name), named[source])
        for name, options in poetry_dependencies(pyproject)
        if (source := options.get("source", "").lower()) in named
    ]
    # Any primary source takes the place of the public index.
    default = primary[-1] if primary else None
    return Indexes(default, tuple(primary), tuple(supplements), tuple(assigned))


def _merged(places: Iterable[Indexes]) -> Indexes:
    merged = Indexes()
    for place in places:
        merged = replace(
            merged,
            default=merged.default or place.default,
            others=merged.others + place.others,
            supplements=merged.supplements + place.supplements,
            assigned=merged.assigned + place.assigned,
            is_off=merged.is_off or place.is_off,
        )
    return merged


def _index(location: str, folder: Path, layout: str | None = None) -> Index:
    # uv's variables may give an index a name: internal=https://...
    location = re.sub(r"^[\w-]+=", "", location.strip())
    if "://" not in location:
        location = (folder / os.path.expanduser(location)).absolute().as_uri()  # noqa: PTH111
    return Index(location, True) if layout == "flat" else Index(location.rstrip("/"))


def _words(options: Mapping[str, str], name: str) -> list[str]:
    return options.get(name, "").split()


def _is_true(text: str) -> bool:
    return text.lower() in ("1", "true", "yes", "on")
