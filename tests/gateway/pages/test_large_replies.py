"""The largest legal calls leave the gateway, and its trust in Redis, in good order."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from mcp import Client

from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Origin, Reply
from tests.support.processes import run_redis, run_service

TOOL = "web_fetch"
LOOPBACK = {"REFDESK_PRIVATE_HOSTS": "127.0.0.1"}
# The dash makes Python hold the text in two bytes a character.
LINE = (
    "Gophers dig their tunnels in the spring — when the ground is soft and the nights are mild.\n"
)
LARGE = (LINE * (9_600_000 // len(LINE.encode()))).encode()


def peak_mb(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@pytest.mark.parametrize("mode", ["local", "remote"])
async def test_twenty_five_of_the_largest_pages_fit_in_the_gateways_memory(mode):
    with ExitStack() as stack:
        sites = [stack.enter_context(Origin()) for _ in range(5)]
        page = Reply(LARGE, content_type="text/plain; charset=utf-8")
        urls = [site.serve(f"/{number}", page) for site in sites for number in range(5)]
        settings = {"REDIS_URL": stack.enter_context(run_redis()).url, **LOOPBACK}
        if mode == "remote":
            settings["EXTRACTOR_URL"] = stack.enter_context(
                run_service("extractor", **LOOPBACK)
            ).url
        gateway = stack.enter_context(run_service("gateway", **settings))
        async with Client(gateway.url + "/mcp") as client:
            for cached in (False, True):
                batch = await succeed(client, TOOL, urls=urls, timeout_seconds=120)
                assert peak_mb(gateway) < 400
                assert [result["cached"] for result in batch["results"]] == [cached] * 25
        assert "Redis is down" not in gateway.output()


async def test_a_reply_is_cut_at_twenty_million_characters(origin):
    origin.serve("*", Reply(LARGE, content_type="text/plain; charset=utf-8"))
    urls = [origin.serve("/short", Reply(LINE, content_type="text/plain; charset=utf-8"))]
    urls += [f"{origin.url}/{number}" for number in range(3)]
    async with open_gateway(**LOOPBACK) as client:
        batch = await succeed(client, TOOL, urls=urls, max_content_chars=0, timeout_seconds=120)
        short, *long = batch["results"]
        assert 19_900_000 < sum(len(page["text"]) for page in batch["results"]) <= 20_000_000
        assert short["text"] == LINE
        assert "warnings" not in short
        assert all("20,000,000 characters" in page["warnings"][0] for page in long)
        onward = {"offset": long[0]["next_offset"], "max_content_chars": 0}
        rest = await succeed(client, TOOL, url=urls[1], **onward)
    is_whole = long[0]["text"] + rest["text"] == LARGE.decode()
    assert is_whole
