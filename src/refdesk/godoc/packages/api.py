"""What the indexer says about packages. The Go types of the same names explain each field."""

from pydantic import BaseModel

from refdesk.apis import model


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


class Symbol(model.Symbol, frozen=True):
    yields: str = ""
    platforms: tuple[str, ...] = ()
    constraint: str = ""
    generated: bool = False
    implementers: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    added: int = 0
    deprecated_in: int = 0

    @property
    def is_exported(self) -> bool:
        return is_exported(self.name)

    @property
    def added_in(self) -> str | None:
        return f"go1.{self.added}" if self.added else None

    @property
    def conditions(self) -> list[str]:
        platforms = "some platforms" if self.platforms[3:] else f"{', '.join(self.platforms)} only"
        constraint = self.constraint and f"go:build {self.constraint}"
        return list(filter(None, [platforms if self.platforms else "", constraint]))


class Package(model.Package[Symbol], frozen=True):
    platforms: tuple[str, ...] = ()
    constraint: str = ""
    usage: str = ""
    examples: tuple[Example, ...] = ()

    @property
    def is_command(self) -> bool:
        return self.name == "main"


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
