"""The HTTP gateway as a process: who gets in, what it reports, and how it stops."""

import asyncio
import threading

import httpx
import httpx2
import pytest
import redis
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.gateway import succeed
from tests.support.origin import Hang, article
from tests.support.processes import eventually, free_port, require, run_redis, run_service

TOKEN = "a-token-for-tests"
AUTHORIZED = {"authorization": f"Bearer {TOKEN}"}
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}


@pytest.fixture(scope="module")
def gateway():
    settings = {"REFDESK_TOKEN": TOKEN, "REFDESK_ALLOWED_HOSTS": "Desk.example", **LOOPBACK}
    with run_service("gateway", "0.0.0.0", LOG_LEVEL="DEBUG", **settings) as server:
        yield server


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"authorization": f"bearer  {TOKEN}"}, 200),
        ({"host": "desk.example", "origin": "https://desk.example"}, 200),
        ({"authorization": ""}, 401),
        ({"authorization": "Bearer wrong"}, 401),
        ({"authorization": f"Basic {TOKEN}"}, 401),
        ({"authorization": b"Bearer \xff"}, 401),
        ({"host": "rebound.example:8000"}, 421),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_token_host_and_origin_are_checked_on_every_interface(gateway, headers, status):
    headers = AUTHORIZED | headers
    assert httpx.post(gateway.url + "/mcp", json=LIST_TOOLS, headers=headers).status_code == status


def test_only_liveness_needs_no_token(gateway):
    paths = ["/healthz", "/readyz", "/metrics"]
    assert [httpx.get(gateway.url + path).status_code for path in paths] == [200, 401, 401]


async def test_metrics_count_calls_and_the_log_keeps_the_token_out(gateway, origin):
    url = origin.serve("/", article())
    async with (
        httpx2.AsyncClient(headers=AUTHORIZED) as http,
        Client(streamable_http_client(gateway.url + "/mcp", http_client=http)) as client,
    ):
        for _ in range(2):
            await succeed(client, "web_fetch", url=url)
        await client.call_tool("web_fetch", {"render": TOKEN, "url": f"http://[{TOKEN}]/"})
        await client.call_tool("web_fetch", {"url": f"http://[{TOKEN}]/"})
        lines = (await http.get(gateway.url + "/metrics")).text.splitlines()
    assert {
        'refdesk_calls_total{outcome="ok",tool="web_fetch"} 2.0',
        'refdesk_call_seconds_count{tool="web_fetch"} 4.0',
        'refdesk_cache_lookups_total{kind="page",result="hit"} 1.0',
        'refdesk_pages_fetched_total{via="direct"} 1.0',
        'refdesk_extractor_pages{state="waiting"} 0.0',
    } <= set(lines)
    assert "[secret]" in gateway.output()
    assert TOKEN not in gateway.output()


def test_an_open_gateway_warns_and_readiness_names_what_is_down():
    dead = f"http://127.0.0.1:{free_port()}"
    with run_service("gateway", "0.0.0.0", SEARXNG_URL=dead, GODOC_URL=dead) as server:
        response = httpx.get(server.url + "/readyz")
        (warning,) = [entry for entry in server.log_entries() if entry["level"] == "WARN"]
    assert "REFDESK_TOKEN" in warning["msg"]
    assert response.status_code == 503
    assert {name: one["status"] for name, one in response.json()["dependencies"].items()} == {
        "searxng": "down",
        "redis": "unset",
        "extractor": "ok",
        "byparr": "unset",
        "godoc": "down",
        "pydoc": "ok",
    }


async def test_readiness_tells_of_services_that_answer_but_do_not_work(origin):
    with run_redis() as cache, redis.Redis(cache.host, cache.port) as operator:
        settings = {"REDIS_URL": cache.url, "REFDESK_BROWSER": require("false")}
        with run_service("gateway", REFDESK_PRIVATE_HOSTS=origin.host, **settings) as server:
            async with Client(server.url + "/mcp") as client, httpx.AsyncClient() as http:
                before = (await http.get(server.url + "/readyz")).json()["dependencies"]
                operator.config_set("maxmemory", 1)
                await client.call_tool("web_fetch", {"url": origin.url, "render": "always"})
                after = (await http.get(server.url + "/readyz")).json()["dependencies"]
    for name, remedy in {"redis": "maxmemory-policy", "byparr": "REFDESK_BROWSER"}.items():
        assert before[name]["status"] != after[name]["status"] == "down"
        assert remedy in after[name]["detail"]


@pytest.fixture
def services():
    with (
        run_service("extractor", LOG_LEVEL="DEBUG", **LOOPBACK) as extractor,
        run_service("gateway", LOG_LEVEL="DEBUG", EXTRACTOR_URL=extractor.url) as gateway,
    ):
        yield gateway, extractor


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_client_that_leaves_stops_the_work(services, origin, mode):
    gateway, extractor = services
    hang = Hang()

    async def call():
        async with Client(gateway.url + "/mcp", mode=mode) as client:
            await succeed(client, "web_fetch", url=origin.serve("/", hang))

    calling = asyncio.create_task(call())
    await eventually(hang.arrived.is_set)
    calling.cancel()
    await asyncio.wait([calling])
    await eventually(hang.abandoned.is_set, 10)

    def request_ids(server, method):
        return [one["request_id"] for one in server.log_entries() if one.get("method") == method]

    followed = await eventually(lambda: request_ids(extractor, "/fetch"))
    assert followed == await eventually(lambda: request_ids(gateway, "tools/call"))


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_sigterm_lets_calls_finish(services, origin, mode):
    release = threading.Event()
    url = origin.serve("/", lambda _: release.wait(30) and article())
    async with Client(services[0].url + "/mcp", mode=mode) as client:
        await client.list_tools()
        call = asyncio.create_task(succeed(client, "web_fetch", url=url))
        await eventually(lambda: origin.requests)
        for server in services:
            server.process.terminate()
        await eventually(lambda: not any(server.is_listening() for server in services))
        # The SSE library looks for a shutdown twice a second.
        await asyncio.sleep(1)
        release.set()
        assert "Gophers dig" in (await call)["text"]
    await eventually(lambda: all(server.process.poll() is not None for server in services), 10)
