"""How long an agent waits."""

import asyncio
import os
import statistics
import time
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

import httpx

from benchmarks.speed.chart import draw
from benchmarks.speed.meters import medians, ms, seconds
from benchmarks.speed.readers import OURS, PEERS, Site, open_reader
from tests.support.byparr import Byparr

_ORIGIN_DELAY_SECONDS = 0.1


async def beside_peers(site: Site, peers: Path, chart: Path | None = None) -> None:
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(httpx.AsyncClient())
        readers = [
            await stack.enter_async_context(open_reader(name, peers)) for name in (*OURS, *PEERS)
        ]

        def new_batch() -> list[str]:
            return site.new_urls("90k", delay=_ORIGIN_DELAY_SECONDS)

        def for_each(step):
            return {reader.name: lambda reader=reader: step(reader) for reader in readers}

        download = {"download only": lambda: asyncio.gather(*map(http.get, new_batch()))}
        uncached = await medians(download | for_each(lambda one: one.read(new_batch())), 9)
        batch = new_batch()
        cached = await medians(for_each(lambda one: one.read(batch, 4000)), 9)
        singles = iter(site.new_urls("30k", 1000))
        # 25 pages and 4 readers: in 25 rounds each reader gets each page once.
        single = await medians(for_each(lambda one: one.read([next(singles)])), 75)

    floor = uncached["download only"]
    for title, times in (("25 uncached pages", uncached), ("The same batch again", cached)):
        shown = (f"{name} {ms(time)} ({time / floor:.2f}x floor)" for name, time in times.items())
        print(f"{title}: {'; '.join(shown)}")
    shown = (f"{name} {ms(time)}" for name, time in single.items())
    print(f"One uncached 30 KB page: {'; '.join(shown)}")
    if chart:
        panels = {
            "25 new pages of 90 KB, from five sites that take 100 ms": uncached,
            "The same pages again, 4,000 characters each": cached,
            "One new page of 30 KB": single,
        }
        await asyncio.to_thread(chart.write_text, draw(panels))


async def launch(site: Site, peers: Path) -> None:
    times: dict[str, list[float]] = {"refdesk": [], "bare": [], "at once": [], "later": []}
    for round_ in range(10):
        for name in ("refdesk", "bare"):
            started = time.perf_counter()
            # The working folder is a Python project, so this launch starts the warm-up.
            async with open_reader(name, peers, REFDESK_WARM_UP="on") as reader:
                times[name].append(time.perf_counter() - started)
                if name == "refdesk":
                    await asyncio.sleep(round_ % 2)
                    taken = await seconds(lambda: reader.read(site.new_urls("30k", 1)))
                    times["later" if round_ % 2 else "at once"].append(taken)
    ours, bare, at_once, later = map(statistics.median, times.values())
    print(f"Launch to tools/list: {ms(ours)}; bare server {ms(bare)}; {ours / bare:.2f}x")
    print(f"First fetch: {ms(at_once)} if sent at once, {ms(later)} if sent a second later")


async def browser(site: Site, peers: Path) -> None:
    # With the site as its proxy, Chromium gets 404 for a page's scripts and stays on loopback.
    os.environ["PROXY_SERVER"] = site.url
    # Our image of Byparr downloads no database.
    with Byparr() as byparr, patch("tests.support.byparr._download_geoip"):
        async with (
            open_reader("refdesk", peers, BYPARR_URL=byparr.url) as launching,
            open_reader("refdesk", peers) as warm,
        ):
            steps = {
                "direct": lambda: launching.read(site.new_urls("90k", 1)),
                "rendered": lambda: launching.read(site.new_urls("90k", 1), render="always"),
                "warm": lambda: warm.read(site.new_urls("scripted", 1)),
                "launched": lambda: launching.read(site.new_urls("scripted", 1)),
            }
            times = await medians(steps, 9, pause_seconds=1)
    for title, fast, slow in (
        ("A page that needs no browser", times["direct"], times["rendered"]),
        ("A scripted page in the warm browser", times["warm"], times["launched"]),
    ):
        print(f"{title}: {ms(fast)}; in a browser launched for it {ms(slow)}; {slow / fast:.1f}x")


async def ping(site: Site, peers: Path) -> None:
    async with open_reader("refdesk", peers) as reader:
        await reader.read(site.new_urls("30k", 1))
        pings = []
        for _ in range(5):
            converting = asyncio.create_task(reader.read(site.new_urls("10m", 1), 30_000))
            while not converting.done():
                pings.append(await seconds(reader.client.session.send_ping))
                await asyncio.sleep(0.005)
            await converting
    p99 = statistics.quantiles(pings, n=100)[-1]
    print(
        f"ping while a 10 MB page converts: p99 {ms(p99)}, worst {ms(max(pings))} of {len(pings)}"
    )
