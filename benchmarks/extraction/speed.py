"""Measure CPU time beside the other extractors, and growth with the size of the page."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.extraction.corpus import Page
from benchmarks.extraction.peers import installed_peers
from benchmarks.extraction.report import print_table
from refdesk import extract
from refdesk.extractor.convert.content import layout

_TEXT = "Each request is retried, with a longer wait every time, until the deadline passes."
# Each shape is an opening, a unit that repeats with its number, and a closing.
SHAPES = {
    "manual": (
        "<main><h1>Manual</h1>",
        f'<section id="s{{0}}"><h2>Part {{0}}</h2><p>{_TEXT} See <a href="/p{{0}}">part {{0}}</a> '
        f"and <code>wait({{0}})</code>.</p><p>{{0}}. {_TEXT}</p><pre><code><span>wait</span>({{0}})"
        "\n    done()</code></pre></section>",
        "</main>",
    ),
    "table": (
        "<table><tr><th>Name</th><th>Meaning</th></tr>",
        f"<tr><td>name{{0}}</td><td>{_TEXT}</td></tr>",
        "</table>",
    ),
    "thread": (
        "<h1>Why?</h1>",
        '<div class="message"><a class="author" href="/u/{0}">user{0}</a>'
        f'<div class="text"><p>{{0}} {_TEXT}</p></div></div>',
        "",
    ),
    "links": ("<ul>", '<li><a href="/entry/{0}">The entry with number {0}</a></li>', "</ul>"),
    "one code block": (
        "<pre>",
        '<span class="line"><span>call</span>({0}, next)</span>\n',
        "</pre>",
    ),
}


def report_speed(pages: list[Page]) -> None:
    """The systems take turns on each page, so that a busy machine slows them all alike."""
    ours = "refdesk" if layout.__file__.endswith(".py") else "refdesk, compiled"
    systems: dict[str, Callable[[str, str], object]] = {ours: extract, **installed_peers()}
    seconds = dict.fromkeys(systems, 0.0)
    sample = pages[::4]
    for system in systems.values():
        system(pages[1].html(), pages[1].url)
    for page in sample:
        html = page.html()
        for name, system in systems.items():
            seconds[name] += _cpu_seconds(system, html, page.url)
    rows = [
        [name, f"{1000 * total / len(sample):.1f}", total / seconds["trafilatura"]]
        for name, total in seconds.items()
    ]
    print_table(f"CPU time on {len(sample)} pages", ["System", "ms a page", "Ratio"], rows)


def report_growth() -> None:
    rows = []
    for shape in SHAPES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            small, large, megabytes = fresh.submit(_grow, shape).result()
        rows.append([shape, small, large, f"{large / small:.1f}", megabytes])
    header = ["Page", "1 MB, s", "10 MB, s", "Ratio", "Peak memory, MiB"]
    print_table("Growth", header, rows)


def page_of(shape: str, size: int) -> str:
    opening, unit, closing = SHAPES[shape]
    count = size // len(unit.format(100_000))
    return opening + "".join(unit.format(100_000 + number) for number in range(count)) + closing


def _grow(shape: str) -> tuple[float, float, int]:
    small, large = (
        min(_cpu_seconds(extract, page_of(shape, size), "https://example.org/") for _ in range(2))
        for size in (1_000_000, 10_000_000)
    )
    # Unlike getrusage, this peak is not inherited from the parent process.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return small, large, int(peak) // 1024


def _cpu_seconds(system: Callable[[str, str], object], html: str, url: str) -> float:
    start = time.process_time()
    system(html, url)
    return time.process_time() - start
