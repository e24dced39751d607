"""What a tool is made of."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from refdesk.common.errors import RefdeskError
from refdesk.gateway.backends import Backends
from refdesk.gateway.mcp.arguments import Arguments

MAX_REPLY_CHARS = 20_000_000
_HEARTBEAT_SECONDS = 2

ArgumentsT = TypeVar("ArgumentsT", bound=Arguments)


@dataclass(frozen=True)
class Answer:
    """`content` is the text items for the model; by default, the whole result as JSON."""

    result: BaseModel
    content: list[str] | None = None


class CallFailed(RefdeskError):
    """A failure whose result has further fields beside `error`."""

    def __init__(self, cause: RefdeskError, **fields: Any) -> None:
        super().__init__(cause.code, cause.message, cause.details)
        self.fields = fields


@dataclass(frozen=True)
class Call:
    backends: Backends
    report_progress: Callable[[float, float | None, str | None], Awaitable[None]]

    @asynccontextmanager
    async def heartbeat(self, message: str) -> AsyncIterator[None]:
        """Reports progress while slow work that has no steps of its own goes on."""

        async def beat() -> None:
            for seconds in itertools.count(_HEARTBEAT_SECONDS, _HEARTBEAT_SECONDS):
                await asyncio.sleep(_HEARTBEAT_SECONDS)
                await self.report_progress(seconds, None, message)

        beating = asyncio.create_task(beat())
        try:
            yield
        finally:
            beating.cancel()


@dataclass(frozen=True)
class Tool(Generic[ArgumentsT]):
    """`aliases` are further names that work but are not listed."""

    name: str
    title: str
    description: str
    arguments: type[ArgumentsT]
    result: type[BaseModel]
    run: Callable[[Call, ArgumentsT], Awaitable[Answer]]
    aliases: tuple[str, ...] = ()
