"""Keeps what the latest requests resolved, for as long as nothing that they read has changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from refdesk.pydoc.reader.api import Sources
from refdesk.pydoc.reader.finder import Finder
from refdesk.pydoc.reader.resolver import Resolver

_MAX_SOURCE_BYTES = 16_000_000
_MAX_USES = 1000

_kept: LRUCache[Sources, tuple[Resolver, int]] = LRUCache(2)


@contextmanager
def resolver_for(sources: Sources) -> Iterator[Resolver]:
    """One that fails is left half-way, and is not kept."""
    resolver, uses = _kept.pop(sources, (None, 0))
    if not resolver or not resolver.finder.is_current():
        resolver, uses = Resolver(Finder(sources)), 0
    yield resolver
    if resolver.finder.source_bytes <= _MAX_SOURCE_BYTES and uses < _MAX_USES:
        _kept[sources] = resolver, uses + 1
