"""One spelling for each web address, so that what is judged is what is requested."""

import ipaddress
import re
import socket
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urlsplit, urlunsplit

MAX_URL_CHARS = 8000
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_MOST_NAMED = 5
_LONGEST_NAMED_CHARS = 300


@lru_cache(maxsize=256)
def normalize_url(url: str) -> str:
    """`url` with a plain host and no fragment. Raises `ValueError` with the reason if unusable."""
    if not url:
        raise ValueError("empty value")
    if len(url) > MAX_URL_CHARS:
        raise ValueError(f"longer than the limit of {MAX_URL_CHARS:,} characters")
    if re.search(r"[\x00-\x1f\x7f]", url):
        raise ValueError("contains a control character")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise ValueError("scheme must be http or https")
    if not parts.hostname:
        raise ValueError("host is required")
    credentials, at, _ = parts.netloc.rpartition("@")
    port = "" if parts.port is None else f":{parts.port}"
    authority = f"{credentials}{at}{_plain_host(parts.hostname)}{port}"
    return urlunsplit((parts.scheme, authority, parts.path or "/", parts.query, ""))


def route_of(url: str) -> str:
    """The fragment, if it is one by which a single-page site chooses what to show."""
    fragment = urlsplit(url).fragment.partition(":~:")[0]
    is_route = "/" in fragment or fragment.startswith("!")
    return fragment if is_route and fragment.strip("/!") else ""


def names_a_page(route: str) -> bool:
    """Other routes, such as Redoc's `tag/pets`, are mostly places in a page that is all there."""
    return route.startswith(("/", "!"))


def named(*urls: str) -> str:
    """A page chose these, so they are kept short and cannot read as words of ours."""
    names = [quote(url[:_LONGEST_NAMED_CHARS], safe="%/:?#@!$&+,;=~") for url in urls[:_MOST_NAMED]]
    return ", ".join(names) + (" and more" if len(urls) > _MOST_NAMED else "")


def _plain_host(host: str) -> str:
    if ":" in host:
        return f"[{ipaddress.IPv6Address(host)}]"
    # Browsers give a backslash or a percent sign in a host meanings of their own.
    if re.search(r"[\s\\%<>^|\"]", host):
        raise ValueError("host contains a character that host names cannot have")
    # 2130706433, 0x7f.1 and 0177.0.0.1 are all 127.0.0.1 to a browser.
    with suppress(OSError):
        return socket.inet_ntoa(socket.inet_aton(host.removesuffix(".")))
    return host
