"""A response on its way to becoming a page, whether it came directly or from the browser."""

from dataclasses import dataclass
from http.client import responses

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Validators


@dataclass(frozen=True)
class Source:
    url: str
    status: int
    content_type: str
    body: bytes
    challenged: bool = False
    retry_after: str = ""
    validators: Validators | None = None
    no_store: bool = False

    def raise_for_status(self) -> None:
        if 200 <= self.status < 300:
            return
        answer = f"The site answered HTTP {self.status} {responses.get(self.status, '')}".strip()
        details: dict[str, int] = {"status": self.status}
        if self.status in (404, 410):
            advice = "Check the URL, or search for where the page is now."
            raise RefdeskError(Code.NOT_FOUND, f"{answer}. {advice}", details)
        if self.retry_after.isdecimal():
            details["retry_after_seconds"] = int(self.retry_after)
            advice = f"It asks you to wait {self.retry_after} seconds before trying again."
        elif self.retry_after:
            advice = f"It asks you to wait until {self.retry_after}."
        elif self.status == 429 or self.status >= 500:
            advice = "Try again later, or use another source."
        else:
            advice = "Use another source, or try render: always if it refuses only programs."
        raise RefdeskError(Code.HTTP_ERROR, f"{answer}. {advice}", details)
