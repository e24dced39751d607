"""What a response's headers say about time: how long it stays true, and when to ask again."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from refdesk.common.pages import Freshness

NOT_KEPT = Freshness(max_age_seconds=0, no_store=True)

# Any other success, such as 202, only stands in for a page that is not there yet.
_LASTING_STATUSES = (200, 203, 206, 301, 308)
_TEMPORARY_REDIRECTS = (302, 303, 307)
_DIRECTIVE = re.compile(r"""([\w-]+)(?:\s*=\s*("[^"]*"|[^\s,]*))?""")


def freshness_of(status: int, headers: Mapping[str, str]) -> Freshness:
    """Follows RFC 9111. `headers` must answer to names in lower case."""
    directives = _DIRECTIVE.findall(headers.get("cache-control", "").lower())
    is_temporary = status in _TEMPORARY_REDIRECTS
    if ("no-store", "") in directives or not (is_temporary or status in _LASTING_STATUSES):
        return NOT_KEPT
    # With a value, `no-cache` is about the headers that it names and not about the page.
    if ("no-cache", "") in directives:
        return Freshness(max_age_seconds=0)
    # A longer `s-maxage` is meant for a CDN that the site can purge, and it cannot purge us.
    ages = [_seconds(value) or 0 for name, value in directives if name in ("max-age", "s-maxage")]
    if ages:
        lifetime = min(ages)
    elif "expires" in headers:
        lifetime = _seconds_until(headers["expires"], headers) or 0
    elif is_temporary or "no-cache" in headers.get("pragma", "").lower():
        lifetime = 0
    else:
        return Freshness()
    return Freshness(max_age_seconds=max(lifetime - (_seconds(headers.get("age", "")) or 0), 0))


def retry_after_seconds(headers: Mapping[str, str]) -> int | None:
    value = headers.get("retry-after", "")
    seconds = _seconds(value)
    return _seconds_until(value, headers) if seconds is None else seconds


def _seconds(text: str) -> int | None:
    number = re.fullmatch(r'\s*"?([0-9]{1,12})(?:\.[0-9]*)?"?\s*', text)
    return int(number[1]) if number else None


def _seconds_until(date: str, headers: Mapping[str, str]) -> int | None:
    """By the site's own clock, if it tells the time."""
    then = _timestamp(date)
    now = _timestamp(headers.get("date", "")) or time.time()
    return None if then is None else max(math.ceil(then - now), 0)


def _timestamp(date: str) -> int | None:
    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None
