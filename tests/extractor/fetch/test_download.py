"""A download leaves no connection behind."""

import asyncio

import httpx
import pytest

from refdesk.common.document import Style
from refdesk.common.http_clients import service_client
from refdesk.extractor.fetch.download import Download
from tests.support.origin import Hang, Origin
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


async def test_connections_are_reused_and_only_for_their_own_origin(origin):
    with Origin() as other:
        urls = [origin.serve("/", "Here"), other.serve("/", "There")] * 3
        async with service_client("") as client:
            assert [(await client.get(url)).text for url in urls] == ["Here", "There"] * 3
    assert len({request.connection for request in origin.requests + other.requests}) == 2
