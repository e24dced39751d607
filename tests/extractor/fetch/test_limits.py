"""Responses that are too large, too slow or not text."""

import asyncio
import gzip
import itertools
import time
import zlib
from dataclasses import replace

import pytest

from tests.support.gateway import fail, succeed
from tests.support.origin import Hang, Reply, article
from tests.support.processes import eventually

TOOL = "web_fetch"
MEGABYTE = 1024 * 1024


def endless(start, filler=b"words " * 10_000):
    return itertools.chain([start], itertools.repeat(filler))


def gzip_bomb():
    deflater = zlib.compressobj(wbits=31)
    first, again = (
        deflater.compress(b"a" * MEGABYTE) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return first + again * 4000


@pytest.mark.parametrize(
    ("reply", "limit"),
    [
        (lambda _: Reply(endless(b"<p>")), "10 MB"),
        (lambda _: Reply(endless(b"%PDF-1.7\n"), content_type="application/pdf"), "50 MB"),
        (lambda _: Reply(gzip_bomb(), headers={"content-encoding": "gzip"}), "10 MB"),
        (lambda _: Reply(iter([]), headers={"content-length": 50 * MEGABYTE}), "10 MB"),
    ],
    ids=["page", "pdf", "gzip bomb", "declared length"],
)
async def test_too_much_is_refused_naming_the_limit(client, origin, reply, limit):
    error = await fail(client, TOOL, url=origin.serve("/", reply))
    assert error["code"] == "too_large"
    assert limit in error["message"]


@pytest.mark.parametrize(
    ("content_type", "start"),
    [
        ("image/png", b"\x89PNG"),
        ("application/zip", b"PK"),
        ("application/octet-stream", b"PK\x03\x04\x00"),
        (None, b"\x7fELF\x00"),
    ],
)
async def test_what_is_not_text_is_refused_before_its_end(client, origin, content_type, start):
    url = origin.serve("/", Reply(endless(start), content_type=content_type))
    assert (await fail(client, TOOL, url=url))["code"] == "unsupported_content"


async def test_an_endless_content_type_costs_no_more_than_a_short_one(client, origin):
    reply = Reply("word " * 1000, content_type='text/plain; note="' + ";" * 90_000)
    page = await succeed(client, TOOL, url=origin.serve("/", reply), timeout_seconds=5)
    assert page["text"].startswith("word word")


async def test_stacked_encodings_are_refused(client, origin):
    url = origin.serve("/", Reply(b"x", headers={"content-encoding": "gzip, gzip"}))
    assert (await fail(client, TOOL, url=url))["code"] == "unsupported_content"


def gzipped(*chunks):
    """Only the closing of the connection marks the end of this body."""
    return Reply(iter(chunks), content_type="text/plain", headers={"content-encoding": "gzip"})


LINES = "".join(f"Line {number} of the log.\n" for number in range(40_000))


@pytest.mark.parametrize("kept", [0.5, 0.99999])
async def test_a_gzip_stream_that_breaks_off_is_no_page(client, origin, kept):
    data = gzip.compress(LINES.encode())
    url = origin.serve("/", gzipped(data[: int(len(data) * kept)]))
    error = await fail(client, TOOL, url=url)
    assert error["code"] == "unreachable"
    assert "before the end" in error["message"]


@pytest.mark.parametrize("padding", [b"", b"\0\0\n"])
async def test_every_member_of_a_gzip_stream_is_read(client, origin, padding):
    first, second = gzip.compress(LINES.encode()), gzip.compress(b"The end.\n")

    def chunks():
        yield first + second[:1]
        time.sleep(0.05)
        yield second[1:] + padding

    url = origin.serve("/", replace(gzipped(), body=chunks()))
    page = await succeed(client, TOOL, url=url, max_content_chars=0)
    assert page["text"] == LINES + "The end.\n"


async def test_a_range_that_nobody_asked_for_is_no_page(client, origin):
    def ranged(span):
        return Reply("0123456789", 206, "text/plain", {"content-range": f"bytes {span}"})

    error = await fail(client, TOOL, url=origin.serve("/part", ranged("0-9/500")))
    assert "only a part" in error["message"]
    await succeed(client, TOOL, url=origin.serve("/whole", ranged("0-9/10")))


async def test_a_dripping_body_times_out(client, origin):
    def drip():
        while True:
            yield b"a"
            time.sleep(0.2)

    url = origin.serve("/", Reply(drip()))
    assert (await fail(client, TOOL, url=url, timeout_seconds=1))["code"] == "timeout"


async def test_ten_redirects_are_followed_and_no_more(client, origin):
    origin.serve("/0", article())
    for hop in range(1, 12):
        origin.serve(f"/{hop}", Reply(status=301, headers={"location": f"/{hop - 1}"}))
    await succeed(client, TOOL, url=origin.url + "/10")
    assert "limit of 10" in (await fail(client, TOOL, url=origin.url + "/11"))["message"]


async def test_overload_is_refused_while_the_queue_waits(connect, origin, monkeypatch):
    monkeypatch.setattr("refdesk.extractor.service._MAX_WAITING", 2)
    hang = Hang()
    origin.serve("*", hang)
    async with connect(REFDESK_PRIVATE_HOSTS=origin.host, MAX_CONCURRENT_REQUESTS=1) as client:
        calls = [asyncio.create_task(fail(client, TOOL, url=f"{origin.url}/{n}")) for n in range(4)]
        (refused,), waiting = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        await eventually(hang.arrived.is_set)
        assert refused.result()["code"] == "unavailable"
        assert len(origin.requests) == 1
        for call in waiting:
            call.cancel()
