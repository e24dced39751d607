"""The Go project around the working directory. It is only read: `go` never runs inside it."""

from dataclasses import dataclass
from pathlib import Path

from refdesk.godoc.packages.gomod import (
    GoMod,
    Replacement,
    is_import_path,
    is_version,
    providing,
    read_go_mod,
)


@dataclass(frozen=True)
class Pin:
    """The source that a go.mod chooses for a module: `directory`, or else `source@version`."""

    path: str
    version: str
    source: str
    directory: Path | None = None
    is_replaced: bool = False


@dataclass(frozen=True)
class Project:
    pins: dict[str, Pin]
    own_modules: tuple[str, ...] = ()
    go_minor: int = 0
    # Modules that are replaced by something out of reach.
    unfollowed: tuple[str, ...] = ()

    def pin_for(self, import_path: str) -> Pin | None:
        path = providing(import_path, self.pins)
        return self.pins[path] if path else None


def requirements_of(go_mod: GoMod) -> Project:
    """For a go.mod that is not the user's own, whose `replace` lines must not be followed."""
    return Project({path: Pin(path, version, path) for path, version in go_mod.requires.items()})


def choices_of(go_mod: GoMod) -> Project:
    """For a go.mod that was sent as text, which can choose published modules but no folder."""
    pins, unfollowed = requirements_of(go_mod).pins, []
    for change in _in_force(go_mod.replacements, pins):
        if all(map(is_import_path, (change.old, change.new))) and is_version(change.new_version):
            pins[change.old] = Pin(change.old, change.new_version, change.new, is_replaced=True)
        else:
            unfollowed.append(change.old)
    return Project(pins, unfollowed=tuple(unfollowed))


def _in_force(replacements: list[Replacement], pins: dict[str, Pin]) -> list[Replacement]:
    """One for a single version comes last, since it overrides one for all."""
    return sorted(
        (
            change
            for change in replacements
            if not change.old_version
            or (change.old in pins and change.old_version == pins[change.old].version)
        ),
        key=lambda change: change.old_version,
    )


class ProjectFinder:
    """Follows edits to go.mod and go.work at the cost of a few `stat` calls."""

    def __init__(self, working_directory: Path | None) -> None:
        folders = [working_directory, *working_directory.parents] if working_directory else []
        self._candidates = [folder / name for folder in folders for name in ("go.mod", "go.work")]
        self._watched = self._candidates
        self._stamp: tuple[int, ...] = ()
        self._project = Project({})

    def current(self) -> Project:
        """The same object for as long as the files are unchanged."""
        if self._stamp != tuple(map(_modified, self._watched)):
            found = [path for path in self._candidates if _modified(path)]
            manifests = _manifests(found)
            self._watched = [*self._candidates, *manifests]
            self._stamp = tuple(map(_modified, self._watched))
            self._project = _load(manifests)
        return self._project


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns or 1
    except OSError:
        return 0


def _manifests(found: list[Path]) -> list[Path]:
    """The nearest go.mod, then the nearest go.work's modules and that file itself."""
    manifests = [path for path in found if path.name == "go.mod"][:1]
    for workspace in [path for path in found if path.name == "go.work"][:1]:
        manifests += [workspace.parent / use / "go.mod" for use in read_go_mod(workspace).uses]
        manifests.append(workspace)
    return manifests


def _load(manifests: list[Path]) -> Project:
    files = [(path.parent, read_go_mod(path)) for path in manifests]
    pins: dict[str, Pin] = {}
    for folder, go_mod in files:
        for path, version in go_mod.requires.items():
            vendored = folder / "vendor" / path
            pins.setdefault(path, Pin(path, version, path, vendored if vendored.is_dir() else None))
    for folder, go_mod in files:
        for change in _in_force(go_mod.replacements, pins):
            directory = None if change.new_version else folder / change.new
            if directory and not directory.is_dir() and (folder / "vendor" / change.old).is_dir():
                directory = folder / "vendor" / change.old
            version = change.new_version or "local"
            pins[change.old] = Pin(change.old, version, change.new, directory, is_replaced=True)
    own = {go_mod.module: folder for folder, go_mod in files if go_mod.module}
    pins |= {path: Pin(path, "local", path, folder) for path, folder in own.items()}
    go_minor = max((go_mod.newest_minor for _, go_mod in files), default=0)
    return Project(pins, tuple(own), go_minor)
