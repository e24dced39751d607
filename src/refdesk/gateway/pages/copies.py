"""The cached copies of pages, and the rules for keeping and using them."""

import itertools
import time

from pydantic import BaseModel

from refdesk.common.document import Style
from refdesk.common.pages import BeforeLarge, Page
from refdesk.gateway.pages.cache import Cache, cache_key

_CONTINUATION_SECONDS = 300
_REVALIDATION_SECONDS = 24 * 3600
# Longer than any fetch lasts.
_EDITION_SECONDS = 3600
_STYLES = list(itertools.starmap(Style, itertools.product((False, True), repeat=3)))


class Copy(BaseModel):
    page: Page
    fresh_until: float
    continuable_until: float

    def serves(self, continuing: bool) -> bool:
        """Whether it may be used without asking the site."""
        return time.time() < (self.continuable_until if continuing else self.fresh_until)


class _Edition(BaseModel):
    """Changes whenever what is known of a URL is overruled. No clocks are compared."""

    token: str


def copy_key(url: str, route: str, style: Style) -> str:
    # `render` is not in the key: a browser's copy replaces a direct one that fell short.
    return cache_key("page", url, route, style)


class Copies:
    def __init__(self, cache: Cache, ttl_seconds: int) -> None:
        self._cache = cache
        self._ttl_seconds = ttl_seconds

    async def get(self, key: str, before_large: BeforeLarge) -> Copy | None:
        return await self._cache.get(key, Copy, before_large) if self._ttl_seconds else None

    async def put(self, key: str, page: Page) -> None:
        if not self._ttl_seconds:
            return
        allowed = page.freshness.max_age_seconds
        fresh_seconds = self._ttl_seconds if allowed is None else min(allowed, self._ttl_seconds)
        kept_seconds = max(fresh_seconds, _CONTINUATION_SECONDS)
        now = time.time()
        page = page.model_copy(update={"listing": None}) if page.listing else page
        copy = Copy(
            page=page, fresh_until=now + fresh_seconds, continuable_until=now + kept_seconds
        )
        if page.validators and not page.freshness.no_store:
            kept_seconds += _REVALIDATION_SECONDS
        await self._cache.put(key, copy, kept_seconds)

    async def discard(self, url: str, route: str) -> None:
        """In every style."""
        if self._ttl_seconds:
            keys = [copy_key(url, one, style) for one in {"", route} for style in _STYLES]
            await self._cache.delete(*keys)

    async def edition(self, url: str) -> str:
        """A fetch whose URL has another edition when it ends has been overtaken."""
        if not self._ttl_seconds:
            return ""
        edition = await self._cache.get(cache_key("edition", url), _Edition)
        return edition.token if edition else ""

    async def overtake(self, url: str, token: str) -> str:
        """Begins a new edition, so that no fetch now in flight, on any gateway, is stored."""
        if self._ttl_seconds:
            await self._cache.put(
                cache_key("edition", url), _Edition(token=token), _EDITION_SECONDS
            )
        return token
