"""GitHub's addresses: which repository and place they name."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from refdesk.extractor.sites.addresses import split_address

WEB_HOST = "github.com"
RAW_HOST = "raw.githubusercontent.com"

_BLOB = re.compile(r"https?://(?:www\.)?github\.com/([^/?]+/[^/?]+)/blob/([^/?]+/[^?]+)")
REPOSITORY_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9_.-]+"
# GitHub's own pages, which stand where an owner would.
_NOT_OWNERS = frozenset(
    {"about", "advisories", "apps", "codespaces", "collections", "contact", "copilot"}
    | {"customer-stories", "enterprise", "enterprises", "events", "explore", "features", "issues"}
    | {"login", "marketplace", "mcp", "notifications", "open-source", "organizations", "orgs"}
    | {"pricing", "pulls", "readme", "resources", "search", "security", "settings", "site"}
    | {"solutions", "sponsors", "stars", "topics", "trending", "user-attachments", "users"}
)
_MOST_REF_SEGMENTS = 4


class Place(NamedTuple):
    """`repository` is `owner/name`, and `rest` the segments that follow it."""

    repository: str
    rest: list[str]
    query: dict[str, str]


def direct_url(url: str) -> str:
    """A GitHub file page is a script application; the file itself is on another host."""
    if blob := _BLOB.match(url):
        return f"https://{RAW_HOST}/{blob[1]}/{blob[2]}"
    return url


def place_of(url: str) -> Place | None:
    """A file on the raw host is given as its `blob` page."""
    host, segments, query = split_address(url)
    name, rest = "/".join(segments[:2]).removesuffix(".git"), segments[2:]
    if not re.fullmatch(REPOSITORY_NAME, name) or name.endswith(("/.", "/..")):
        return None
    if host == RAW_HOST and rest:
        return Place(name, ["blob", *rest], query)
    if host != WEB_HOST or segments[0].lower() in _NOT_OWNERS:
        return None
    if query.get("tab") == "readme-ov-file":
        del query["tab"]
    query.pop("notification_referrer_id", None)
    return Place(name, rest, query)


def refs_and_paths(segments: list[str]) -> Iterator[tuple[str, str]]:
    """Each way to read the segments after `tree` or `blob`, since a ref may have slashes."""
    if len(segments) > 2 and segments[0] == "refs" and segments[1] in ("heads", "tags"):
        segments = segments[2:]
    for count in range(1, min(len(segments), _MOST_REF_SEGMENTS) + 1):
        yield "/".join(segments[:count]), "/".join(segments[count:])


def web_url(repository: str, *parts: str) -> str:
    return "/".join([f"https://{WEB_HOST}", repository, *map(quote, filter(None, parts))])
