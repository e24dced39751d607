"""Runs long synchronous work off the event loop, and stops it when its caller is cancelled."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")

# The threads share one interpreter, so more of them would only make the event loop wait longer.
# They are not asyncio's own, which name lookups need.
_THREADS = ThreadPoolExecutor(4, "refdesk-reading")
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


async def in_thread(work: Callable[..., T], *arguments: object) -> T:
    """After a cancellation or a timeout, `work` ends at its next `checkpoint`."""
    abandoned, context = threading.Event(), copy_context()
    context.run(_abandoned.set, abandoned)
    try:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_THREADS, context.run, work, *arguments)
    finally:
        abandoned.set()


def checkpoint() -> None:
    """Long loops call this. Outside `in_thread` it does nothing."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise asyncio.CancelledError
