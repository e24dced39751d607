"""What serving costs in CPU, memory and context, and how that grows with the work."""

import asyncio
import json
import sys
from pathlib import Path

from mcp import Client

from benchmarks.speed.meters import cpu_seconds, medians, ms, pss_mb
from benchmarks.speed.readers import (
    COMPILED,
    HERE,
    LOOPBACK,
    MODEL,
    PEERS,
    Reader,
    Site,
    open_reader,
)
from tests.support.processes import free_port, run_redis, run_server, run_service


async def _cpu_per_call(step, calls: int, *servers) -> list[float]:
    await step()
    before = [cpu_seconds(server.process.pid) for server in servers]
    for _ in range(calls):
        await step()
    after = [cpu_seconds(server.process.pid) for server in servers]
    return [(end - start) / calls for start, end in zip(before, after, strict=True)]


async def cpu(site: Site, peers: Path) -> None:
    port = free_port()
    with (
        run_server([sys.executable, HERE / "bare_server.py", str(port)], port) as bare,
        run_redis() as redis,
        run_service("extractor", **LOOPBACK, **COMPILED) as extractor,
        run_service("gateway", REDIS_URL=redis.url, EXTRACTOR_URL=extractor.url) as gateway,
    ):
        for mode in ("legacy", "auto"):
            async with (
                Client(bare.url + "/mcp", mode=mode, validate_tool_results=False) as empty,
                Client(gateway.url + "/mcp", mode=mode, validate_tool_results=False) as client,
            ):
                reader = Reader("refdesk", client)
                await reader.read(known := site.new_urls("90k"))
                pages = iter(known * 100)
                ours = floor = 0.0
                for _ in range(4):
                    floor += sum(await _cpu_per_call(lambda: empty.call_tool("empty"), 250, bare))
                    fetch = lambda: reader.read([next(pages)], 30_000)  # noqa: B023, E731
                    ours += sum(await _cpu_per_call(fetch, 250, gateway, redis))
                print(
                    f"CPU for a cached page over HTTP and Redis, {client.protocol_version}: "
                    f"{ms(ours / 4)}; an empty tool {ms(floor / 4)}; {ours / floor:.2f}x"
                )
        async with Client(gateway.url + "/mcp", mode="legacy") as client:
            reader, new = Reader("refdesk", client), iter(site.new_urls("90k", 1000))
            fetch = lambda: reader.read([next(new)], 30_000)  # noqa: E731
            costs = await _cpu_per_call(fetch, 500, gateway, extractor, redis)
        print(
            "CPU for an uncached page: gateway {}, extractor {}, Redis {}".format(*map(ms, costs))
        )


async def throughput(site: Site, peers: Path) -> None:
    async with (
        open_reader("refdesk", peers, REFDESK_WORKERS=1) as one,
        open_reader("refdesk", peers, REFDESK_WORKERS=2) as two,
    ):
        for size, count in (("90k", 200), ("900k", 50)):
            steps = {
                name: lambda r=reader, s=size, n=count: r.read(site.new_urls(s, n), 1000)
                for name, reader in (("one", one), ("two", two))
            }
            slow, fast = (await medians(steps, 5)).values()
            print(
                f"Pages of {size} a second: {count / slow:.0f} with one worker, "
                f"{count / fast:.0f} with two; {slow / fast:.2f}x"
            )


async def memory(site: Site, peers: Path) -> None:
    for name in ("refdesk", *PEERS):
        async with open_reader(name, peers) as reader:
            await asyncio.sleep(2)
            idle = peak = pss_mb(reader.process.pid)
            for _ in range(3):
                reading = asyncio.create_task(reader.read(site.new_urls("90k", delay=0.1)))
                while not reading.done():
                    peak = max(peak, await asyncio.to_thread(pss_mb, reader.process.pid))
                await reading
            after = pss_mb(reader.process.pid)
        print(f"PSS of {name}: idle {idle:.0f} MB, peak {peak:.0f} MB, idle again {after:.0f} MB")
    async with open_reader("refdesk", peers, **MODEL) as reader:
        for url in site.new_urls("90k", 5):
            await reader.read([url], 4000, query="what does it cost to get started")
        assert any("onnxruntime" in each.path for each in reader.process.memory_maps())
        await asyncio.sleep(2)
        print(
            f"PSS of refdesk after five questions by meaning: {pss_mb(reader.process.pid):.0f} MB"
        )


async def growth(site: Site, peers: Path) -> None:
    async with open_reader("refdesk", peers) as reader:
        steps = {
            "usual": lambda: reader.read(site.new_urls("90k"), 1000),
            "load": lambda: reader.read(site.new_urls("90k", 250), 1000),
            "size": lambda: reader.read(site.new_urls("900k"), 1000),
        }
        usual, load, size = (await medians(steps, 5)).values()
    print(f"Ten times the load: {load / usual:.1f}x the time; the page size: {size / usual:.1f}x")
    async with open_reader("refdesk", peers) as small, open_reader("refdesk", peers) as large:
        urls = site.new_urls("30k", 1000)
        await small.read(urls[:100], 100)
        await large.read(urls, 100)
        steps = {"small": lambda: small.read(urls[:25]), "large": lambda: large.read(urls[:25])}
        few, many = (await medians(steps, 50)).values()
    print(f"Ten times the cache (1,000 pages): {many / few:.2f}x the time of a cached batch")


async def context(site: Site, peers: Path) -> None:
    async with open_reader("refdesk", peers) as reader:
        listing = await reader.client.list_tools()
    seen = sum(
        len(tool.name + tool.description + json.dumps(tool.input_schema)) for tool in listing.tools
    )
    whole = len(listing.model_dump_json(by_alias=True, exclude_none=True))
    print(f"tools/list: {seen:,} characters of names, descriptions and inputs; {whole:,} in all")
