"""What the indexer says about reviewed code. The Go types of the same names explain each field."""

from pydantic import BaseModel

from refdesk.godoc.packages.api import Symbol


class MissingName(BaseModel, frozen=True):
    package: str
    owner: str = ""
    name: str
    candidates: dict[str, str]


class Problem(BaseModel, frozen=True):
    line: int
    message: str
    doubt: str = ""
    fix: str = ""
    missing: MissingName | None = None
    mended_from: int = 0


class Use(BaseModel, frozen=True):
    line: int
    package: str
    symbol: Symbol

    @property
    def name(self) -> str:
        return f"{self.package}.{self.symbol.name}"


class Standalone(BaseModel, frozen=True):
    text: str
    imports: tuple[str, ...] = ()


class Unformatted(BaseModel, frozen=True):
    line: int
    want: str


class Report(BaseModel, frozen=True):
    parses: bool
    problems: tuple[Problem, ...] = ()
    unknown: tuple[str, ...] = ()
    unavailable: dict[str, int] = {}
    uses: tuple[Use, ...] = ()
    platform: str = ""
    file_minor: int = 0
    standalone: Standalone | None = None
    unformatted: Unformatted | None = None
