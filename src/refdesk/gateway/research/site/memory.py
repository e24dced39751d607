"""Keeps what was learned about sites in the cache."""

import math

from pydantic import BaseModel

from refdesk.gateway.pages.cache import Cache, ModelT, cache_key


class Memory:
    """`reach` keeps a private site from the gateways whose extractors may not read it."""

    def __init__(self, cache: Cache, ttl_seconds: int, reach: str) -> None:
        self.ttl_seconds = ttl_seconds
        self._cache = cache
        self._reach = reach

    async def get(self, model: type[ModelT], name: str) -> ModelT | None:
        return await self._cache.get(self._key(model, name), model) if self.ttl_seconds else None

    async def put(self, value: BaseModel, name: str, most_seconds: float = math.inf) -> None:
        if (seconds := round(min(self.ttl_seconds, most_seconds))) > 0:
            await self._cache.put(self._key(type(value), name), value, seconds)

    def _key(self, model: type[BaseModel], name: str) -> str:
        return cache_key("site", model.__name__, name, self._reach)
