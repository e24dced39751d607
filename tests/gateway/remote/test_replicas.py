"""Replicas on several loopback addresses, behind a name whose answer the test controls."""

import asyncio
from contextlib import ExitStack

import pytest

from refdesk.common import dns
from refdesk.common.document import Document
from refdesk.common.pages import Page
from tests.support.gateway import fail, open_gateway, succeed
from tests.support.origin import Hang, Origin, Reply
from tests.support.processes import eventually, free_port

ADDRESSES = ["127.0.0.1", "127.0.0.2", "127.0.0.3"]
FULL = Reply.json({"error": {"code": "unavailable", "message": "Too many pages."}}, 503)


def page_from(address):
    page = Page(final_url="", status=200, via="direct", revision="r", document=Document(address))
    return Reply(page.model_dump_json())


@pytest.fixture
def listed(monkeypatch):
    addresses = list(ADDRESSES)

    async def resolve(host):
        return list(addresses)

    monkeypatch.setattr(dns, "resolve", resolve)
    monkeypatch.setattr("refdesk.gateway.remote.replicas._REFRESH_SECONDS", 0.02)
    return addresses


@pytest.fixture
def replicas():
    port = free_port()
    with ExitStack() as stack:
        servers = [stack.enter_context(Origin(address, port)) for address in ADDRESSES]
        for address, server in zip(ADDRESSES, servers, strict=True):
            server.serve("/fetch", page_from(address))
        yield servers


@pytest.fixture
async def client(listed, replicas):
    url = f"http://extractor.invalid:{replicas[0].server_port}"
    async with open_gateway(EXTRACTOR_URL=url, CACHE_TTL_SECONDS=0) as client:
        yield client


async def served_by(client, calls=6):
    fetch = {"url": "http://page.invalid/"}
    return {(await succeed(client, "web_fetch", **fetch))["text"] for _ in range(calls)}


async def test_a_busy_replica_is_passed_over(client, replicas):
    hang = Hang()
    replicas[0].serve("/fetch", hang)
    stuck = asyncio.create_task(succeed(client, "web_fetch", url="http://slow.invalid/"))
    await eventually(hang.arrived.is_set)
    assert await served_by(client) == set(ADDRESSES[1:])
    stuck.cancel()


async def test_changes_in_dns_are_followed(client, listed):
    for addresses in (ADDRESSES[:1], ADDRESSES[1:]):
        listed[:] = addresses
        async with asyncio.timeout(10):
            while await served_by(client) != set(addresses):
                pass


async def test_a_dead_or_full_replica_costs_no_call(client, replicas):
    replicas[0].__exit__()
    replicas[1].serve("/fetch", FULL)
    assert await served_by(client) == {ADDRESSES[2]}
    replicas[2].serve("/fetch", FULL)
    assert (await fail(client, "web_fetch", url="http://page.invalid/"))["code"] == "unavailable"


async def test_with_no_replica_the_service_is_named(client, replicas):
    for replica in replicas:
        replica.__exit__()
    assert "EXTRACTOR_URL" in (await fail(client, "web_fetch", url="http://a.invalid/"))["message"]
