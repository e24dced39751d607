"""Addresses whose content is better had from another address."""

import re

_GITHUB_BLOB = re.compile(r"https?://(?:www\.)?github\.com/([^/?]+/[^/?]+)/blob/([^/?]+/[^?]+)")


def direct_url(url: str) -> str:
    """A GitHub file page is a script application; the file itself is on another host."""
    if blob := _GITHUB_BLOB.match(url):
        return f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}"
    return url
