"""Keeps all but a few large pages out of the gateway's memory until it is their turn."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.pages import BeforeLarge

_PLACES = 2
_TOO_LATE = (
    "The page is large, and waited too long in refdesk's queue behind other large pages. "
    "Try again with fewer pages at once, or raise timeout_seconds."
)


class LargePages:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_PLACES)

    @contextmanager
    def room(self, deadline: float) -> Iterator[BeforeLarge]:
        """Gives a function that takes a place, which is then held to the end of the block."""
        is_open, is_held = True, False

        async def take() -> None:
            nonlocal is_held
            if is_held or not is_open:
                return
            try:
                async with asyncio.timeout_at(deadline):
                    await self._places.acquire()
            except TimeoutError:
                raise RefdeskError(Code.TIMEOUT, _TOO_LATE) from None
            # A shared fetch goes on after the caller that began it has left.
            is_held = is_open
            if not is_held:
                self._places.release()

        try:
            yield take
        finally:
            is_open = False
            if is_held:
                self._places.release()
