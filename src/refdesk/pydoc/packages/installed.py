"""Finds a project's environment and reads what is installed in it. Its Python is never started."""

import json
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.utils import canonicalize_name

from refdesk.pydoc.packages.build_settings import MALFORMED, build_settings_in, import_root
from refdesk.pydoc.packages.metadata import described, egg_requirements, read_text
from refdesk.pydoc.packages.model import Distribution
from refdesk.pydoc.packages.modules import modules_of

ENVIRONMENT_FOLDERS = (".venv", "venv")


@dataclass(frozen=True)
class Interpreter:
    python_version: str = ""
    standard_source: Path | None = None
    site_folders: tuple[Path, ...] = ()


@dataclass
class Site:
    """What one site-packages folder holds."""

    # An editable one has its source as `root`. Its `modules` are left for the caller to find.
    distributions: dict[str, Distribution] = field(default_factory=dict)
    # The names of those that did not come from an index.
    unlisted: set[str] = field(default_factory=set)
    # Further folders of source that .pth files name.
    folders: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def environment_candidates(roots: list[Path], variables: Mapping[str, str]) -> list[Path]:
    """Where the environment of a project at one of `roots` may be, the likeliest first."""
    names = [variables.get("UV_PROJECT_ENVIRONMENT", "").strip(), *ENVIRONMENT_FOLDERS]
    folders = [root / name for root in roots for name in names if name]
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if active := variables.get(name, "").strip():
            folder = Path(active).resolve()
            # Tools such as `uv run` and `conda run` activate the environment that refdesk is in.
            is_ours = folder == Path(sys.prefix).resolve() and folder.parent not in roots
            is_base = name == "CONDA_PREFIX" and (
                variables.get("CONDA_DEFAULT_ENV") == "base" or (folder / "condabin").is_dir()
            )
            folders += [folder] * (not is_ours and not is_base)
    return folders


def interpreter_at(folder: Path) -> Interpreter | None:
    pairs = (line.partition("=") for line in read_text(folder / "pyvenv.cfg").splitlines())
    config = {key.strip().lower(): value.strip() for key, _, value in pairs}
    if not config and not (folder / "conda-meta").is_dir():
        return None
    named = [config.get("version_info", ""), config.get("version", "")]
    named += [path.name.removeprefix("python-") for path in folder.glob("conda-meta/python-3*")]
    named += [path.name.removeprefix("python") for path in folder.glob("lib/python3.*")]
    version = next((found[0] for text in named if (found := re.match(r"3\.\d+", text))), "")
    home = Path(config["home"]) if config.get("home") else folder
    prefixes = (folder, (folder / "bin" / "python").resolve().parent.parent, home.parent, home)
    libraries = [library for prefix in prefixes for library in _libraries(prefix, version)]
    standard = next((library for library in libraries if (library / "os.py").is_file()), None)
    visible = _libraries(folder, version)
    if standard and config.get("include-system-site-packages", "").lower() == "true":
        visible.append(standard)
    sites = dict.fromkeys((library / "site-packages").resolve() for library in visible)
    return Interpreter(version, standard, tuple(site for site in sites if site.is_dir()))


def read_site(folder: Path) -> Site:
    site = Site()
    entries = sorted(folder.iterdir())
    named = {file.name: _folders_named_in(file) for file in entries if file.suffix == ".pth"}
    for info in entries:
        # pip renames what it is about to remove to begin with a tilde.
        if info.suffix in (".dist-info", ".egg-info") and not info.name.startswith("~"):
            try:
                _read_distribution(site, info, named)
            except (OSError, *MALFORMED):
                site.notes.append(f"{info.name} in the project's environment could not be read.")
    taken = {distribution.root for distribution in site.distributions.values()}
    site.folders = [path for paths in named.values() for path in paths if path not in taken]
    return site


def with_readme(distribution: Distribution) -> Distribution:
    with suppress(OSError):
        if distribution.metadata_file:
            readme = described(distribution, read_text(distribution.metadata_file)).readme
            return replace(distribution, readme=readme)
    return distribution


def _libraries(prefix: Path, version: str) -> list[Path]:
    names = (f"lib/python{version}", f"lib/python{version}t", f"lib64/python{version}")
    return [prefix / name for name in (*names, f"lib/pypy{version}", "Lib")]


def _read_distribution(site: Site, info: Path, named: Mapping[str, list[Path]]) -> None:
    is_egg, root = info.suffix == ".egg-info", info.parent
    file = info / ("PKG-INFO" if is_egg else "METADATA") if info.is_dir() else info
    blank = Distribution("", "", root, (), "environment", metadata_file=file)
    found = replace(described(blank, read_text(file).partition("\n\n")[0]), readme="")
    if not (found.name and found.version):
        raise ValueError("no name or version")
    name = canonicalize_name(found.name)
    if is_egg and not found.requires:
        found = replace(found, requires=egg_requirements(read_text(info / "requires.txt")))
    paths = [line.partition(",")[0] for line in read_text(info / "RECORD").splitlines()]
    source = None
    if direct := json.loads(read_text(info / "direct_url.json") or "{}"):
        # conda records the folder in which it built a package of the index.
        if read_text(info / "INSTALLER").strip() != "conda":
            site.unlisted.add(name)
        if direct.get("dir_info", {}).get("editable"):
            project = Path(url2pathname(urlsplit(direct["url"]).path))
            folders = (folder for path in paths for folder in named.get(path, ()))
            source = next(folders, None) or import_root(project, build_settings_in(project))
    if source:
        found = replace(found, root=source, origin="project")
    else:
        found = replace(found, modules=modules_of(name, root, paths or _unrecorded(info, name)))
    site.distributions.setdefault(name, found)


def _unrecorded(info: Path, name: str) -> list[str]:
    """The files of a distribution that has no RECORD, as those of system packages often lack."""
    root = info.parent
    tops = read_text(info / "top_level.txt").split() or [name.replace("-", "_")]
    patterns = ("{}.*", "{}/*.py", "{}/*/__init__.py")
    files = (
        file
        for top in tops
        for pattern in patterns
        if top.isidentifier()
        for file in root.glob(pattern.format(top))
    )
    return [file.relative_to(root).as_posix() for file in files]


def _folders_named_in(pth: Path) -> list[Path]:
    """Python would run a line that begins with `import`. It names no folder, so it drops out."""
    with suppress(OSError, ValueError):
        lines = filter(None, map(str.strip, read_text(pth).splitlines()))
        paths = (os.path.realpath(pth.parent / line) for line in lines)
        folders = (Path(path) for path in paths if os.path.isdir(path))  # noqa: PTH112
        return [folder for folder in folders if folder != pth.parent]
    return []
