"""Finished pages: from the cache when it has them, otherwise from an extractor."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import (
    BeforeLarge,
    Crawl,
    Extractor,
    Page,
    PageRequest,
    Render,
    Validators,
    at_once,
)
from refdesk.common.settings import Settings
from refdesk.common.urls import names_a_page, normalize_url, route_of
from refdesk.gateway.pages.cache import Cache
from refdesk.gateway.pages.copies import Copies, Copy, copy_key
from refdesk.gateway.pages.large_pages import LargePages
from refdesk.gateway.pages.merging import RequestMerger

if TYPE_CHECKING:
    from refdesk.gateway.http.metrics import Metrics

# With these a site says that the page is no longer there, or no longer for us.
_WITHDRAWN_STATUSES = (401, 403, 404, 410, 451)


@dataclass(frozen=True)
class FetchOptions:
    style: Style = field(default_factory=Style)
    render: Render = "auto"
    fresh: bool = False
    # The caller has read a part, and wants the next from the same copy.
    continuing: bool = False
    timeout_seconds: float | None = None
    crawl: Crawl | None = None
    # Awaited when the cache cannot answer, before the site is asked. It may raise.
    before_fetch: Callable[[], Awaitable[None]] = at_once
    # The URLs of one call share a `fresh` fetch; those of two calls do not.
    call_id: str = field(default_factory=lambda: secrets.token_hex(8))


class Fetched(NamedTuple):
    """`key` is the page's place in the cache, or None if a newer fetch has taken that."""

    page: Page
    cached: bool
    key: str | None
    requests: int = 0


# The route that was fetched, and what came of it.
_RouteResult = tuple[str, Fetched | RefdeskError]


class PageStore:
    def __init__(
        self, extractor: Extractor, cache: Cache, settings: Settings, metrics: "Metrics"
    ) -> None:
        self._extractor = extractor
        self._copies = Copies(cache, settings.cache_ttl_seconds)
        self._settings = settings
        self._metrics = metrics
        self._merger: RequestMerger[_RouteResult] = RequestMerger()
        self._large_pages = LargePages()

    @asynccontextmanager
    async def open(self, url: str, options: FetchOptions) -> AsyncIterator[Fetched]:
        """`url` must be one that `normalize_url` accepts. Raises `RefdeskError`.

        Only a few large pages are open at a time, so keep no more of one than is needed.
        """
        request = PageRequest(
            url=normalize_url(url),
            route=route_of(url),
            style=options.style,
            render=options.render,
            timeout_seconds=options.timeout_seconds or self._settings.mcp_timeout,
            browser_timeout_seconds=options.timeout_seconds or self._settings.browser_timeout,
            crawl=options.crawl,
        )
        deadline = asyncio.get_running_loop().time() + request.timeout_seconds
        # A copy is kept without its listing.
        if not options.fresh and not (options.crawl and options.crawl.links_in):
            # A stale copy gives up its place before the site is asked, which may take long.
            with self._large_pages.room(deadline) as before_large:
                copy = await self._usable_copy(request, before_large)
                if copy and copy.serves(options.continuing):
                    self._metrics.cache_lookups.labels("page", "hit").inc()
                    yield Fetched(copy.page, True, _key_for(request, copy.page))
                    return
                request = request.model_copy(update={"validators": _validators_of(copy)})
                del copy
        await options.before_fetch()
        with self._large_pages.room(deadline) as before_large:
            # `fresh` begins an edition, so it never joins a fetch that began before it was asked.
            if options.fresh:
                edition = await self._copies.overtake(request.url, options.call_id)
            else:
                edition = await self._copies.edition(request.url)
            yield await self._join(request, options.fresh, edition, before_large)

    async def keep_for_continuation(self, fetched: Fetched) -> None:
        """Call this on handing out part of a page, so that the rest comes from the same copy."""
        if fetched.key and fetched.page.freshness.no_store and not fetched.cached:
            await self._copies.put(fetched.key, fetched.page)

    async def _usable_copy(self, request: PageRequest, before_large: BeforeLarge) -> Copy | None:
        copy = await self._copies.get(
            copy_key(request.url, request.route, request.style), before_large
        )
        unwanted = [{"always": "direct", "never": "browser"}.get(request.render)]
        if request.route and not copy:
            copy = await self._copies.get(copy_key(request.url, "", request.style), before_large)
            copy = copy if copy and _serves_route(copy.page, request.route) else None
        if not copy or copy.page.via in unwanted:
            return None
        # Another gateway may have stored it, whose extractor may read hosts that ours may not.
        if copy.page.reach and copy.page.reach != (await self._extractor.reach()).digest:
            return None
        return copy

    async def _join(
        self, request: PageRequest, fresh: bool, edition: str, before_large: BeforeLarge
    ) -> Fetched:
        """Requests that differ only in route share a fetch, unless it shows that routes matter."""

        async def load() -> _RouteResult:
            try:
                return request.route, await self._load(request, fresh, edition, before_large)
            except RefdeskError as error:
                return request.route, error

        any_route = request.model_copy(update={"route": None})
        route, outcome = await self._merger.run((any_route, edition), load)
        is_late = isinstance(outcome, RefdeskError) and outcome.code is Code.TIMEOUT
        is_shared = isinstance(outcome, Fetched) and all(
            _serves_route(outcome.page, each) for each in (route, request.route)
        )
        if route != request.route and not is_shared and not is_late:
            _, outcome = await self._merger.run((request, edition), load)
        if isinstance(outcome, RefdeskError):
            raise outcome
        return outcome

    async def _load(
        self, request: PageRequest, fresh: bool, edition: str, before_large: BeforeLarge
    ) -> Fetched:
        try:
            fetched = await self._fetch(request, before_large)
        except RefdeskError as error:
            if _is_withdrawal(error) and await self._is_latest(request.url, edition):
                await self._copies.overtake(request.url, secrets.token_hex(8))
                await self._copies.discard(request.url, request.route)
            raise
        outcome = "revalidated" if fetched.cached else "miss"
        self._metrics.cache_lookups.labels("page", outcome).inc()
        if not await self._is_latest(request.url, edition):
            return fetched._replace(key=None)
        no_store = fetched.page.freshness.no_store
        if fresh or no_store:
            await self._copies.discard(request.url, request.route)
        if not no_store:
            await self._copies.put(_key_for(request, fetched.page), fetched.page)
        return fetched

    async def _fetch(self, request: PageRequest, before_large: BeforeLarge) -> Fetched:
        page = await self._extractor.fetch(request, before_large)
        if page is None:
            copy = await self._usable_copy(request, before_large)
            if copy and copy.page.validators == request.validators:
                return Fetched(copy.page, True, _key_for(request, copy.page), requests=1)
            # The copy that the site vouched for has gone meanwhile.
            unconditional = request.model_copy(update={"validators": None})
            page = await self._extractor.fetch(unconditional, before_large)
            assert page, "only a request with validators can find the page unchanged"
        self._metrics.pages_fetched.labels(page.via).inc()
        return Fetched(page, False, _key_for(request, page), page.requests)

    async def _is_latest(self, url: str, edition: str) -> bool:
        return await self._copies.edition(url) in (edition, "")


def _serves_route(page: Page, route: str) -> bool:
    """A direct copy serves every route, except one that may name another page.

    A file has no other pages: there, `/paths` is a JSON Pointer.
    """
    return page.via == "direct" and (page.document.is_verbatim or not names_a_page(route))


def _key_for(request: PageRequest, page: Page) -> str:
    route = "" if _serves_route(page, request.route) else request.route
    return copy_key(request.url, route, request.style)


def _validators_of(copy: Copy | None) -> Validators | None:
    return copy.page.validators if copy and not copy.page.freshness.no_store else None


def _is_withdrawal(error: RefdeskError) -> bool:
    is_status = error.code in (Code.NOT_FOUND, Code.HTTP_ERROR)
    return is_status and (error.details or {}).get("status") in _WITHDRAWN_STATUSES
