"""The Go service's health. A poll starts no process unless Go has changed or is failing."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from refdesk.apis.background import Background
from refdesk.common.errors import RefdeskError
from refdesk.common.health import Health
from refdesk.godoc.toolchain.cache_folder import cache_directory, check_storage
from refdesk.godoc.toolchain.go import NOT_INSTALLED, GoStamp, go_stamp, inspect_go

_PATIENCE_SECONDS = 1
_TRUST_SECONDS = 60
# A trial that fails rests this many times as long as it took, which bounds its share of a core.
_REST_FACTOR = 4


class GoHealth:
    def __init__(self, background: Background, trial: Callable[[], Awaitable[None]]) -> None:
        """`trial` does a real piece of work. It runs only after a real call has failed."""
        self._background = background
        self._trial = trial
        self._go_fault = ""
        self._call_fault = ""
        self._trusted: GoStamp | None = None
        self._trusted_until = 0.0
        self._rests_until = 0.0

    def record_failure(self, error: RefdeskError) -> None:
        """For a failure that no caller's input could have caused."""
        self._call_fault = error.message

    async def current(self) -> Health:
        stamp = go_stamp()
        if stamp is None:
            return Health(status="unset", detail=NOT_INSTALLED)
        try:
            await asyncio.to_thread(check_storage, cache_directory())
        except RefdeskError as error:
            return Health(status="down", detail=error.message)
        if self._call_fault or stamp != self._trusted or time.monotonic() > self._trusted_until:
            # A check that is slow goes on, and a later poll has its verdict.
            check = self._background.start("health", lambda: self._check(stamp))
            await asyncio.wait([check], timeout=_PATIENCE_SECONDS)
        fault = self._go_fault or self._call_fault
        return Health(status="down" if fault else "ok", detail=fault)

    async def _check(self, stamp: GoStamp) -> None:
        try:
            await inspect_go()
        except RefdeskError as error:
            self._go_fault, self._call_fault, self._trusted = error.message, "", None
            return
        started = time.monotonic()
        self._go_fault, self._trusted, self._trusted_until = "", stamp, started + _TRUST_SECONDS
        if self._call_fault and started >= self._rests_until:
            try:
                await self._trial()
                self._call_fault = ""
            except RefdeskError as error:
                self._call_fault = error.message
                self._rests_until = started + (time.monotonic() - started) * (1 + _REST_FACTOR)
