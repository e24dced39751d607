"""Reads the modules, classes and functions that ty says a name stands for."""

import asyncio
import re
import sysconfig
import threading
from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from tree_sitter import Node

from refdesk.apis.memory_cache import Limit, MemoryCache
from refdesk.pydoc.library import sources_of
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.review.syntax import (
    Location,
    ParsedFile,
    ancestors,
    child,
    enclosing,
    field,
    is_stored,
    text_of,
)
from refdesk.pydoc.review.workspaces import Workspace

_MAX_READ_BYTES = 5_000_000
# A tree takes about ten times the size of its source.
_PARSED_SOURCE_BYTES = Limit(8_000_000, seconds=300)
_MAX_ANCESTORS = 60
_MAX_MENTIONS = 200
_SCOPES = ("function_definition", "class_definition")
_ALIAS = re.compile(r"\w+ = (?:\w+\.)*(\w+)\s*", re.ASCII)
_MEMBER = re.compile(r"^[ \t]*+(?:(?:async )?def (\w+)|self\.(\w+)(?= *[:=]))", re.MULTILINE)


class LibraryFiles:
    """Keeps the files that were read lately, since a large one takes a while to parse."""

    def __init__(self) -> None:
        self._files = MemoryCache[Hashable, ParsedFile](
            _PARSED_SOURCE_BYTES, lambda file: len(file.source) + 1000
        )
        self._lock = threading.Lock()

    def read(self, path: Path) -> ParsedFile:
        """A file that is absent or too large is empty."""
        with suppress(OSError), self._lock:
            status = path.stat()
            key = (path, status.st_mtime_ns, status.st_size)
            if key not in self._files and status.st_size <= _MAX_READ_BYTES and path.is_file():
                self._files[key] = ParsedFile(path, path.read_text("utf-8-sig", errors="replace"))
            if file := self._files.get(key):
                return file
        return ParsedFile(path, "")


@dataclass(frozen=True)
class Definition:
    """A class or a function."""

    file: ParsedFile
    node: Node
    # Empty for the code's own.
    module: str

    @property
    def name(self) -> str:
        return field(self.node, "name")

    @property
    def is_class(self) -> bool:
        return self.node.type == "class_definition"

    @property
    def is_stub(self) -> bool:
        return self.file.path.suffix == ".pyi"

    @property
    def location(self) -> Location:
        return self.file.locate(child(self.node, "name"))

    @property
    def keywords(self) -> list[str]:
        """The names of a function's parameters that can be given as keywords."""
        parameters = self.node.child_by_field_name("parameters")
        written = list(map(text_of, parameters.named_children)) if parameters else []
        start = written.index("/") if "/" in written else 0
        return [name for each in written[start:] if (name := re.split(r"\W", each)[0])]

    @property
    def takes_any(self) -> bool:
        return "**" in field(self.node, "parameters")

    @cached_property
    def members(self) -> set[str]:
        """The names of a class's own methods, fields and attributes."""
        body = self.node.child_by_field_name("body")
        statements = [part for each in body.children for part in each.children[:1]] if body else []
        fields = (field(each, "left") for each in statements if each.type == "assignment")
        return {*fields, *map("".join, _MEMBER.findall(text_of(body)))}

    def method(self, name: str) -> Node | None:
        """The last one of that name in a class, which is an overloaded one's implementation."""
        found = list(re.finditer(rb"def (%s)\(" % name.encode(), self.node.text or b""))
        if not found:
            return None
        start = self.node.start_byte + found[-1].start(1)
        return enclosing(
            self.node.descendant_for_byte_range(start, start + 1) or self.node,
            "function_definition",
        )


class Definitions:
    def __init__(
        self,
        workspace: Workspace,
        environment: Environment,
        own_files: Iterable[ParsedFile],
        files: LibraryFiles,
    ) -> None:
        self._workspace = workspace
        self._checker = workspace.checker
        self._read = {file.path: file for file in own_files}
        self._files = files
        self._site = workspace.setup.site_packages.resolve()
        # Without the project's Python, that of the server shows what the stubs leave out.
        own_source = Path(sysconfig.get_path("stdlib"))
        self._standard_source = sources_of(environment).standard_source or own_source
        self._lineages: dict[Location, list[Definition]] = {}
        self._modules: dict[Path, str] = {}

    def use(self, file: ParsedFile) -> None:
        """From now on, this is the text of the file at its path."""
        self._read[file.path] = file

    def module_of(self, path: Path) -> str:
        """The dotted name of a library's file, and empty for one of the code's own."""
        if path not in self._modules:
            parts: Sequence[str] = ()
            if path.is_relative_to(self._site):
                parts = path.relative_to(self._site).with_suffix("").parts
            elif self.is_standard(path):
                parts = path.with_suffix("").parts
                parts = parts[parts.index("stdlib", len(self._workspace.home.parts)) + 1 :]
            dotted = ".".join(part.removesuffix("-stubs") for part in parts)
            self._modules[path] = dotted.removesuffix(".__init__")
        return self._modules[path]

    def is_typed(self, module: str) -> bool:
        """Whether its authors vouch that type checkers can see all that it has."""
        return (self._site / module.partition(".")[0] / "py.typed").exists()

    async def read(self, path: Path) -> ParsedFile:
        if path not in self._read:
            self._read[path] = await asyncio.to_thread(self._files.read, path)
        return self._read[path]

    async def source_of(self, path: Path) -> ParsedFile:
        """The code that a stub describes, which is empty if it is compiled."""
        if not self.is_standard(path):
            return await self.read(path.with_suffix(".py"))
        base = self._standard_source.joinpath(*self.module_of(path).split("."))
        return await self.read(base / "__init__.py" if base.is_dir() else base.with_suffix(".py"))

    async def at(self, name: Location) -> Definition | None:
        """The class or function whose heading holds this place."""
        file = await self.read(name.path)
        if not file.is_parsed:
            await asyncio.to_thread(lambda: file.root)
        node = enclosing(file.at(name), *_SCOPES, "block")
        if node is None or node.type == "block":
            return None
        return Definition(file, node, self.module_of(name.path))

    async def called(self, name: Location) -> list[Definition]:
        """The function with its overloads, or the class and then its constructor."""
        places = await self._checker.definitions(name)
        if len(places) == 1 and (aliased := await self._aliased(places[0])):
            places = await self._checker.definitions(aliased)
        found = [each for place in places if (each := await self.at(place))]
        if len(found) != 1 or not found[0].is_class:
            return [each for each in found if (each.module, each.name) != ("builtins", "__init__")]
        for owner in await self.lineage(places[0]):
            # A `__new__` may hand the arguments to another class.
            if constructor := owner.method("__new__") or owner.method("__init__"):
                return [found[0], replace(owner, node=constructor)]
        return found

    async def _aliased(self, name: Location) -> Location | None:
        """The name on the right, if a library's module has `Int = Integer` here."""
        file = await self.read(name.path)
        line = file.lines[name.row] if name.row < len(file.lines) else ""
        alias = _ALIAS.fullmatch(line) if self.module_of(name.path) else None
        return alias and Location(name.path, name.row, alias.start(1))

    async def lineage_around(self, called: Sequence[Definition]) -> list[Definition]:
        """That of the class that is called, or of the one whose method is."""
        owner = enclosing(called[0].node, "class_definition")
        return await self.lineage(replace(called[0], node=owner).location) if owner else []

    async def lineage(self, class_name: Location) -> list[Definition]:
        """A class and its ancestors, nearest first, without `object`."""
        if class_name not in self._lineages:
            names = [class_name]
            for name in names:
                if len(names) < _MAX_ANCESTORS:
                    names += [each for each in await self._checker.bases(name) if each not in names]
            classes = [await self.at(name) for name in names]
            self._lineages[class_name] = [
                each
                for each in classes
                if each and each.is_class and (each.module, each.name) != ("builtins", "object")
            ]
        return self._lineages[class_name]

    def is_standard(self, path: Path) -> bool:
        """ty writes the standard library's stubs into its home."""
        home = self._workspace.home
        is_in_home = path.is_relative_to(home) and not path.is_relative_to(home / "code")
        return is_in_home and "stdlib" in path.parts[len(home.parts) :]


def methods(classes: Iterable[Definition], name: str) -> list[Definition]:
    """Each class's own method of that name, in their order."""
    return [replace(each, node=node) for each in classes if (node := each.method(name))]


def binds(file: ParsedFile, name: str, classes: Collection[str] = ()) -> bool:
    """Whether a module defines, assigns or imports a name, or else one of these classes in it."""
    for found in islice(re.finditer(rb"\b%s\b" % name.encode(), file.source), _MAX_MENTIONS):
        node = file.root.descendant_for_byte_range(*found.span())
        parent = node and node.parent
        if not (node and parent and node.type == "identifier"):
            continue
        is_attribute = parent.type == "attribute" and is_stored(parent)
        is_defined = parent.type in _SCOPES and child(parent, "name") == node
        is_imported = parent.type in ("dotted_name", "aliased_import")
        if not (is_attribute or is_defined or is_imported or is_stored(node)):
            continue
        scopes = [each for each in ancestors(parent) if each.type in _SCOPES]
        if not classes and not scopes and not is_attribute:
            return True
        if scopes and field(scopes[-1], "name") in classes and (is_attribute or len(scopes) == 1):
            return True
    return False


def quotes(source: str, name: str) -> bool:
    return f'"{name}"' in source or f"'{name}'" in source
