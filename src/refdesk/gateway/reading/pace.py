"""Lets long work share the event loop, which also lets it be cancelled."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from itertools import islice
from typing import TypeVar

_SLICE_SECONDS = 0.003
_BATCH_ITEMS = 4000

T = TypeVar("T")


class Pace:
    """Work asks `is_due` between small steps, and then awaits `pause`."""

    def __init__(self) -> None:
        self._due = time.perf_counter() + _SLICE_SECONDS

    def is_due(self) -> bool:
        return time.perf_counter() > self._due

    async def pause(self) -> None:
        await asyncio.sleep(0)
        self._due = time.perf_counter() + _SLICE_SECONDS

    async def batches(self, items: Iterable[T]) -> AsyncIterator[list[T]]:
        """For steps so small that asking `is_due` after each would be most of the work."""
        rest = iter(items)
        while True:
            if self.is_due():
                await self.pause()
            if not (batch := list(islice(rest, _BATCH_ITEMS))):
                return
            yield batch
