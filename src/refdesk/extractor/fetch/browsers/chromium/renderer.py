"""The local browser's life: started on first need, kept warm for a while, and then closed."""

import asyncio
import logging
import shutil
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.health import Health
from refdesk.extractor.fetch.response import SiteResponse
from refdesk.extractor.fetch.transport import GuardedTransport

if TYPE_CHECKING:
    from refdesk.extractor.fetch.browsers.chromium.instance import Instance

_log = logging.getLogger(__name__)

_WARM_SECONDS = 300
_RETRY_SECONDS = 30
_ADVICE = "Set REFDESK_BROWSER to a working Chrome or Chromium, or to none."

T = TypeVar("T")


class Chromium:
    def __init__(self, program: str, transport: GuardedTransport, user_agent: str | None) -> None:
        self._program = program
        self._transport = transport
        self._user_agent = user_agent
        self._instance: Instance | None = None
        self._changing = asyncio.Lock()
        self._visits = 0
        self._cooling: asyncio.TimerHandle | None = None
        self._failure = ""
        self._retry_at = 0.0
        self._tasks: set[asyncio.Task[Any]] = set()

    async def render(self, url: str, deadline: float) -> SiteResponse | None:
        self._visits += 1
        try:
            # A caller that leaves must not cut a launch short: the next page wants it too.
            instance = await asyncio.shield(self._in_task(self._running()))
            if instance is None:
                raise RefdeskError(Code.UNAVAILABLE, self._failure)
            # This task is cancelled only once, so that nothing interrupts the closing of its tab.
            visiting = self._in_task(instance.visit(url, deadline))
            try:
                return await asyncio.shield(visiting)
            finally:
                visiting.cancel()
        finally:
            self._visits -= 1
            self._cool_down_later()

    async def health(self) -> Health:
        """`unset` while all is well, because the report's subject is Byparr."""
        if self._failure and time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._in_task(self.launch())
        if failure := self._missing() or self._failure:
            return Health(status="down", detail=failure)
        detail = f"BYPARR_URL is unset, so {self._program} is used for pages with scripts."
        return Health(status="unset", detail=detail)

    async def launch(self) -> Health:
        instance = await asyncio.shield(self._in_task(self._running()))
        self._cool_down_later()
        if instance is None:
            return Health(status="down", detail=self._failure)
        detail = f"{self._program} {instance.description}. Bot checks need BYPARR_URL."
        return Health(status="ok", detail=detail)

    async def aclose(self) -> None:
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._cooling:
            self._cooling.cancel()
        async with self._changing:
            await self._stop()

    async def _running(self) -> "Instance | None":
        async with self._changing:
            if self._instance and self._instance.is_alive():
                return self._instance
            await self._stop()
            self._failure = self._missing() or await self._start()
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return self._instance

    async def _start(self) -> str:
        """Why the browser did not start, or nothing."""
        try:
            driver = await asyncio.to_thread(_load_driver)
            self._instance = await driver.start(self._program, self._transport, self._user_agent)
        except ImportError as error:
            return f"The browser's driver is missing ({error}). Install playwright."
        except RefdeskError as failure:
            _log.warning("the browser did not start", extra={"error": str(failure)})
            return f"The browser {self._program} did not start: {failure}. {_ADVICE}"
        return ""

    async def _stop(self) -> None:
        instance, self._instance = self._instance, None
        if instance:
            await instance.aclose()

    def _missing(self) -> str:
        if shutil.which(self._program):
            return ""
        return f"The browser {self._program} is not there, or is no program. {_ADVICE}"

    def _cool_down_later(self) -> None:
        async def stop_if_idle() -> None:
            async with self._changing:
                if not self._visits:
                    await self._stop()

        if self._cooling:
            self._cooling.cancel()
        self._cooling = asyncio.get_running_loop().call_later(
            _WARM_SECONDS, lambda: self._in_task(stop_if_idle())
        )

    def _in_task(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """`aclose` waits for these tasks."""
        task = asyncio.create_task(work)

        def forget(_: object) -> None:
            self._tasks.discard(task)
            # One whose caller has left has nobody else to take its error.
            with suppress(asyncio.CancelledError):
                task.exception()

        self._tasks.add(task)
        task.add_done_callback(forget)
        return task


def _load_driver() -> "type[Instance]":
    """Playwright is slow to import, and the extractor's image does not have it."""
    from refdesk.extractor.fetch.browsers.chromium.instance import Instance  # noqa: PLC0415

    return Instance
