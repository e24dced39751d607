"""Makes the findings whose source is the compiler."""

from refdesk.common.golang import Finding, Severity
from refdesk.godoc.review.report import Place

MAX_SUGGESTIONS = 3


def judged(place: Place, principle: str, comment: str, suggestion: str, doubt: str = "") -> Finding:
    """An error, unless there is a doubt."""
    comment = f"{comment[:700]}. This may be fine: {doubt}." if doubt else comment
    return finding(place, principle, comment, suggestion, "warning" if doubt else "error")


def finding(
    place: Place, principle: str, comment: str, suggestion: str, severity: Severity = "warning"
) -> Finding:
    return Finding(
        file=place.file,
        line_number=place.line,
        principle=principle,
        comment=comment[:1000],
        suggestion=suggestion,
        severity=severity,
        source="compiler",
    )


def did_you_mean(offers: list[str]) -> str:
    return f"Did you mean {', or '.join(offers[:MAX_SUGGESTIONS])}?" if offers else ""
