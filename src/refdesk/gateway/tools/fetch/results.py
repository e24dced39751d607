"""What `web_fetch` returns."""

from typing import Any, Literal, NamedTuple

from refdesk.common.document import Metadata
from refdesk.gateway.mcp.schemas import Result


class OutlineEntry(Result):
    heading: str
    level: int
    offset: int


class PassagePlace(Result):
    heading: str
    offset: int
    length: int


class SeeAlso(Result):
    heading: str
    offset: int
    preview: str | None = None


class Quotation(NamedTuple):
    text: str
    passages: list[PassagePlace]
    see_also: list[SeeAlso]


class PageResult(Result):
    success: bool = True
    url: str | None = None
    final_url: str | None = None
    status: int | None = None
    metadata: Metadata | None = None
    section: str | None = None
    text: str | None = None
    passages: list[PassagePlace] | None = None
    see_also: list[SeeAlso] | None = None
    raw_html: str | None = None
    truncated: bool | None = None
    total_chars: int | None = None
    next_offset: int | None = None
    outline: list[OutlineEntry] | None = None
    via: Literal["direct", "browser"] | None = None
    cached: bool | None = None
    revision: str | None = None
    warnings: list[str] | None = None
    error: dict[str, Any] | None = None
    # What a weak match comes down to, if another page of the batch matches well.
    _briefly: Quotation | None = None

    def quote(self, quotation: Quotation) -> None:
        self.text, self.passages, self.see_also = quotation

    def warn(self, warning: str) -> None:
        self.warnings = [*(self.warnings or ()), warning]


class BatchResult(Result):
    count: int
    success_count: int
    failure_count: int
    results: list[PageResult]
    warnings: list[str] | None = None


class EitherResult(BatchResult, PageResult):
    """Only for the output schema."""
