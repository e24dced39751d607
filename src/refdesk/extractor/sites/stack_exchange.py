"""A question on any Stack Exchange site, with its answers and comments."""

import re

from pydantic import BaseModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.sites import Documentation
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.addresses import split_address
from refdesk.extractor.sites.calls import Api, Calls, Reply

API_NAME = "Stack Exchange's API"
# More than 30 requests a second get an address banned.
API = Api("api.stackexchange.com", gap_seconds=0.04)

_SITE = re.compile(
    r"(?!(?:api|chat|data|area51|blog|openid)\.)[a-z0-9-]+(?:\.meta)?\.stackexchange\.com"
    r"|(?:(?:es|ja|pt|ru)\.)?(?:meta\.)?stackoverflow\.com"
    r"|(?:meta\.)?(?:serverfault\.com|superuser\.com|askubuntu\.com|mathoverflow\.net)"
    r"|stackapps\.com"
)
# The number after a short link's id is that of the user who shared it.
_PATH = re.compile(
    r"questions/(?P<question>\d{1,10})(?:/[^/]+(?:/(?P<answer>\d{1,10}))?)?"
    r"|(?P<kind>[qa])/(?P<post>\d{1,10})(?:/\d+)?",
    re.ASCII,
)
_IDLE_PARAMETERS = {"answertab", "lq", "newreg", "noredirect", "r", "rq", "s", "tab"}
_THROTTLED = 502
_THROTTLE_SECONDS = 60
# The most items on a page, and the most ids in a request.
_BATCH = 100
_MOST_ANSWER_PAGES = 2
_MOST_COMMENT_PAGES = 3


class _Item(BaseModel):
    question_id: int = 0
    answer_id: int = 0
    answer_count: int = 0


class _Wrapper(BaseModel):
    items: list[_Item] | None = None
    has_more: bool = False
    backoff: int = 0
    error_id: int = 0
    error_message: str = ""


async def page(calls: Calls, url: str) -> Conversion | None:
    host, segments, query = split_address(url)
    path = _PATH.fullmatch("/".join(segments))
    if not (path and _SITE.fullmatch(host) and query.keys() <= _IDLE_PARAMETERS):
        return None
    reading = _Reading(calls, host)
    number, answer = int(path["question"] or path["post"]), int(path["answer"] or 0)
    # Either short form may hold either kind of post.
    found = [] if path["kind"] == "a" else await reading.add("question", "questions/{}", [number])
    if not found and path["kind"]:
        if linked := await reading.add("answers", "answers/{}", [number]):
            number, answer = linked[0].question_id, number
        if linked or path["kind"] == "a":
            found = await reading.add("question", "questions/{}", [number])
    if not found:
        message = f"{host} has no such post. It may have been deleted, or moved to another site."
        raise RefdeskError(Code.NOT_FOUND, message)
    posts = [number]
    if found[0].answer_count:
        answers = await reading.add("answers", "questions/{}/answers", posts, _MOST_ANSWER_PAGES)
        posts += [item.answer_id for item in answers]
        if answer and (answer in posts or not path["question"]):
            posts.insert(1, answer)
    await reading.add_comments(list(dict.fromkeys(posts)))
    return await calls.write("stack exchange", reading.replies, linked_answer=answer or None)


async def documentation(calls: Calls, site: str) -> Documentation | None:
    return None


class _Reading:
    """The replies about one question."""

    def __init__(self, calls: Calls, host: str) -> None:
        self._calls = calls
        self._host = host
        self.replies: list[tuple[str, Reply]] = []

    async def add(self, name: str, method: str, ids: list[int], most_pages: int = 1) -> list[_Item]:
        """Keeps the replies under `name`, and gives their items: the highest scores first."""
        items: list[_Item] = []
        for number in range(1, most_pages + 1):
            reply, wrapper = await self._get(method, ids, number)
            self.replies.append((name, reply))
            items += wrapper.items or []
            if not wrapper.has_more:
                return items
        self._calls.warnings.append(
            f"Only the {len(items)} {name} with the highest scores were read."
        )
        return items

    async def add_comments(self, posts: list[int]) -> None:
        try:
            await self.add("comments", "posts/{}/comments", posts[:_BATCH], _MOST_COMMENT_PAGES)
        except RefdeskError as error:
            has_some = self.replies[-1][0] == "comments"
            what = "all of the comments" if has_some else "the comments"
            self._calls.lost(what, error, prefers_page=not has_some)
        if len(posts) > _BATCH:
            self._calls.warnings.append(f"Only the first {_BATCH} posts have their comments.")

    async def _get(self, method: str, ids: list[int], number: int) -> tuple[Reply, _Wrapper]:
        calls, path = self._calls, "/2.3/" + method.format(";".join(map(str, ids)))
        # `withbody` is built in. A filter of our own could only be made by calling the API.
        query = {"site": self._host, "filter": "withbody", "sort": "votes", "order": "desc"}
        reply = await calls.get(API, path, method, page=number, pagesize=_BATCH, **query)
        if "json" not in reply.content_type:
            reply.checked()
        wrapper = await calls.pick(reply, _Wrapper)
        if wrapper.backoff:
            # Clients that waited just the stated time report that they were still throttled.
            calls.pauses.pause(API.host, wrapper.backoff + 1, method)
        if wrapper.error_id == _THROTTLED:
            stated = re.search(r"available in (\d{1,9}) seconds", wrapper.error_message)
            calls.pauses.pause(API.host, int(stated[1]) if stated else _THROTTLE_SECONDS)
            calls.pauses.check(API.host)
        reply.checked()
        if wrapper.items is None or wrapper.error_id:
            raise RefdeskError(Code.HTTP_ERROR, "It answered with an error.")
        return reply, wrapper
