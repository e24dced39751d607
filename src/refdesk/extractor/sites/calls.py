"""The requests and the workers' jobs that it takes to read one thing from an API."""

import asyncio
import functools
import ssl
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, SecretStr, ValidationError

from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.pages import BeforeLarge, PageRequest, at_once
from refdesk.extractor.fetch.body import MAX_PAGE_BYTES, read_start
from refdesk.extractor.fetch.download import USER_AGENT
from refdesk.extractor.fetch.freshness import retry_after_seconds
from refdesk.extractor.fetch.queues import Waits
from refdesk.extractor.fetch.response import SiteResponse, is_challenge
from refdesk.extractor.fetch.traffic import Traffic
from refdesk.extractor.pool.supervisor import Conversion, WorkerPool
from refdesk.extractor.sites.pauses import ApiPauses

_Model = TypeVar("_Model", bound=BaseModel)
_MAX_REDIRECTS = 3


@dataclass(frozen=True)
class Api:
    """Every request goes to `host`, over https. Only an API that `takes_token` is sent it."""

    host: str
    accept: str = "application/json"
    headers: tuple[tuple[str, str], ...] = ()
    takes_token: bool = False
    max_bytes: int = MAX_PAGE_BYTES
    gap_seconds: float = 0


@dataclass(frozen=True)
class Reply(SiteResponse):
    headers: Mapping[str, str] = field(default_factory=dict)

    def checked(self) -> "Reply":
        """Raises for any status but 200."""
        if self.status != 200:
            raise RefdeskError(Code.HTTP_ERROR, f"It answered HTTP {self.status}.")
        return self


# The name under which a worker's task finds each reply.
Named = Sequence[tuple[str, Reply]]


@dataclass(frozen=True)
class ApiMeans:
    """What all of an extractor's calls to APIs share."""

    transport: httpx.AsyncBaseTransport
    traffic: Traffic
    workers: WorkerPool
    pauses: ApiPauses
    user_agent: str | None
    github_token: SecretStr | None


class Calls:
    """Each request must end by `deadline`, on the loop's clock. Failures are `RefdeskError`s.

    `page` is the fetch that these serve, if there is one.
    """

    def __init__(
        self,
        means: ApiMeans,
        deadline: float,
        most_requests: int,
        page: PageRequest | None = None,
        waits: Waits | None = None,
        before_large: BeforeLarge = at_once,
        before_request: Callable[[], None] = lambda: None,
    ) -> None:
        self._means = means
        self._page = page
        self._waits = waits or Waits()
        self._before_large = before_large
        self._before_request = before_request
        self.deadline = deadline
        self.most_requests = most_requests
        self.pauses = means.pauses
        self.has_token = means.github_token is not None
        self.is_crawl = bool(page and page.crawl)
        self.requests = 0
        self.used_token = False
        self.warnings: list[str] = []
        # Whether a failure cost something that a later try might get.
        self.is_incomplete = False
        # Whether that was so much that the site's page may be the better source.
        self.prefers_page = False

    async def get(self, api: Api, path: str, method: str = "", **query: str | int) -> Reply:
        """The reply, whatever its status. `method` names the part of the API, for its pauses."""
        async with self.holding(api, path, method, **query) as reply:
            return reply

    @asynccontextmanager
    async def holding(
        self, api: Api, path: str, method: str = "", **query: str | int
    ) -> AsyncIterator[Reply]:
        """As `get`, but a large reply keeps its place in memory's queue until the block ends."""
        url = httpx.URL(f"https://{api.host}{path}", params=query or None)
        for _ in range(_MAX_REDIRECTS + 1):
            async with self._request(api, url, method) as reply:
                if not reply.location:
                    yield reply
                    return
            url = _redirected(url, reply.location)
            if self.is_crawl:
                break
        raise RefdeskError(Code.HTTP_ERROR, "It answered with a redirect that was not followed.")

    def lost(self, what: str, error: RefdeskError, prefers_page: bool = False) -> None:
        """Records a failure after which the rest is still worth giving."""
        self.warnings.append(f"The API did not give {what}. {error.message}")
        self.is_incomplete = True
        self.prefers_page |= prefers_page

    async def pick(self, reply: Reply, model: type[_Model]) -> _Model:
        """The few fields of a reply that decide the next request."""
        return await self.work(model, "pick", [("reply", reply)], keys=_keys_of(model))

    async def work(self, model: type[_Model], task: str, replies: Named, **values: Any) -> _Model:
        conversion = await self._run(task, replies, values)
        try:
            return model.model_validate(conversion.data)
        except ValidationError as error:
            message = "The reply was not in the documented form."
            raise RefdeskError(Code.UNSUPPORTED_CONTENT, message) from error

    async def write(self, task: str, replies: Named, **values: Any) -> Conversion:
        assert self._page
        return await self._run(task, replies, values | {"links": self._page.style.links})

    async def convert(self, file: SiteResponse) -> Conversion:
        assert self._page
        return await self._means.workers.convert(
            file, self._page.style, self._waits, self._before_large, crawl=self._page.crawl
        )

    async def _run(self, task: str, replies: Named, values: dict[str, Any]) -> Conversion:
        crawl = self._page.crawl if self._page else None
        return await self._means.workers.read_api(
            task, replies, values, self._waits, self._before_large, crawl
        )

    @asynccontextmanager
    async def _request(self, api: Api, url: httpx.URL, method: str) -> AsyncIterator[Reply]:
        seconds_left = self.deadline - asyncio.get_running_loop().time()
        if self.requests >= self.most_requests:
            raise RefdeskError(Code.SKIPPED, "That would take too many requests.")
        await self.pauses.wait(api.host, method, seconds_left / 2)
        timeout = asyncio.timeout_at(self.deadline)
        try:
            async with timeout, self._means.traffic.turn(str(url), self._waits) as turn:
                await self.pauses.space(api.host, api.gap_seconds)
                # Another request may have used up the quota while this one was queueing.
                self.pauses.check(api.host, method)
                self._before_request()
                self.requests += 1
                # As in `Download.get`, httpcore must be cancelled only once.
                sending = asyncio.create_task(self._send(api, url, turn.before_large))
                try:
                    reply = await asyncio.shield(sending)
                finally:
                    sending.cancel()
                await turn.answered(reply)
                timeout.reschedule(None)
                yield reply
        except TimeoutError as error:
            raise RefdeskError(Code.TIMEOUT, "It did not answer in time.") from error

    async def _send(self, api: Api, url: httpx.URL, before_large: BeforeLarge) -> Reply:
        headers = {
            "user-agent": self._means.user_agent or USER_AGENT,
            "accept": api.accept,
            "accept-encoding": "gzip",
            **dict(api.headers),
        }
        if api.takes_token and (token := self._means.github_token):
            headers["authorization"] = f"Bearer {token.get_secret_value()}"
            self.used_token = True
        request = httpx.Request("GET", url, headers=headers)
        try:
            response = await self._means.transport.handle_async_request(request)
            response.request = request
            async with aclosing(response):
                body = await read_start(response, api.max_bytes + 1, before_large)
        except (httpx.RequestError, ssl.SSLError) as error:
            # A library's message may quote what was sent or received.
            cause = type(error).__name__ if "authorization" in headers else describe(error)
            raise RefdeskError(Code.UNREACHABLE, f"It could not be read: {cause}.") from error
        if len(body) > api.max_bytes:
            message = f"Its reply is larger than the limit of {api.max_bytes >> 20} MB."
            raise RefdeskError(Code.TOO_LARGE, message)
        return Reply(
            url=str(url),
            status=response.status_code,
            content_type=response.headers.get("content-type", ""),
            body=body,
            challenged=is_challenge(response.headers),
            location=response.headers["location"] if response.has_redirect_location else "",
            retry_after_seconds=retry_after_seconds(response.headers),
            headers=response.headers,
        )


def _redirected(url: httpx.URL, location: str) -> httpx.URL:
    """A request never leaves its API's origin, and so neither does a token."""
    try:
        target = url.join(location)
    except (httpx.InvalidURL, ValueError):
        target = httpx.URL()
    if (target.scheme, target.netloc, target.userinfo) != ("https", url.netloc, b""):
        raise RefdeskError(Code.HTTP_ERROR, "It answered with a redirect to another site.")
    # Without the query, a list would start again, and a file would come from another branch.
    return target if target.query else target.copy_with(query=url.query or None)


@functools.cache
def _keys_of(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    return [key for x in (schema, *schema.get("$defs", {}).values()) for key in x["properties"]]
