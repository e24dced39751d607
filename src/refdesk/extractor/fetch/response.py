"""A response on its way to becoming a page, whether it came directly or from the browser."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import responses

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Freshness, Validators


def is_challenge(headers: Mapping[str, str]) -> bool:
    return "x-amzn-waf-action" in headers or headers.get("cf-mitigated") == "challenge"


@dataclass(frozen=True)
class SiteResponse:
    """`location` is set for a redirect. `warnings` say how the body may fall short of the page."""

    url: str
    status: int
    content_type: str
    body: bytes
    challenged: bool = False
    location: str = ""
    retry_after_seconds: int | None = None
    validators: Validators | None = None
    freshness: Freshness = field(default_factory=Freshness)
    warnings: tuple[str, ...] = ()

    def raise_for_status(self) -> None:
        if 200 <= self.status < 300:
            return
        answer = f"The site answered HTTP {self.status} {responses.get(self.status, '')}".strip()
        details: dict[str, int] = {"status": self.status}
        if self.status in (404, 410):
            advice = "Check the URL, or search for where the page is now."
            raise RefdeskError(Code.NOT_FOUND, f"{answer}. {advice}", details)
        if self.retry_after_seconds is not None:
            details["retry_after_seconds"] = self.retry_after_seconds
            advice = f"It asks you to wait {self.retry_after_seconds} seconds before trying again."
        elif self.status == 429 or self.status >= 500:
            advice = "Try again later, or use another source."
        else:
            advice = "Use another source, or try render: always if it refuses only programs."
        raise RefdeskError(Code.HTTP_ERROR, f"{answer}. {advice}", details)
