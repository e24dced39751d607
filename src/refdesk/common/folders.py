"""Which addresses are pages in a folder of a site, and which of them are the same page."""

import re
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from refdesk.common.urls import names_a_page, normalize_url, route_of

_LONGEST_URL_CHARS = 1000
# A server may decode these and then leave the folder.
_HIDDEN_STEP = re.compile(r"(?:^|[/\\])\.\.(?:[/\\;]|$)")
_SAME_PAGE = re.compile(r"(?:/index\.html?)?(?:\.md)?/?$")
_ENDING = re.compile(r"(?:/index)?(?:\.html?)?$")


def folder_of(url: str) -> str:
    return urljoin(url, ".")


def address_in(folder: str, url: str) -> str | None:
    """`url` as it should be requested, or None if it is not in `folder`.

    Sitemaps often spell their own site with another scheme, or with or without `www.`.
    """
    try:
        own, other = urlsplit(folder), urlsplit(normalize_url(url))
    except ValueError:
        return None
    path = quote(urljoin("/", f"/.{other.path}"), safe="%/:@!$&'()*+,;=~", errors="replace")
    plain = unquote(path)
    if _site(own) != _site(other) or len(url) > _LONGEST_URL_CHARS or _HIDDEN_STEP.search(plain):
        return None
    if not f"{plain}/".startswith(unquote(own.path)):
        return None
    route = route if names_a_page(route := route_of(url)) else ""
    return own._replace(path=path, query=other.query, fragment=route).geturl()


def page_key(url: str) -> str:
    """The same for `a`, `a/`, `a/index.html` and `a.md`. `a.html` may be another page."""
    parts = urlsplit(url)
    path = _SAME_PAGE.sub("", unquote(parts.path), count=1)
    return (
        path + f"?{parts.query}" * bool(parts.query) + f"#{parts.fragment}" * bool(parts.fragment)
    )


def page_path(key: str) -> str:
    """The steps that name the page with this key."""
    return _ENDING.sub("", key, count=1)


def _site(url: SplitResult) -> tuple[str, int | None]:
    return (url.hostname or "").removeprefix("www."), None if url.port in (80, 443) else url.port
