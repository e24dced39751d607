"""GitHub: repositories, folders, private files, issues, pull requests and releases."""

import re

from refdesk.common.sites import Documentation
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.calls import Calls
from refdesk.extractor.sites.github import contents, discussions
from refdesk.extractor.sites.github.addresses import place_of
from refdesk.extractor.sites.github.documents import documents_at

API_NAME = "GitHub's API"

_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


async def page(calls: Calls, url: str) -> Conversion | None:
    """What the API does not know is left to the page, which may redirect."""
    if not (place := place_of(url)):
        return None
    repository, rest, query = place
    if rest == ["releases"] and query.keys() == {"page"} and _NUMBER.fullmatch(query["page"]):
        return await discussions.releases(calls, repository, int(query["page"]))
    if rest[:1] == ["blob"]:
        # A crawl has too few requests to learn from the raw host that a file is private.
        return await contents.file(calls, place, url) if calls.is_crawl else None
    match None if query else rest:
        case []:
            return await contents.repository(calls, repository)
        case ["tree", _, *_]:
            return await contents.folder(calls, repository, rest[1:])
        case ["issues" | "pull" as kind, number] if _NUMBER.fullmatch(number):
            return await discussions.thread(calls, repository, number, kind == "pull")
        case ["releases"]:
            return await discussions.releases(calls, repository)
        case ["releases", "latest"]:
            return await discussions.release(calls, repository, "latest")
        case ["releases", "tag", _, *_]:
            return await discussions.release(calls, repository, "/".join(["tags", *rest[2:]]))
    return None


async def missing_file(calls: Calls, url: str) -> Conversion | None:
    """What the raw host does not have may be a folder, or a file that only the token can read."""
    place = place_of(url)
    if not place or place.rest[:1] != ["blob"] or len(place.rest) < 3 or calls.is_crawl:
        return None
    # A README's link to a folder is a `blob` address, which GitHub's pages redirect.
    may_be_folder = "." not in place.rest[-1][1:] or url.endswith("/")
    found = (
        await contents.folder(calls, place.repository, place.rest[1:]) if may_be_folder else None
    )
    return found or await contents.file(calls, place, url)


async def documentation(calls: Calls, site: str) -> Documentation | None:
    place = place_of(site)
    return await documents_at(calls, place) if place else None
