"""The interface of each programming language's service: documentation and code review."""

from typing import Literal, Protocol

from pydantic import BaseModel

from refdesk.common.health import Health

# Findings are ranked by these orders: the gravest severity, and the surest source, come first.
Severity = Literal["error", "warning", "style"]
FindingSource = Literal[
    "compiler", "vet", "staticcheck", "modernize", "lint", "gofmt", "ty", "ruff", "model"
]
MAX_REVIEW_FILES = 500
MAX_REVIEW_BYTES = 5 * 2**20


class DocRequest(BaseModel, frozen=True):
    """Each field is as the caller typed it, and empty when not given."""

    package_path: str
    symbol_name: str = ""
    query: str = ""
    since: str = ""
    source: bool = False


class Doc(BaseModel, frozen=True):
    """A whole answer. The last three fields are for a symbol."""

    package: str
    version: str
    text: str
    signature: str | None = None
    added_in: str | None = None
    deprecated: str | None = None


class SourceFile(BaseModel, frozen=True):
    """One that is `context` is not reviewed, and is there for the others to compile against."""

    path: str
    content: str
    context: bool = False


class ReviewRequest(BaseModel, frozen=True):
    """Has one of `file_content`, `files` and `path`."""

    file_content: str = ""
    filename: str = ""
    files: tuple[SourceFile, ...] = ()
    path: str = ""
    hint: str = ""
    model_name: str = ""
    go_mod: str = ""
    go_version: str = ""
    requirements: str = ""
    python_version: str = ""


class Finding(BaseModel, frozen=True):
    file: str | None = None
    line_number: int
    principle: str
    comment: str
    suggestion: str
    severity: Severity
    source: FindingSource


class Review(BaseModel, frozen=True):
    """`model` is set when a model took part. `warnings` names each check that did not run."""

    findings: tuple[Finding, ...]
    model: str | None = None
    warnings: tuple[str, ...] = ()


class LanguageService(Protocol):
    """Calls end within 110 seconds, fail with `RefdeskError`, and stop when cancelled."""

    async def document(self, request: DocRequest) -> Doc: ...

    async def review(self, request: ReviewRequest) -> Review: ...

    async def health(self) -> Health: ...

    async def check_model(self) -> Health:
        """Really asks the review's model something, so it is for `doctor` and not for polls."""
