"""Work that outlives the call that asked for it, but not the service."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")
_log = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[Any]] = {}

    def start(self, name: str, work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
        """Starts `work`, unless work of that name is still running."""
        if name not in self._tasks:
            self._tasks[name] = asyncio.create_task(work(), name=name)
            self._tasks[name].add_done_callback(self._forget)
        return self._tasks[name]

    async def join(self, name: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Waits for the result. A caller that gives up leaves the work running for the next."""
        task = self.start(name, work)
        await asyncio.wait([task])
        return task.result()

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        del self._tasks[task.get_name()]
        if not task.cancelled() and (error := task.exception()):
            _log.debug("background work failed", extra={"work": task.get_name(), "error": error})
