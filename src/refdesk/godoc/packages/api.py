"""What the indexer says about packages. The Go types of the same names explain each field."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel


class PackageEntry(BaseModel, frozen=True):
    path: str
    name: str
    summary: str = ""
    constraint: str = ""
    source_bytes: int = 0

    @property
    def is_public(self) -> bool:
        return self.name != "main" and "internal" not in self.path.split("/")


class Example(BaseModel, frozen=True):
    name: str = ""
    code: str


class Excerpt(BaseModel, frozen=True):
    file: str
    line: int
    code: str


class Symbol(BaseModel, frozen=True):
    name: str
    kind: Literal["const", "var", "func", "type", "method", "field"]
    signature: str
    shape: str = ""
    definition: str = ""
    doc: str = ""
    summary: str = ""
    deprecated: str = ""
    origin: str = ""
    yields: str = ""
    platforms: tuple[str, ...] = ()
    constraint: str = ""
    generated: bool = False
    implementers: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    source: Excerpt | None = None
    added: int = 0
    deprecated_in: int = 0

    @property
    def owner(self) -> str:
        """The type of a field or method, and otherwise empty."""
        return self.name.rpartition(".")[0]

    @property
    def own_name(self) -> str:
        """Do, for Client.Do."""
        return self.name.rpartition(".")[2]

    @property
    def is_exported(self) -> bool:
        return is_exported(self.name)

    @property
    def added_in(self) -> str | None:
        return f"go1.{self.added}" if self.added else None


class Package(BaseModel, frozen=True):
    path: str
    name: str
    doc: str = ""
    deprecated: str = ""
    platforms: tuple[str, ...] = ()
    constraint: str = ""
    usage: str = ""
    symbols: tuple[Symbol, ...] = ()
    examples: tuple[Example, ...] = ()
    # Set when a module that lends members to the package's types could not be downloaded.
    is_partial: bool = False

    @property
    def is_command(self) -> bool:
        return self.name == "main"

    @cached_property
    def by_name(self) -> dict[str, Symbol]:
        return {symbol.name: symbol for symbol in self.symbols}


class Index(BaseModel, frozen=True):
    packages: tuple[Package, ...]
    missing: tuple[str, ...] = ()


class Usage(BaseModel, frozen=True):
    names: dict[str, dict[str, int]] = {}
    prose: dict[str, int] = {}


def is_exported(name: str) -> bool:
    """Whether another package can write this name, which may be that of a member: Client.Do."""
    return all(part[:1].isupper() for part in name.split("."))


def looks_standard(import_path: str) -> bool:
    """Only a path that starts with a host name can be downloaded."""
    return "." not in import_path.partition("/")[0]


def is_within(import_path: str, parent: str) -> bool:
    return f"{import_path}/".startswith(f"{parent}/")
