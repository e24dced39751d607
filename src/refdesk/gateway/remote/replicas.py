"""Spreads calls over every address that a service's name resolves to."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from refdesk.common import dns
from refdesk.common.errors import Code, RefdeskError, describe
from refdesk.common.http_clients import service_client
from refdesk.common.logs import REQUEST_ID_HEADER, request_id
from refdesk.common.pages import LARGE_BYTES, BeforeLarge, at_once

_log = logging.getLogger(__name__)
_REFRESH_SECONDS = 2
# A container that has gone does not refuse connections; it is silent.
_CONNECT_TIMEOUT_SECONDS = 2
_AVOID_SECONDS = 5
_MAX_ATTEMPTS = 3
_SURVEY_TIMEOUT_SECONDS = 4

ModelT = TypeVar("ModelT", bound=BaseModel)


@dataclass(eq=False)
class _Replica:
    client: httpx.AsyncClient
    listed: bool = True
    busy: int = 0
    last_used: float = 0
    avoid_until: float = 0


class _Reply(NamedTuple):
    status: int
    body: bytes


class Replicas:
    def __init__(self, service: str, url: str) -> None:
        self._service = service
        self._url = httpx.URL(url)
        self._host = self._url.raw_host.decode()
        self._replicas: dict[str, _Replica] = {}
        self._looked_up = asyncio.Event()

    async def post(
        self, path: str, body: BaseModel | None = None, before_large: BeforeLarge = at_once
    ) -> bytes:
        """The reply of the least busy replica, or of another if that one dies or is full."""
        await self._looked_up.wait()
        failure = self.unavailable("its name does not resolve")
        content = body.model_dump_json() if body else None
        tried: list[_Replica] = []
        while len(tried) < _MAX_ATTEMPTS and (replica := self._choose(tried)):
            tried.append(replica)
            try:
                response = await self._send(replica, "POST", path, content, before_large)
            except httpx.TransportError as error:
                replica.avoid_until = time.monotonic() + _AVOID_SECONDS
                failure = self.unavailable(describe(error))
                continue
            if httpx.codes.is_success(response.status):
                return response.body
            failure = self._failure_in(response)
            if response.status != 503 or all(other in tried for other in self._listed()):
                break
        raise failure

    async def survey(self, path: str, model: type[ModelT]) -> list[ModelT]:
        """What each replica that answers says to a GET."""

        async def ask(replica: _Replica) -> ModelT | None:
            with suppress(httpx.HTTPError, TimeoutError, ValidationError):
                async with asyncio.timeout(_SURVEY_TIMEOUT_SECONDS):
                    response = await self._send(replica, "GET", path)
                return model.model_validate_json(response.body) if response.status == 200 else None
            return None

        await self._looked_up.wait()
        return [reply for reply in await asyncio.gather(*map(ask, self._listed())) if reply]

    def parse(self, model: type[ModelT], reply: bytes) -> ModelT:
        try:
            return model.model_validate_json(reply)
        except ValidationError as error:
            raise self.unavailable("something else answers, or another release") from error

    def unavailable(self, reason: str) -> RefdeskError:
        return RefdeskError(
            Code.UNAVAILABLE,
            f"The {self._service} service is unavailable ({reason}). "
            f"Check that `refdesk serve {self._service}` is running "
            f"and that {self._service.upper()}_URL is right.",
        )

    async def follow_dns(self) -> None:
        try:
            while True:
                # While the name does not resolve, the addresses last seen are the best guess.
                with suppress(OSError):
                    self._list_only(await dns.resolve(self._host))
                self._looked_up.set()
                for address, replica in list(self._replicas.items()):
                    if not replica.listed and not replica.busy:
                        await self._replicas.pop(address).client.aclose()
                await asyncio.sleep(_REFRESH_SECONDS)
        finally:
            for replica in self._replicas.values():
                await replica.client.aclose()

    def _list_only(self, addresses: list[str]) -> None:
        for address in addresses:
            if address not in self._replicas:
                _log.info("found a replica", extra={"service": self._service, "address": address})
                url = str(self._url.copy_with(host=address))
                self._replicas[address] = _Replica(service_client(url, _CONNECT_TIMEOUT_SECONDS))
        for address, replica in self._replicas.items():
            replica.listed = address in addresses

    def _listed(self) -> list[_Replica]:
        return [replica for replica in self._replicas.values() if replica.listed]

    def _choose(self, tried: list[_Replica]) -> _Replica | None:
        # One that was tried may be tried again: it may only have closed an idle connection.
        now = time.monotonic()
        return min(
            self._listed(),
            key=lambda one: (tried.count(one), one.avoid_until > now, one.busy, one.last_used),
            default=None,
        )

    async def _send(
        self,
        replica: _Replica,
        method: str,
        path: str,
        content: str | None = None,
        before_large: BeforeLarge = at_once,
    ) -> _Reply:
        headers = {
            "host": self._url.netloc.decode(),
            "content-type": "application/json",
            REQUEST_ID_HEADER: request_id.get(),
        }
        replica.busy += 1
        replica.last_used = time.monotonic()
        try:
            async with replica.client.stream(
                method,
                path,
                content=content,
                headers=headers,
                extensions={"sni_hostname": self._host},
            ) as response:
                if int(response.headers.get("content-length", 0)) >= LARGE_BYTES:
                    await before_large()
                # Not `aread`: the response is in a reference cycle, and would keep its body long.
                body = b"".join([chunk async for chunk in response.aiter_bytes()])
                return _Reply(response.status_code, body)
        finally:
            replica.busy -= 1

    def _failure_in(self, response: _Reply) -> RefdeskError:
        try:
            return RefdeskError.from_json(json.loads(response.body)["error"])
        except (ValueError, KeyError, TypeError):
            return self.unavailable(f"it answered HTTP {response.status}")


@asynccontextmanager
async def open_replicas(service: str, url: str) -> AsyncIterator[Replicas]:
    replicas = Replicas(service, url)
    following = asyncio.create_task(replicas.follow_dns())
    try:
        yield replicas
    finally:
        following.cancel()
        await asyncio.wait([following])
