"""Makes the findings of a language's type checker, and the phrases that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from refdesk.common.language_service import Finding, FindingSource, Severity

MAX_SUGGESTIONS = 3


class Place(Protocol):
    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...


@dataclass(frozen=True)
class FindingMaker:
    source: FindingSource

    def judged(
        self, place: Place, principle: str, comment: str, suggestion: str, doubt: str = ""
    ) -> Finding:
        """An error, unless there is a doubt."""
        comment = f"{comment[:700]}. This may be fine: {doubt}." if doubt else comment
        return self.finding(place, principle, comment, suggestion, "warning" if doubt else "error")

    def finding(
        self,
        place: Place,
        principle: str,
        comment: str,
        suggestion: str,
        severity: Severity = "warning",
    ) -> Finding:
        return Finding(
            file=place.file,
            line_number=place.line,
            principle=principle,
            comment=comment[:1000],
            suggestion=suggestion,
            severity=severity,
            source=self.source,
        )


def did_you_mean(offers: Sequence[str]) -> str:
    return f"Did you mean {', or '.join(offers[:MAX_SUGGESTIONS])}?" if offers else ""


def some(names: Sequence[str], most: int) -> str:
    """The first few, and how many more there are."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")
