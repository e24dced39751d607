"""The cache in Redis, which several gateways can share."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from refdesk.common.errors import describe
from refdesk.common.health import Health
from refdesk.common.pages import LARGE_BYTES, BeforeLarge, at_once
from refdesk.gateway.pages.cache import ModelT

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 0.75
_HEALTH_TIMEOUT_SECONDS = 3
_PROBE_INTERVAL_SECONDS = 1
# A large value gets more time, so that its size is not mistaken for an outage.
_SLOWEST_BYTES_PER_SECOND = 2_000_000
# A large value is kept under a second key. Its own key holds only its size, in digits.
_LARGE = ":large"
_MAX_OWED_DELETIONS = 10_000
_HEALTH_KEY = "refdesk:health"


class RedisCache:
    """After one failure, calls go without Redis until a background probe finds it well again."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._recovery: asyncio.Task[None] | None = None
        # What was withdrawn during an outage must not come back with Redis.
        self._owed_deletions: set[str] = set()

    async def get(
        self, key: str, model: type[ModelT], before_large: BeforeLarge = at_once
    ) -> ModelT | None:
        stored = await self._execute("GET", key)
        if isinstance(stored, bytes) and len(stored) < 12 and stored.isdigit():
            await before_large()
            stored = await self._execute("GET", key + _LARGE, size_bytes=int(stored))
        try:
            return model.model_validate_json(stored) if isinstance(stored, bytes) else None
        except ValidationError:
            return None

    async def put(self, key: str, value: BaseModel, ttl_seconds: int) -> None:
        data, expiry = to_json(value), ("EX", ttl_seconds)
        if len(data) < LARGE_BYTES:
            await self._execute("SET", key, data, *expiry)
        elif await self._execute("SET", key + _LARGE, data, *expiry, size_bytes=len(data)):
            await self._execute("SET", key, len(data), *expiry)

    async def delete(self, *keys: str) -> None:
        await self._execute("DEL", *keys, *(key + _LARGE for key in keys))
        if self._recovery and len(self._owed_deletions) < _MAX_OWED_DELETIONS:
            self._owed_deletions.update(keys)

    async def health(self) -> Health:
        """A Redis that is full or read-only still answers a ping, so this stores and reads."""
        try:
            async with asyncio.timeout(_HEALTH_TIMEOUT_SECONDS):
                await self._redis.set(_HEALTH_KEY, "", px=1)
                await self._redis.get(_HEALTH_KEY)
        except ResponseError as error:
            detail = (
                f"Redis answers but stores nothing ({describe(error)}). Point REDIS_URL at a "
                "primary, as a user who may GET, SET and DEL, and set its maxmemory-policy to "
                "allkeys-lru."
            )
        except (RedisError, OSError) as error:
            reason = str(error).rstrip(".") or "no answer"
            detail = f"Redis is not usable ({reason}). Start it, or correct or unset REDIS_URL."
        else:
            return Health(status="ok")
        return Health(status="down", detail=detail)

    def stop_probing(self) -> None:
        if self._recovery:
            self._recovery.cancel()

    async def _execute(self, *command: str | bytes | int, size_bytes: int = 0) -> object:
        if self._recovery:
            return None
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS + size_bytes / _SLOWEST_BYTES_PER_SECOND):
                return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except ResponseError as error:
            _log.debug("Redis refused a command", extra={"error": str(error)})
        except (RedisError, OSError) as error:
            self._recovery = self._recovery or asyncio.create_task(self._wait_for_recovery(error))
        return None

    async def _wait_for_recovery(self, cause: Exception) -> None:
        # One late reply may only mean that this process was busy.
        if not await self._catch_up():
            _log.warning("Redis is down; working without a cache", extra={"error": repr(cause)})
            while not await self._catch_up():  # noqa: ASYNC110 - Redis cannot tell us.
                await asyncio.sleep(_PROBE_INTERVAL_SECONDS)
            _log.info("Redis is back")
        self._recovery = None

    async def _catch_up(self) -> bool:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await self._redis.ping()
                while owed := set(self._owed_deletions):
                    with suppress(ResponseError):
                        await self._redis.delete(*owed)
                    self._owed_deletions -= owed
        except (RedisError, OSError):
            return False
        return True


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
