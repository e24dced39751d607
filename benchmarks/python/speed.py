"""Times lookups and reviews. Its packages are those of the tuning set, whichever set is chosen."""

import asyncio
import shutil
import statistics
import tempfile
import uuid
from pathlib import Path

import psutil

from benchmarks.client import call, open_empty_server, open_refdesk
from benchmarks.python import peers
from benchmarks.python.client import look_up, review
from benchmarks.python.material import Material
from benchmarks.speed.meters import medians, ms, pss_mb, seconds

_SAMPLES = Path(__file__).with_name("samples")
_FIRST_LOOKUPS = 3


def prepare(material):
    tuning = Material("tuning")
    assert tuning.providers
    return tuning


async def _repeated_lookup(client, material):
    package_path = material.package_path("pandas", "pandas")

    async def lookup():
        result = await call(client, "pydoc", package_path=package_path, symbol_name="Series.map")
        assert result["success"], result["error"]

    async with open_empty_server() as empty:
        times = await medians({"ours": lookup, "empty": lambda: call(empty, "empty")}, 500)
    ours, bare = times["ours"], times["empty"]
    print(
        f"Repeated lookup: {ours * 1000:.2f} ms, "
        f"{ours / bare:.2f} times an empty tool ({bare * 1000:.2f} ms)"
    )


async def _warm_review(client, material, sample):
    """Each round has a text that neither has seen."""
    text = sample.read_text()

    def edited():
        return f'{text}EDIT = "{uuid.uuid4()}"\n'

    async def ours():
        result = await review(client, material.review_arguments(sample.name, edited()))
        assert result["success"], result["error"]
        gaps.update(each for each in result["warnings"] if not each.startswith("The model"))

    def theirs():
        Path(folder, sample.name).write_text(edited())
        peers.run_ty(material, folder)

    gaps = set()
    with tempfile.TemporaryDirectory() as folder:
        times = await medians({"ours": ours, "ty": lambda: asyncio.to_thread(theirs)}, 9)
    print(
        f"Warm review of {sample.name}, {len(text.splitlines())} lines: {ms(times['ours'])}, "
        f"{times['ours'] / times['ty']:.2f} times plain ty ({ms(times['ty'])})"
    )
    for gap in gaps:
        print(f"  It warned: {gap}")


def _keep_only_downloads(cache):
    for kind in cache.glob("refdesk/python/*/"):
        if not kind.name.startswith("distributions"):
            shutil.rmtree(kind)


async def _first_lookup(material, cache, meter):
    """Meters a new server's first call, with nothing in its cache but what was downloaded."""
    _keep_only_downloads(cache)
    others = set(psutil.Process().children())
    async with open_refdesk(variables={"XDG_CACHE_HOME": str(cache)}) as client:
        (server,) = set(psutil.Process().children()) - others

        async def lookup():
            package_path = material.package_path("pandas", "pandas")
            assert await look_up(client, package_path, "DataFrame.merge")

        return await meter(lookup, server.pid)


async def _peak_mb(lookup, pid):
    task, peak = asyncio.create_task(lookup()), 0
    while not task.done():
        await asyncio.sleep(0.02)
        peak = max(peak, pss_mb(pid))
    await task
    return peak


async def _first_lookups(material):
    """Memory has a run of its own, because sampling it takes time from the server."""
    with tempfile.TemporaryDirectory() as folder:
        download, *times = [
            await _first_lookup(material, Path(folder), lambda lookup, _: seconds(lookup))
            for _ in range(1 + _FIRST_LOOKUPS)
        ]
        peak = await _first_lookup(material, Path(folder), _peak_mb)
    print(
        f"First lookup in pandas: {statistics.median(times):.2f} s after its download "
        f"({download:.1f} s with it), and {peak:.0f} MB at the peak in all processes (PSS)"
    )


async def measure(client, material, details):
    material = prepare(material)
    await _first_lookups(material)
    await _repeated_lookup(client, material)
    for sample in sorted(_SAMPLES.glob("*.py")):
        await _warm_review(client, material, sample)
