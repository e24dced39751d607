"""Split an address into the parts by which a site's module recognises it."""

from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit


class Address(NamedTuple):
    """`host` has no `www.`, `segments` are unquoted, and `query` has no tracking parameters."""

    host: str
    segments: list[str]
    query: dict[str, str]


def split_address(url: str) -> Address:
    """The host is empty for any address that is more than a plain one on the web."""
    try:
        parts = urlsplit(url.strip())
        is_plain = parts.port in (None, 443 if parts.scheme == "https" else 80)
        segments = unquote(parts.path, errors="strict").removesuffix("/").split("/")[1:]
    except ValueError:
        return Address("", [], {})
    is_plain &= parts.scheme in ("http", "https") and "@" not in parts.netloc
    # These would change which of the API's paths is asked for.
    is_plain &= all(x not in ("", ".", "..") and x.isprintable() for x in segments)
    query = {name: value for name, value in parse_qsl(parts.query) if not name.startswith("utm_")}
    return Address((parts.hostname or "").removeprefix("www.") * is_plain, segments, query)
