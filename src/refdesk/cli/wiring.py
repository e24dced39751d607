"""Chooses, for each service, between its class in this process and its client.

Each choice imports only what it picks, because an image installs only its own dependencies.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from refdesk.common.golang import GoService
from refdesk.common.http_clients import service_client
from refdesk.common.pages import Extractor
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.http.metrics import Metrics
from refdesk.gateway.pages.cache import Cache, MemoryCache
from refdesk.gateway.pages.store import PageStore
from refdesk.gateway.remote.clients import RemoteExtractor, RemoteGoService
from refdesk.gateway.remote.replicas import open_replicas
from refdesk.gateway.search.embedded import EmbeddedSearch
from refdesk.gateway.search.models import SearchProvider
from refdesk.gateway.search.searxng import Searxng
from refdesk.gateway.search.service import SearchService


@asynccontextmanager
async def open_backends(settings: Settings, project_dir: Path | None) -> AsyncIterator[Backends]:
    """`project_dir` is the folder whose Go project the Go tools may read, if any."""
    async with AsyncExitStack() as stack:
        extractor = await _extractor(stack, settings)
        cache = await _cache(stack, settings)
        metrics = Metrics()
        yield Backends(
            settings=settings,
            search=SearchService(await _provider(stack, settings), cache, settings, metrics),
            pages=PageStore(extractor, cache, settings, metrics),
            go=await _go(stack, settings, project_dir),
            extractor=extractor,
            cache=cache,
            metrics=metrics,
        )


async def _extractor(stack: AsyncExitStack, settings: Settings) -> Extractor:
    if url := settings.extractor_url:
        return RemoteExtractor(await stack.enter_async_context(open_replicas("extractor", url)))
    from refdesk.extractor.service import open_extractor

    return await stack.enter_async_context(open_extractor(settings))


async def _go(stack: AsyncExitStack, settings: Settings, project_dir: Path | None) -> GoService:
    if url := settings.godoc_url:
        return RemoteGoService(await stack.enter_async_context(open_replicas("godoc", url)))
    from refdesk.godoc.service import open_go_service

    return await stack.enter_async_context(open_go_service(settings, project_dir))


async def _cache(stack: AsyncExitStack, settings: Settings) -> Cache:
    if not settings.redis_url:
        return MemoryCache()
    from refdesk.gateway.pages.redis_cache import open_redis_cache

    return await stack.enter_async_context(open_redis_cache(settings.redis_url))


async def _provider(stack: AsyncExitStack, settings: Settings) -> SearchProvider:
    if not settings.searxng_url:
        return EmbeddedSearch()
    return Searxng(await stack.enter_async_context(service_client(settings.searxng_url)))
