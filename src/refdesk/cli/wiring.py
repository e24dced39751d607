"""Chooses, for each service, between its class in this process and its client.

Each choice imports only what it picks, because an image installs only its own dependencies.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager as Opener
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from refdesk.common.errors import RefdeskError
from refdesk.common.http_clients import service_client
from refdesk.common.language_service import LanguageService
from refdesk.common.pages import Extractor
from refdesk.common.settings import Settings
from refdesk.gateway.backends import Backends
from refdesk.gateway.http.metrics import Metrics
from refdesk.gateway.pages.cache import Cache, MemoryCache
from refdesk.gateway.pages.store import PageStore
from refdesk.gateway.reading.model import Model
from refdesk.gateway.reading.reader import Reader
from refdesk.gateway.remote.clients import RemoteExtractor, RemoteLanguageService
from refdesk.gateway.remote.replicas import open_replicas
from refdesk.gateway.search.embedded import EmbeddedSearch
from refdesk.gateway.search.models import SearchProvider
from refdesk.gateway.search.searxng import Searxng
from refdesk.gateway.search.service import SearchService

T = TypeVar("T")
ClientT = TypeVar("ClientT")


def open_backends(settings: Settings, project_dir: Path | None) -> Opener[Backends]:
    """The call imports the chosen services, which takes a while; entering the result starts them.

    `project_dir` is the folder whose project the Go and Python tools may read, if any.
    """
    open_extractor, open_go = _extractor(settings), _go(settings, project_dir)
    open_python = _python(settings, project_dir)
    open_cache, open_search = _cache(settings), _search(settings)

    @asynccontextmanager
    async def start() -> AsyncIterator[Backends]:
        async with (
            open_extractor as extractor,
            open_cache as cache,
            open_search as provider,
            open_go as go,
            open_python as python,
        ):
            metrics = Metrics()
            search = SearchService(provider, cache, settings, metrics)
            pages = PageStore(extractor, cache, settings, metrics)
            reader = Reader(Model(settings.refdesk_model_dir), cache, settings.cache_ttl_seconds)
            yield Backends(
                settings, search, pages, reader, go, python, extractor, cache, metrics, project_dir
            )

    return start()


async def build_analyzers(settings: Settings) -> None:
    """For a command, which would end before a build in the background does.

    If this fails, its review says which analyzers did not run.
    """
    from refdesk.godoc.service import open_go_service

    async with open_go_service(settings, Path.cwd()) as service:
        with suppress(RefdeskError, OSError):
            await (await service.preparation()).build_programs()


def _extractor(settings: Settings) -> Opener[Extractor]:
    if url := settings.extractor_url:
        return _client(RemoteExtractor, open_replicas("extractor", url))
    from refdesk.extractor.service import open_extractor

    return open_extractor(settings)


def _go(settings: Settings, project_dir: Path | None) -> Opener[LanguageService]:
    if url := settings.godoc_url:
        return _client(RemoteLanguageService, open_replicas("godoc", url))
    from refdesk.godoc.service import open_go_service

    return open_go_service(settings, project_dir)


def _python(settings: Settings, project_dir: Path | None) -> Opener[LanguageService]:
    if url := settings.pydoc_url:
        return _client(RemoteLanguageService, open_replicas("pydoc", url))
    from refdesk.pydoc.service import open_python_service

    return open_python_service(settings, project_dir)


def _cache(settings: Settings) -> Opener[Cache]:
    if not settings.redis_url:
        return nullcontext(MemoryCache())
    from refdesk.gateway.pages.redis_cache import open_redis_cache

    return open_redis_cache(settings.redis_url)


def _search(settings: Settings) -> Opener[SearchProvider]:
    if url := settings.searxng_url:
        return _client(Searxng, service_client(url))
    return nullcontext(EmbeddedSearch())


@asynccontextmanager
async def _client(create: Callable[[T], ClientT], connection: Opener[T]) -> AsyncIterator[ClientT]:
    async with connection as opened:
        yield create(opened)
