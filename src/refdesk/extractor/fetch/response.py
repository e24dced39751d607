"""A response on its way to becoming a page, whether it came directly or from the browser."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import responses

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import Freshness, Validators

_MAX_QUOTED_CHARS = 800
_WORD = re.compile(r"[^\W\d]+")
_STOCK_WORDS = ("error", "page", "nginx")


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
    rendered: bool = False
    varies_by_format: bool = False
    location: str = ""
    retry_after_seconds: int | None = None
    validators: Validators | None = None
    freshness: Freshness = field(default_factory=Freshness)
    warnings: tuple[str, ...] = ()

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def error(self, text: str) -> RefdeskError:
        """For a response that is no success. `text` is what conversion made of its body."""
        answer = f"The site answered HTTP {self.status} {responses.get(self.status, '')}".strip()
        code, details = Code.HTTP_ERROR, {"status": self.status}
        if self.status in (404, 410):
            code, advice = Code.NOT_FOUND, "Check the URL, or search for where the page is now."
        elif self.retry_after_seconds is not None:
            details["retry_after_seconds"] = self.retry_after_seconds
            advice = f"It asks you to wait {self.retry_after_seconds} seconds before trying again."
        elif self.status == 429 or self.status >= 500:
            advice = "Try again later, or use another source."
        else:
            advice = "Use another source, or try render: always if it refuses only programs."
        return RefdeskError(code, f"{answer}. {advice}{_quotation(text, answer)}", details)


def _quotation(text: str, answer: str) -> str:
    """One JSON string, so that the site's words cannot pass for ours. Empty if they add nothing."""
    line = "".join(filter(str.isprintable, " ".join(text[: _MAX_QUOTED_CHARS * 4].split())))
    if set(_WORD.findall(line.lower())) <= {*_WORD.findall(answer.lower()), *_STOCK_WORDS}:
        return ""
    if len(line) > _MAX_QUOTED_CHARS:
        line = line[: _MAX_QUOTED_CHARS - 1] + "…"
    return f" The site's own words: {json.dumps(line, ensure_ascii=False)}"
