"""Reads go.mod and go.work files, and judges the paths and versions that may reach `go`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

_ELEMENT = r"[A-Za-z0-9_~][A-Za-z0-9_.~+-]*"
_IMPORT_PATH = re.compile(rf"{_ELEMENT}(/{_ELEMENT})*")
_VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,127}")
_GO_VERSION = re.compile(r"(?:go|v)?\s*1(?:\.(\d{1,3})(?:\.(?:\d+|x)|(?:rc|beta)\d+)?)?")
_WORD = re.compile(r'"([^"]*)"|`([^`]*)`|(//.*)|([()]|[^\s()]+)')
_MAX_PATH_CHARS = 500
_UNREAD_VERBS = ("exclude", "godebug", "ignore", "retract", "tool")


def is_import_path(text: str) -> bool:
    """False for anything that `go` could take as a flag, a directory or a pattern."""
    return len(text) <= _MAX_PATH_CHARS and bool(_IMPORT_PATH.fullmatch(text)) and ".." not in text


def is_version(text: str) -> bool:
    return bool(_VERSION.fullmatch(text))


def go_minor(text: str) -> int | None:
    """22 for "1.22", "go1.22.3" or "1.22rc1"."""
    match = _GO_VERSION.fullmatch(text.strip().lower())
    return int(match[1] or 0) if match else None


def prefixes(import_path: str) -> list[str]:
    """The paths of the modules that could hold a package, longest first."""
    elements = import_path.split("/")
    return ["/".join(elements[:count]) for count in range(len(elements), 0, -1)]


def providing(import_path: str, module_paths: Iterable[str]) -> str | None:
    known = set(module_paths)
    return next((prefix for prefix in prefixes(import_path) if prefix in known), None)


@dataclass(frozen=True)
class Replacement:
    """`new_version` is empty when `new` is a directory."""

    old: str
    old_version: str
    new: str
    new_version: str


@dataclass
class GoMod:
    module: str = ""
    go: str = ""
    toolchain: str = ""
    requires: dict[str, str] = field(default_factory=dict)
    replacements: list[Replacement] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    # Lines that the go command would refuse.
    faults: list[str] = field(default_factory=list, compare=False)

    @property
    def newest_minor(self) -> int:
        """Of the Go that builds the module. A toolchain's name may have a suffix: go1.22.1-corp."""
        return max(go_minor(self.go) or 0, go_minor(self.toolchain.partition("-")[0]) or 0)


def read_go_mod(path: Path) -> GoMod:
    """A file that is absent, as in modules older than go.mod, counts as empty."""
    try:
        return parse_go_mod(path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return GoMod()


def parse_go_mod(text: str) -> GoMod:
    parsed = GoMod()
    for words in _directives(text):
        match words:
            case ["module", path]:
                parsed.module = path
            case ["go", version]:
                parsed.go = version
            case ["toolchain", name]:
                parsed.toolchain = name
            case ["require", path, version] if is_import_path(path) and is_version(version):
                parsed.requires[path] = version
                major = re.match(r"v([2-9]|\d\d+)\.\d+\.[^+]*$", version)
                if major and not re.search(rf"[./]v{major[1]}(-unstable)?$", path):
                    parsed.faults.append(f"{path} {version} must be {path}/v{major[1]}")
            case ["use", directory]:
                parsed.uses.append(directory)
            case ["replace", old, "=>", new, *version]:
                parsed.replacements.append(Replacement(old, "", new, "".join(version)))
            case ["replace", old, old_version, "=>", new, *version]:
                parsed.replacements.append(Replacement(old, old_version, new, "".join(version)))
            case [verb, _, *_] if verb not in _UNREAD_VERBS:
                parsed.faults.append(f"{' '.join(words)[:100]!r} is not understood")
    return parsed


def _directives(text: str) -> Iterator[list[str]]:
    block: list[str] = []
    for line in text.removeprefix("\ufeff").splitlines():
        words = [match[1] or match[2] or match[4] for match in _WORD.finditer(line) if not match[3]]
        if words[1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif words:
            yield [*block, *(word for word in words if word and word not in ("(", ")"))]
