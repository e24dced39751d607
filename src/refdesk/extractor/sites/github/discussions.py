"""Issues, pull requests and releases."""

from pydantic import BaseModel

from refdesk.common.errors import RefdeskError
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.calls import Calls, Reply
from refdesk.extractor.sites.github import api
from refdesk.extractor.sites.github.addresses import place_of, web_url

_PER_PAGE = 100
_MOST_PAGES = 5
# `?page=` counts as on GitHub's own pages.
_RELEASES_PER_WEB_PAGE = 10
_FIRST_RELEASE_PAGES = 3


class _Issue(BaseModel):
    html_url: str
    comments: int
    review_comments: int = 0


async def thread(calls: Calls, repository: str, number: str, is_pull: bool) -> Conversion | None:
    """Either kind of address may hold either kind of thread."""
    reply = await api.get(calls, api.API, repository, f"pulls/{number}") if is_pull else None
    has_pull = reply is not None
    if not (reply := reply or await api.get(calls, api.API, repository, f"issues/{number}")):
        return None
    issue = await calls.pick(reply, _Issue)
    # After a rename or a transfer, this spares each further request its redirect.
    place = place_of(issue.html_url)
    if not place or len(place.rest) != 2:
        return None
    repository, (kind, number), _ = place
    if kind == "pull" and not has_pull:
        reply = await api.require(calls, api.API, repository, f"pulls/{number}")
        issue = await calls.pick(reply, _Issue)
    replies = [("issue", reply)]
    for name, path, is_wanted in (
        ("comments", f"issues/{number}/comments", issue.comments),
        ("reviews", f"pulls/{number}/reviews", kind == "pull"),
        ("review comments", f"pulls/{number}/comments", issue.review_comments),
    ):
        replies += await _pages(calls, repository, path, name) if is_wanted else []
    return await calls.write("github thread", replies)


async def releases(calls: Calls, repository: str, web_page: int = 0) -> Conversion | None:
    last_page = web_page or _FIRST_RELEASE_PAGES
    count = _RELEASES_PER_WEB_PAGE * (1 if web_page else last_page)
    reply = await api.get(
        calls, api.API, repository, "releases", per_page=count, page=web_page or 1
    )
    if not reply:
        return None
    url = web_url(repository, "releases")
    if api.has_next_page(reply):
        calls.warnings.append(
            f"This holds only {count} releases. Older ones are at {url}?page={last_page + 1} ."
        )
    if web_page > 1:
        calls.warnings.append(f"Newer releases are at {url} .")
    url += f"?page={web_page}" * bool(web_page)
    return await calls.write("github releases", [("releases", reply)], name=repository, url=url)


async def release(calls: Calls, repository: str, which: str) -> Conversion | None:
    if not (reply := await api.get(calls, api.API, repository, f"releases/{which}")):
        return None
    return await calls.write("github releases", [("release", reply)], name=repository, url="")


async def _pages(calls: Calls, repository: str, path: str, name: str) -> list[tuple[str, Reply]]:
    pages: list[tuple[str, Reply]] = []
    for number in range(1, _MOST_PAGES + 1):
        try:
            reply = await api.require(
                calls, api.API, repository, path, per_page=_PER_PAGE, page=number
            )
        except RefdeskError as error:
            # The page shows the first comments, but fewer than one reply of the API holds.
            is_bare = name == "comments" and not pages
            calls.lost(f"the later {name}" if pages else f"the {name}", error, is_bare)
            return pages
        pages.append((name, reply))
        if not api.has_next_page(reply):
            return pages
    rest = f"https://{api.API.host}/repos/{repository}/{path}?per_page={_PER_PAGE}"
    calls.warnings.append(
        f"The {name} after the first {_PER_PAGE * _MOST_PAGES} are left out. "
        f"They go on, as JSON, at {rest}&page={_MOST_PAGES + 1} ."
    )
    return pages
