"""Clocks, and CPU and memory meters over whole process trees."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import psutil

Step = Callable[[], Awaitable[object]]


async def seconds(step: Step) -> float:
    started = time.perf_counter()
    await step()
    return time.perf_counter() - started


async def medians(
    steps: dict[str, Step], rounds: int, pause_seconds: float = 0
) -> dict[str, float]:
    """Each step's median time. They take turns, so that a busy moment hits all of them alike."""
    times: dict[str, list[float]] = {name: [] for name in steps}
    for _ in range(rounds + 1):
        for name, step in steps.items():
            await asyncio.sleep(pause_seconds)
            times[name].append(await seconds(step))
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def _total(pid: int, measure: Callable[[psutil.Process], float]) -> float:
    root = psutil.Process(pid)
    total = 0.0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def cpu_seconds(pid: int) -> float:
    return _total(pid, lambda process: sum(process.cpu_times()[:4]))


def pss_mb(pid: int) -> float:
    return _total(pid, lambda process: process.memory_full_info().pss) / 1e6


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1}f} ms"
