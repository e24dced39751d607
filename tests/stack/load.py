"""Steady calls in the background, each checked for the right answer."""

import asyncio
import uuid
from contextlib import asynccontextmanager

from tests.stack.compose import SITE
from tests.support.gateway import succeed

_CALLERS = 8
_MAX_CALLS_EACH = 2000
# Far above a healthy call, and far below the 30 s that a call stuck on a dependency would take.
_STALLED_SECONDS = 10


async def fetch_and_check(client, name, delay=0.0):
    page = await succeed(client, "web_fetch", url=f"{SITE}/page/{name}?delay={delay}")
    assert f"{name} dig tunnel number 29" in page["text"]
    return page


@asynccontextmanager
async def load(client):
    """Fails the test if any call fails, stalls or gets another call's page."""
    answered, stopping = [], False

    async def keep_calling():
        for _ in range(_MAX_CALLS_EACH):
            async with asyncio.timeout(_STALLED_SECONDS):
                await fetch_and_check(client, uuid.uuid4().hex, delay=0.2)
            answered.append(True)
            if stopping:
                return

    async def some_more_calls():
        target = len(answered) + 5 * _CALLERS
        while len(answered) < target:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async with asyncio.TaskGroup() as callers:
        for _ in range(_CALLERS):
            callers.create_task(keep_calling())
        await some_more_calls()
        yield
        await some_more_calls()
        stopping = True
