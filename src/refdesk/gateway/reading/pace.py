"""Lets long work share the event loop, which also lets it be cancelled."""

import asyncio
import time

_SLICE_SECONDS = 0.003


class Pace:
    """Work asks `is_due` between small steps, and then awaits `pause`."""

    def __init__(self) -> None:
        self._due = time.perf_counter() + _SLICE_SECONDS

    def is_due(self) -> bool:
        return time.perf_counter() > self._due

    async def pause(self) -> None:
        await asyncio.sleep(0)
        self._due = time.perf_counter() + _SLICE_SECONDS
