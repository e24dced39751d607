"""What the reader is asked, and what it says about Python modules."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from refdesk.apis import model

# Stands for the message of a deprecation that has none.
UNEXPLAINED = "No reason is given."


class Sources(BaseModel, frozen=True):
    """Where imports are looked for, after the standard library."""

    roots: tuple[Path, ...]
    # Such as 3.12. It decides the standard library's names and each `sys.version_info` test.
    python_version: str
    # The folder of an interpreter's own .py files, for the standard library's source.
    standard_source: Path | None = None


class Parameter(BaseModel, frozen=True):
    name: str
    kind: Literal["positional", "either", "keyword", "args", "kwargs"]
    # As written, or empty if the parameter is required.
    default: str = ""


class Symbol(model.Symbol, frozen=True):
    # The dotted path of its definition, which all its re-exports and heirs share.
    home: str = ""
    # A list for each overload, without `self`. For a class, they are its constructor's.
    parameters: tuple[tuple[Parameter, ...], ...] = ()
    # A class's ancestors by their `home`, nearest first.
    bases: tuple[str, ...] = ()
    # The version that its docstring or, in the standard library, its stub names.
    added: str = ""
    # The values of `sys.platform` for which it exists, if not for all.
    platforms: tuple[str, ...] = ()
    # False for what can be imported but is not offered: a private name, or a mere import.
    is_public: bool = True
    # Set when it is declared for type checkers alone. Importing such a name fails.
    is_type_only: bool = False
    # Set when it is a library's compiled code, which its stub may describe only in part.
    is_stub_only: bool = False

    @property
    def farewell(self) -> str:
        """The library's own words on its deprecation, if it has any."""
        return "" if self.deprecated == UNEXPLAINED else self.deprecated

    @property
    def added_in(self) -> str | None:
        return self.added or None

    @property
    def conditions(self) -> list[str]:
        platforms = [f"{', '.join(self.platforms)} only"] if self.platforms else []
        return platforms + ["declared only for type checkers"] * self.is_type_only


class Module(model.Package[Symbol], frozen=True):
    # Set when it can have names that its source does not show: `__getattr__`, compiled code.
    is_open: bool = False
    # Names that only its `__getattr__` mentions. It may serve them, or explain that they are gone.
    mentioned: tuple[str, ...] = ()


class ModuleEntry(BaseModel, frozen=True):
    path: str
    summary: str = ""
    source_bytes: int = 0


class Reading(BaseModel, frozen=True):
    modules: tuple[Module, ...]
    # The imports that were needed, for a base class or a re-export, and are under no root.
    missing: tuple[str, ...] = ()


class Lookup(BaseModel, frozen=True):
    """How far a dotted path leads. `symbol` and `members` describe the last part that exists."""

    # The last module on the path, as it was spelled, or empty if not even the first exists.
    module: str = ""
    # Named relative to `module`. None if the path leads no further than the module.
    symbol: Symbol | None = None
    # The public ones, inherited too, each without its `doc`, `definition` and `parameters`.
    members: tuple[Symbol, ...] = ()
    # The parts that do not exist. Empty if the whole path does.
    rest: str = ""
    # Set when `rest` may exist all the same: `__getattr__`, compiled code, an unknown type.
    is_open: bool = False
    # Set when code that cannot be followed makes names, so that even one that left may be there.
    is_opaque: bool = False
    # What a `__getattr__` says about the first part of `rest`, such as what replaced it.
    notice: str = ""
    missing: tuple[str, ...] = ()
