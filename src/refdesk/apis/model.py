"""What any language's reader says about packages. Each language adds its own fields."""

from functools import cached_property
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

# A class is a "type", a property is a "field", and a namespace is a "module".
Kind = Literal["module", "const", "var", "func", "type", "method", "field"]


class Excerpt(BaseModel, frozen=True):
    file: str
    line: int
    code: str


class Symbol(BaseModel, frozen=True):
    # Relative to its package: Client, or Client.send for a member.
    name: str
    kind: Kind
    # The declaration on one line.
    signature: str
    # The signature without what its callers cannot tell apart.
    shape: str = ""
    # The whole declaration, if that says more than the signature.
    definition: str = ""
    doc: str = ""
    # The first sentence of `doc`.
    summary: str = ""
    # What its authors say about its deprecation.
    deprecated: str = ""
    # The type from which a member is inherited.
    origin: str = ""
    source: Excerpt | None = None

    @property
    def owner(self) -> str:
        """The type of a field or method, and otherwise empty."""
        return self.name.rpartition(".")[0]

    @property
    def own_name(self) -> str:
        """send, for Client.send."""
        return self.name.rpartition(".")[2]

    @property
    def added_in(self) -> str | None:
        return None

    @property
    def conditions(self) -> list[str]:
        """Short remarks on where it exists, if not everywhere."""
        return []


SymbolT = TypeVar("SymbolT", bound=Symbol)


class Package(BaseModel, Generic[SymbolT], frozen=True):
    """What one import gives: a package in Go, a module in Python."""

    path: str
    name: str
    doc: str = ""
    deprecated: str = ""
    symbols: tuple[SymbolT, ...] = ()
    # Set when a dependency that lends it names or members could not be read.
    is_partial: bool = False

    @cached_property
    def by_name(self) -> dict[str, SymbolT]:
        return {symbol.name: symbol for symbol in self.symbols}
