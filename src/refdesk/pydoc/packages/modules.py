"""Tells from the names of files which modules they let one import."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from packaging.utils import canonicalize_name

from refdesk.common.python_folders import MODULE_SUFFIXES
from refdesk.pydoc.packages.import_names import known_providers
from refdesk.pydoc.packages.model import Distribution

# What lies beside a distribution's modules in its source, and at times in its wheel.
ACCESSORIES = frozenset(
    {"bench", "benchmarks", "build", "ci", "conftest", "demo", "demos", "doc", "docs", "example"}
    | {"examples", "ez_setup", "noxfile", "samples", "scripts", "setup", "test", "testing"}
    | {"tests", "tools", "versioneer"}
)
# A plain libNAME.so is a C library.
_COMPILED = re.compile(r"\w+\.(?:abi3t?|cp|pypy)[\w-]*\.(?:so|pyd)|(?!lib)\w+\.so|\w+\.pyd")
_SHARES_ITS_PATH = re.compile(rb"extend_path|declare_namespace")
_HAS_OWN_NAMES = re.compile(rb"^(?:def |class |from \.|__version__)", re.M)
_NOT_SOURCE = frozenset({"__pycache__", "build", "dist", "node_modules", "venv"})
_DEEPEST_NAMESPACE = 5
_MOST_FOLDERS = 300
_MOST_FILES_IN_A_FOLDER = 5000


def is_compiled_module(filename: str) -> bool:
    return bool(_COMPILED.fullmatch(filename))


def modules_of(name: str, root: Path, paths: Iterable[str]) -> tuple[str, ...]:
    """The modules that the distribution `name` has at `paths` below `root`, the main one first."""
    files = [
        path.split("/")
        for path in paths
        if path.endswith(MODULE_SUFFIXES) or is_compiled_module(path.rpartition("/")[2])
    ]
    name = canonicalize_name(name)
    sizes: Counter[str] = Counter()
    for module, size in _modules(name, root, (), files):
        sizes[module] += size

    def rank(module: str) -> tuple[bool, bool, bool, int, str]:
        is_namesake, is_known = canonicalize_name(module) == name, name in known_providers(module)
        return not is_namesake, module.startswith("_"), not is_known, -sizes[module], module

    return tuple(sorted(sizes, key=rank))


def modules_in(name: str, folder: Path) -> tuple[str, ...]:
    """The modules of a folder of source, which may hold much else and is not read to its end."""
    paths, pending = [], [""]
    for prefix in islice(pending, _MOST_FOLDERS):
        with suppress(OSError), os.scandir(folder / prefix) as listing:
            entries = list(islice(listing, _MOST_FILES_IN_A_FOLDER))
            names = {entry.name for entry in entries}
            if prefix and ("pyvenv.cfg" in names or "conda-meta" in names):
                continue
            paths += [prefix + each for each in names]
            if prefix and "__init__.py" in names and not _is_namespace(folder / prefix):
                continue
            pending += sorted(
                f"{prefix}{entry.name}/"
                for entry in entries
                if entry.name.isidentifier() and entry.name not in _NOT_SOURCE and entry.is_dir()
                if prefix.count("/") < _DEEPEST_NAMESPACE - 2
            )
    return modules_of(name, folder, paths)


def provider_among(
    dotted: str, distributions: Iterable[Distribution], any_case: bool = False
) -> Distribution | None:
    """The one that has this module or name, else one that has a part of this namespace."""
    wanted = f"{dotted.lower() if any_case else dotted}."
    best, best_length = None, -1
    for distribution in distributions:
        for module in distribution.modules:
            prefix = f"{module.lower() if any_case else module}."
            length = len(prefix) if wanted.startswith(prefix) else prefix.startswith(wanted) - 1
            if length > best_length:
                best, best_length = distribution, length
    return best


def _modules(
    name: str, root: Path, parents: tuple[str, ...], files: list[list[str]]
) -> Iterator[tuple[str, int]]:
    """Each module with the number of its files."""
    depth, folders = len(parents), defaultdict(list)
    for parts in files:
        if len(parts) > depth + 1:
            folders[parts[depth]].append(parts)
        elif (stem := parts[-1].partition(".")[0]).isidentifier() and stem != "__init__":
            yield ".".join((*parents, stem)), 1
    for folder, inside in folders.items():
        if not folder.isidentifier() or folder == "__pycache__":
            continue
        path = (*parents, folder)
        is_package = any(parts[depth + 1].startswith("__init__.") for parts in inside)
        if (
            (is_package and not (len(inside) > 1 and _is_namespace(root.joinpath(*path))))
            or canonicalize_name(".".join(path)) == name
            or len(path) == _DEEPEST_NAMESPACE
        ):
            yield ".".join(path), len(inside)
        else:
            yield from _modules(name, root, path, inside)


def _is_namespace(folder: Path) -> bool:
    """Whether its __init__.py does nothing but let other distributions add to the package."""
    file = folder / "__init__.py"
    with suppress(OSError):
        if 0 < file.stat().st_size < 2000:
            source = file.read_bytes()
            return bool(_SHARES_ITS_PATH.search(source)) and not _HAS_OWN_NAMES.search(source)
    return False
