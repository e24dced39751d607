"""The time that any one call to a language's service may take."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from refdesk.common.errors import Code, RefdeskError

DEADLINE_SECONDS = 108


@asynccontextmanager
async def deadline(language: str, first_call_work: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            yield
    except TimeoutError:
        message = (
            f"{language} did not finish within {DEADLINE_SECONDS} s. A first call "
            f"{first_call_work}, and keeps what it finished, so try again."
        )
        raise RefdeskError(Code.TIMEOUT, message) from None
