"""What the indexer says about reviewed code. The Go types of the same names explain each field."""

from pydantic import BaseModel

from refdesk.godoc.packages.api import Symbol


class Place(BaseModel, frozen=True):
    file: str = ""
    line: int


class MissingName(BaseModel, frozen=True):
    package: str
    owner: str = ""
    name: str
    candidates: dict[str, str]


class Problem(Place, frozen=True):
    message: str
    doubt: str = ""
    fix: str = ""
    missing: MissingName | None = None
    mended_from: int = 0


class ImportLine(Place, frozen=True):
    path: str
    is_missing: bool = False


class Use(Place, frozen=True):
    package: str
    symbol: Symbol

    @property
    def name(self) -> str:
        return f"{self.package}.{self.symbol.name}"


class Standalone(BaseModel, frozen=True):
    text: str
    imports: tuple[str, ...] = ()
    is_test: bool = False


class Unformatted(BaseModel, frozen=True):
    line: int
    want: str


class Suppression(BaseModel, frozen=True):
    first: int
    last: int
    names: tuple[str, ...]


class Embed(BaseModel, frozen=True):
    line: int
    pattern: str
    is_one_file: bool = False


class FileReport(BaseModel, frozen=True):
    unchecked: str = ""
    platform: str = ""
    tags: tuple[str, ...] = ()
    minor: int = 0
    compiles: bool = False
    is_script: bool = False
    uses_cgo: bool = False
    is_generated: bool = False
    unformatted: Unformatted | None = None
    suppressions: tuple[Suppression, ...] = ()
    embeds: tuple[Embed, ...] = ()
    bodiless: tuple[int, ...] = ()


class Report(BaseModel, frozen=True):
    problems: tuple[Problem, ...] = ()
    unknown: tuple[str, ...] = ()
    imports: tuple[ImportLine, ...] = ()
    uses: tuple[Use, ...] = ()
    files: dict[str, FileReport]
    standalone: Standalone | None = None
