"""A copy of the code and of the local packages that it imports, on which Go's tools may work.

Each module of the copy has a go.mod that we write and nothing but Go files, so no line of the
user's can choose a toolchain, name a folder, or bring in an object file.
"""

import asyncio
import os
import posixpath
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.packages.gomod import go_minor, is_import_path, providing, read_go_mod
from refdesk.godoc.packages.majors import any_version
from refdesk.godoc.review.project_code import read_folder
from refdesk.godoc.review.submission import Submission
from refdesk.godoc.toolchain.indexer import Indexer

NAMELESS_MODULE = "reviewed.invalid/code"
_MAX_CHARS = 200_000_000
_STAGED_PATH = re.compile(r"(?:[^\s\"(]*[/\\])?staged-(\d+)[/\\]([^\s:]*)")
# These would make Go look for other files, or report other lines.
_DIRECTIVE = re.compile(r"(?<=//)go(?=:embed\s)|(?<=/[/*])li(?=ne \S*:\d)")
_MAY_LACK_BODY = re.compile(r"^func [^{\n]*[^{(,\s]$", re.MULTILINE)


class Imports(BaseModel):
    all: set[str] = set()
    # Those that a build on this machine needs.
    usual: set[str] = set()


IMPORTS = TypeAdapter(Imports)


@dataclass
class Stage:
    folder: Path
    submission: Submission
    installed_minor: int
    # The folder of each module that has been copied, in the order of their numbers.
    roots: dict[str, Path] = field(default_factory=dict)
    # What the copied packages import from elsewhere.
    imports: Imports = field(default_factory=Imports)
    # Imports that should be local and are not there, each with the folder of its module, if known.
    absent: dict[str, Path | None] = field(default_factory=dict)
    texts: dict[Path, str] = field(default_factory=dict)
    _seen: set[str] = field(default_factory=set)
    _chars: int = 0

    @property
    def module(self) -> str:
        return self.submission.module or NAMELESS_MODULE

    def import_path(self, name: str) -> str:
        """Of the package that holds one of the code's files."""
        return posixpath.join(self.module, posixpath.dirname(name)).removesuffix("/")

    async def fill(self, indexer: Indexer) -> None:
        code = self.submission.code
        if code.is_whole:
            root = self._root(self.module, self.submission.minor)
            await asyncio.to_thread(self._write, root, code.reviewed | code.others)
            self._seen |= set(map(self.import_path, code.reviewed))
            folders = sorted({(root / name).parent for name in code.reviewed})
            imports = await indexer.ask("imports", IMPORTS, reviewed=folders)
        else:
            (text,) = code.reviewed.values()
            imports = await indexer.ask("imports", IMPORTS, source=text)
        await self.follow(imports, indexer)

    async def follow(self, imports: Imports, indexer: Indexer) -> None:
        """Copies the local packages among these, and those that they import in turn."""
        while True:
            paths = set(filter(is_import_path, imports.all)) - self._seen
            local = set(filter(self.local_module, paths))
            self._seen |= local
            self.imports.all |= paths - local
            self.imports.usual |= (paths - local) & imports.usual
            if not (folders := await asyncio.to_thread(self._copy, sorted(local))):
                return
            imports = await indexer.ask("imports", IMPORTS, imported=folders)

    def local_module(self, import_path: str) -> str | None:
        pins = self.submission.project.pins
        module = providing(import_path, [*pins, self.module])
        return module if module and (module == self.module or pins[module].directory) else None

    def add_lone_file(self, text: str, is_test: bool, imports: Iterable[str], minor: int) -> str:
        """Gives its import path, from which the internal packages that it uses may be imported."""
        parents = [
            path.rpartition("/internal")[0] for path in imports if "/internal/" in f"{path}/"
        ]
        parent = max(filter(self.local_module, parents), key=len, default=NAMELESS_MODULE)
        module = f"{parent}/reviewed-code"
        self._write(self._root(module, minor), {"code_test.go" if is_test else "code.go": text})
        return module

    def finish(self, module_files: Mapping[str, str]) -> None:
        """Makes the copy one that the go command can build. The type checker needs it untouched."""
        lines = [
            f"require {module} {any_version(module)}\nreplace {module} => ./{root.name}\n"
            for module, root in self.roots.items()
        ]
        go_mod = module_files["go.mod"] + "".join(lines)
        write_files(self.folder, {**module_files, "go.mod": go_mod})
        for file, text in self.texts.items():
            if "//go:embed" in text or "line " in text:
                file.write_bytes(_DIRECTIVE.sub("no", text).encode(errors="replace"))
            # The compiler takes a function without a body only beside some assembly.
            if _MAY_LACK_BODY.search(text):
                file.with_name("empty.s").touch()

    @contextmanager
    def analysing(self, names: Iterable[str], tags: str) -> Iterator[None]:
        """Makes these files differ from any copy that `go vet` has read as a mere import.

        Go caches that silent run under the same key as a full one, and would repeat its silence.
        Without its tests, a package is such an import even here, so they are part of the mark.
        """
        files = [self.roots[self.module] / name for name in names]
        tests: defaultdict[Path, int] = defaultdict(int)
        for file, text in sorted(self.texts.items()):
            if file.name.endswith("_test.go"):
                tests[file.parent] = zlib.crc32(text.encode(errors="replace"), tests[file.parent])
        sizes = [file.stat().st_size for file in files]
        for file in files:
            with file.open("a", encoding="utf-8") as copy:
                copy.write(f"\n\n// {tests[file.parent]} {tags}\n")
        yield
        for file, size in zip(files, sizes, strict=True):
            os.truncate(file, size)

    def locate(self, path: str) -> tuple[str, str] | None:
        """The module and file that a tool means. A cached answer names an earlier copy's folder."""
        found = re.search(r"staged-(\d+)[/\\](.*)", path)
        if not found or int(found[1]) >= len(self.roots):
            return None
        return list(self.roots)[int(found[1])], found[2].replace("\\", "/")

    def reworded(self, message: str) -> str:
        """With the names that the caller knows in place of the copy's."""

        def name(path: re.Match[str]) -> str:
            module, file = self.locate(path[0]) or ("", path[2])
            if module == self.module:
                return self.submission.code.show(file)
            return "the code" if module.endswith("/reviewed-code") else f"{module}/{file}"

        return _STAGED_PATH.sub(name, message).replace(f"{NAMELESS_MODULE}/", "")

    def _copy(self, import_paths: list[str]) -> list[Path]:
        folders = []
        for path in import_paths:
            module = self.local_module(path) or ""
            inner = path.removeprefix(module).lstrip("/")
            if module in self.roots and any((self.roots[module] / inner).glob("*.go")):
                folders.append(self.roots[module] / inner)
                continue
            pin = self.submission.project.pins.get(module)
            source = self.submission.code.root if module == self.module else None
            source = source or (pin.directory if pin else None)
            if source is None or not source.is_dir():
                self.absent[path] = None
                continue
            texts, unread = read_folder(source / inner, source.resolve(), with_tests=False)
            if unread or not texts:
                self.absent[path] = None if unread else source
                continue
            minor = go_minor(read_go_mod(source / "go.mod").go) or self.installed_minor
            folders.append(self._root(module, minor) / inner)
            self._write(folders[-1], texts)
        return folders

    def _root(self, module: str, minor: int) -> Path:
        if module not in self.roots:
            self.roots[module] = self.folder / f"staged-{len(self.roots)}"
            go_mod = f"module {module}\n\ngo 1.{min(minor, self.installed_minor)}\n"
            write_files(self.roots[module], {"go.mod": go_mod})
        return self.roots[module]

    def _write(self, folder: Path, files: Mapping[str, str]) -> None:
        self._chars += sum(map(len, files.values()))
        if self._chars > _MAX_CHARS:
            message = f"The code imports over {_MAX_CHARS // 10**6} MB of local source."
            raise RefdeskError(Code.TOO_LARGE, message)
        self.texts |= {folder / name: text for name, text in files.items()}
        write_files(folder, files)


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))
