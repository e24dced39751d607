"""A download leaves no connection behind."""

import asyncio

import httpx
import pytest

from refdesk.common.document import Style
from refdesk.extractor.download import Download
from tests.support.origin import Hang
from tests.support.processes import eventually


@pytest.mark.parametrize("turns_between", range(4))
async def test_a_deadline_and_a_cancellation_together_close_the_connection(origin, turns_between):
    url = origin.serve("/hang", hang := Hang())
    async with httpx.AsyncHTTPTransport() as transport:
        getting = asyncio.create_task(Download(transport, Style(), None).get(url))
        await eventually(hang.arrived.is_set)
        getting.cancel()
        for _ in range(turns_between):
            await asyncio.sleep(0)
        getting.cancel()
        await eventually(hang.abandoned.is_set, 10)
