"""Chooses the pages that a crawl asks for next."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain, zip_longest

from refdesk.common.folders import page_key, page_path
from refdesk.gateway.research.site.likelihood import Likely, is_incidental
from refdesk.gateway.research.site.site_map import SiteMap

_MOST_HUBS = 8
_SETTLING_COVER = 0.9
_HUB_TITLE = re.compile(
    r"(?:\w+ ){0,3}[Ii]ndex(?: of [\w ]{1,20})?|(?i:(?:table of )?contents|site ?map|all \w+)"
)
_HUB_PATH = re.compile(r"(?:_|/book|/gen)index$|[/_-](?:toc|contents|sitemap|index-full)$")


def next_hubs(site: SiteMap, ranked: Sequence[Likely], tried: Set[str], room: int) -> list[str]:
    """The site's own lists, such as an index of terms, which name many pages in one request."""
    if site.has_name_index or site.is_listed_by_api or site.is_explored:
        return []
    top = page_key(site.folder)
    hubs = [
        entry.url
        for key, entry, *_ in ranked
        if key not in site.listed and key not in tried
        if key == top or _HUB_TITLE.fullmatch(entry.title) or _HUB_PATH.search(page_path(key))
    ]
    return sorted(hubs, key=lambda url: url.count("/"))[: min(_MOST_HUBS - len(tried), room)]


def next_pages(
    site: SiteMap, ranked: Sequence[Likely], tried: Set[str], wanted: int, room: int
) -> list[str]:
    """The best pages of all, in turn with the best of those that have never been read.

    A page scores more once its text is known, so the first alone would never lead to a new one.
    """
    due = [page for page in ranked[:wanted] if page.score and page.key not in tried]
    best = next((page for page in ranked if page.key in site.read), None)
    if not due and best and best.cover > _SETTLING_COVER and best.has_names:
        return []
    new = _likeliest([x for x in ranked if x.key not in site.read and x.key not in tried], room)
    return list(dict.fromkeys(x.entry.url for x in chain(*zip_longest(due, new)) if x))[:room]


def _likeliest(pages: list[Likely], most: int) -> list[Likely]:
    """Where the words give no lead: near the top first, and few of a series such as a calendar."""
    matching = [page for page in pages[:most] if page.score]
    if len(matching) == most:
        return matching
    seen: Counter[str] = Counter()

    def remoteness(page: Likely) -> tuple[int, int]:
        seen[shape := re.sub(r"\d+|=[^&]*", "0", page.key)] += 1
        return seen[shape] + ("?" in page.key), page.key.count("/")

    others = (page for page in pages[len(matching) :] if not is_incidental(page.entry.url))
    return [*matching, *sorted(others, key=remoteness)][:most]
