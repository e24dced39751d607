"""Finds the files of a module as an import would, and its stubs as a type checker would."""

import functools
import re
from dataclasses import dataclass, replace

from refdesk.pydoc.programs import PYTHON_VERSIONS, minor_of
from refdesk.pydoc.reader import files, typeshed
from refdesk.pydoc.reader.api import Sources

OLDEST_MINOR = minor_of(PYTHON_VERSIONS[0])
_MODULE_FILE = re.compile(r"(\w+)\.(pyi|pyx|py|pyc|(?:[\w-]+\.)?(?:so|pyd))")


@dataclass(frozen=True)
class Location:
    stub: str = ""
    source: str = ""
    # Where its sub-modules are.
    folders: tuple[str, ...] = ()
    is_compiled: bool = False
    is_standard: bool = False

    @property
    def is_namespace(self) -> bool:
        return not (self.stub or self.source or self.is_compiled)


class Finder:
    """It reads each folder and file once, and can tell whether any has changed since."""

    def __init__(self, sources: Sources) -> None:
        self.minor = minor_of(sources.python_version)
        self.roots = tuple(str(root.absolute()) for root in sources.roots)
        standard = sources.standard_source
        self.standard_roots = (typeshed.ROOT, *([str(standard.absolute())] if standard else []))
        self._listings: dict[str, dict[str, bool]] = {}
        self._files: dict[str, files.SourceFile] = {}
        self.find = functools.cache(self._find)
        self._files_in = functools.cache(self._index)

    @property
    def source_bytes(self) -> int:
        return sum(len(file.source) for file in self._files.values())

    def is_current(self) -> bool:
        return all(files.stamp(path) == file.stamp for path, file in self._files.items()) and all(
            files.list_folder(folder) == names for folder, names in self._listings.items()
        )

    def listing(self, folder: str) -> dict[str, bool]:
        if folder not in self._listings:
            self._listings[folder] = files.list_folder(folder)
        return self._listings[folder]

    def load(self, path: str) -> files.SourceFile:
        if path not in self._files:
            self._files[path] = files.load(path)
        return self._files[path]

    def children(self, folders: tuple[str, ...]) -> list[str]:
        """The names under which these folders may hold modules."""
        names = {name for folder in folders for name in self._files_in(folder)}
        for folder in folders:
            names.update(name for name, is_folder in self.listing(folder).items() if is_folder)
        return sorted(filter(str.isidentifier, names - {"__init__", "__pycache__"}))

    def find_extra_stub(self, module: str) -> Location | None:
        """Stubs import a few modules that nobody need have installed."""
        return self._search((typeshed.ROOT,), module)

    def relative_path(self, path: str) -> str:
        roots = [
            each for each in (*self.roots, *self.standard_roots) if path.startswith(f"{each}/")
        ]
        return path[max(map(len, roots), default=-1) + 1 :]

    def _find(self, module: str) -> Location | None:
        parent, _, name = module.rpartition(".")
        outer = self.find(parent) if parent else None
        if parent and not outer:
            return None
        if outer and not outer.is_standard:
            return self._search(outer.folders, name)
        if module not in typeshed.EXTRA_MODULES and self.minor in typeshed.versions_of(module):
            found = self._search(outer.folders if outer else self.standard_roots, name)
            if found:
                return replace(found, is_standard=True)
        if outer:
            return None
        found, stubs = self._search(self.roots, name), self._search(self.roots, f"{name}-stubs")
        if found and stubs:
            return replace(
                found, stub=stubs.stub or found.stub, folders=stubs.folders + found.folders
            )
        return found or stubs

    def _search(self, folders: tuple[str, ...], name: str) -> Location | None:
        stub, portions = "", []
        for folder in folders:
            inner = f"{folder}/{name}"
            is_folder = self.listing(folder).get(name, False)
            initial = self._files_in(inner).get("__init__") if is_folder else None
            found = initial or self._files_in(folder).get(name, {})
            if is_folder and (initial or not found):
                portions.append(inner)
            stub = stub or found.get("pyi", "")
            if found.keys() - {"pyi"}:
                source = found.get("py") or found.get("pyx", "")
                if initial and _extends_path(source):
                    portions += [f"{each}/{name}" for each in folders if each != folder]
                elif not stub:
                    portions = [inner] if initial else []
                return Location(stub, source, tuple(portions), "py" not in found)
        return Location(stub, "", tuple(portions)) if stub or portions else None

    def _index(self, folder: str) -> dict[str, dict[str, str]]:
        """The files of each module in a folder, by their suffix."""
        found: dict[str, dict[str, str]] = {}
        for name, is_folder in self.listing(folder).items():
            if not is_folder and (match := _MODULE_FILE.fullmatch(name)):
                found.setdefault(match[1], {})[match[2]] = f"{folder}/{name}"
        return found


def _extends_path(path: str) -> bool:
    """Older namespace packages have an `__init__.py` that joins their portions."""
    try:
        return bool(re.search(rb"extend_path\(|declare_namespace\(", files.read_bytes(path)))
    except OSError:
        return False
