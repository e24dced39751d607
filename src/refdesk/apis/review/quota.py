"""Reads which quota a 429 from Gemini is about, and how long it asks us to wait."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_RETRY_IN = re.compile(r"retry in ((?:[\d.]{1,20}(?:h|ms|m|s)){1,3})")


@dataclass(frozen=True)
class Quota:
    is_daily: bool = False
    wait_seconds: float = 0

    def explain(self, message: str) -> str:
        """The wait stands at the end of a long message, so it is taken out before the cut."""
        stated = _RETRY_IN.search(message)
        wait = re.sub(r"\.\d+", "", stated[1]) if stated else ""
        wait = wait or (f"{self.wait_seconds:.0f}s" if self.wait_seconds else "")
        # Its first sentence may name another cause, such as a spending cap.
        said = message.partition(". ")[0][:200].rstrip(".")
        used_up = f"The {'daily ' if self.is_daily else ''}quota is used up"
        advice = f"Gemini says to retry in {wait}" if wait else "try again later"
        return f"{said}. {used_up}, and {advice}"


def read_quota(body: Any) -> Quota:
    """Vertex AI and gateways in between give no details, or give them in other shapes."""
    is_daily, wait_seconds = False, 0.0
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        for detail in body["error"]["details"]:
            violations = detail.get("violations", [])
            is_daily |= any("PerDay" in each.get("quotaId", "") for each in violations)
            wait_seconds = float(detail.get("retryDelay", "").removesuffix("s") or wait_seconds)
    return Quota(is_daily, wait_seconds)
