"""Where finished pages and searches are kept. A cache may forget, but it never fails a call."""

import hashlib
from typing import NamedTuple, Protocol, TypeVar

from cachetools import TLRUCache
from pydantic import BaseModel
from pydantic_core import to_json

from refdesk.common.health import Health
from refdesk.common.pages import BeforeLarge, at_once
from refdesk.common.version import __version__

# Raise this when a cached model changes shape, or when pages are chunked or embedded differently,
# since embeddings are kept by number. The release is in the key as well, because a new one may
# convert pages differently.
_FORMAT_VERSION = 6
_MEMORY_LIMIT_BYTES = 64_000_000
_ENTRY_OVERHEAD_BYTES = 1000

ModelT = TypeVar("ModelT", bound=BaseModel)


def cache_key(kind: str, *parts: object) -> str:
    digest = hashlib.sha256(to_json(parts)).hexdigest()
    return f"refdesk:{_FORMAT_VERSION}:{__version__}:{kind}:{digest}"


class Cache(Protocol):
    async def get(
        self, key: str, model: type[ModelT], before_large: BeforeLarge = at_once
    ) -> ModelT | None: ...

    async def put(self, key: str, value: BaseModel, ttl_seconds: int) -> None: ...

    async def delete(self, *keys: str) -> None: ...

    async def health(self) -> Health: ...


class _Entry(NamedTuple):
    value: BaseModel
    ttl_seconds: int
    size_bytes: int


class MemoryCache:
    """Drops the least recently used entries to stay within its size."""

    def __init__(self, limit_bytes: int = _MEMORY_LIMIT_BYTES) -> None:
        self._entries: TLRUCache[str, _Entry] = TLRUCache(
            limit_bytes,
            ttu=lambda _, entry, now: now + entry.ttl_seconds,
            getsizeof=lambda entry: entry.size_bytes,
        )

    async def get(
        self, key: str, model: type[ModelT], before_large: BeforeLarge = at_once
    ) -> ModelT | None:
        entry = self._entries.get(key)
        return entry.value if entry and isinstance(entry.value, model) else None

    async def put(self, key: str, value: BaseModel, ttl_seconds: int) -> None:
        await self.delete(key)
        data = to_json(value)
        # One character beyond Latin-1 makes Python hold a whole text in two bytes a character, and
        # one emoji, whose UTF-8 begins with F0, in four. Such a text keeps its UTF-8 as well.
        factor = 5 if b"\xf0" in data else 2 if data.isascii() else 3
        size_bytes = factor * len(data) + _ENTRY_OVERHEAD_BYTES
        if size_bytes <= self._entries.maxsize:
            self._entries[key] = _Entry(value, ttl_seconds, size_bytes)

    async def delete(self, *keys: str) -> None:
        for key in keys:
            self._entries.pop(key, None)

    async def health(self) -> Health:
        return Health(status="unset", detail="REDIS_URL is unset, so the cache is in memory.")
