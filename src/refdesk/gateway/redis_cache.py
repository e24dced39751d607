"""The cache in Redis, which several gateways can share."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from refdesk.common.health import Health
from refdesk.gateway.cache import ModelT

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 0.75
_PROBE_INTERVAL_SECONDS = 1


class RedisCache:
    """After one failure, calls go without Redis until a background probe finds it well again."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._recovery: asyncio.Task[None] | None = None

    async def get(self, key: str, model: type[ModelT]) -> ModelT | None:
        stored = await self._execute("GET", key)
        try:
            return model.model_validate_json(stored) if isinstance(stored, bytes) else None
        except ValidationError:
            return None

    async def put(self, key: str, value: BaseModel, ttl_seconds: int) -> None:
        await self._execute("SET", key, to_json(value), "EX", ttl_seconds)

    async def delete(self, key: str) -> None:
        await self._execute("DEL", key)

    async def health(self) -> Health:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await self._redis.ping()
        except (RedisError, OSError) as error:
            reason = str(error).rstrip(".") or "no answer"
            detail = f"Redis is not usable ({reason}). Start it, or correct or unset REDIS_URL."
            return Health(status="down", detail=detail)
        return Health(status="ok")

    def stop_probing(self) -> None:
        if self._recovery:
            self._recovery.cancel()

    async def _execute(self, *command: str | bytes | int) -> object:
        if self._recovery:
            return None
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except ResponseError as error:
            _log.debug("Redis refused a command", extra={"error": str(error)})
        except (RedisError, OSError) as error:
            if not self._recovery:
                _log.warning("Redis is down; working without a cache", extra={"error": repr(error)})
                self._recovery = asyncio.create_task(self._wait_for_recovery())
        return None

    async def _wait_for_recovery(self) -> None:
        while (await self.health()).status != "ok":  # noqa: ASYNC110 - Redis cannot tell us.
            await asyncio.sleep(_PROBE_INTERVAL_SECONDS)
        _log.info("Redis is back")
        self._recovery = None


@asynccontextmanager
async def open_redis_cache(url: str) -> AsyncIterator[RedisCache]:
    # One immediate retry replaces a pooled connection that died with an earlier Redis.
    pool = BlockingConnectionPool.from_url(
        url, max_connections=32, timeout=None, socket_timeout=None, retry=Retry(NoBackoff(), 1)
    )
    async with Redis.from_pool(pool) as redis:
        cache = RedisCache(redis)
        try:
            yield cache
        finally:
            cache.stop_probing()
