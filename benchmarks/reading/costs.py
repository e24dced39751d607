"""The CPU time of questions about a page of about 100,000 characters, beside plain BM25."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.reading.baseline import PlainBm25
from benchmarks.reading.desk import open_desk
from benchmarks.reading.questions import load_questions

PACKAGE = "python-click-doc"
_ROUNDS = 7


async def measure(manuals: Path, model: str) -> None:
    """The time is that of this process, which holds the gateway and the client."""
    questions = [x for x in load_questions("tuning") if x.package == PACKAGE]
    plain, named = ([x.text for x in questions if x.kind == kind] for kind in ("plain", "name"))
    times: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        times[name].append(time.process_time() - started)

    async with open_desk(manuals, model) as desk:
        for number in range(_ROUNDS):
            # Links resolve against the address, so each copy has a text, and an index, of its own.
            one, other = (f"{questions[0].path}?copy={number}{x}" for x in "ab")
            text = (await desk.fetch(one, max_content_chars=0))["text"]
            await desk.fetch(other)
            with timed("Plain BM25, first question"):
                PlainBm25(text).answer(plain[number], 4000)
            with timed("First identifier question"):
                await desk.fetch(other, query=named[number])
            with timed("First plain question" if number else "The same, loading the model"):
                await desk.fetch(one, query=plain[number])
            for name, queries in (("Further plain", plain), ("Further identifier", named)):
                for query in queries:
                    with timed(f"{name} question"):
                        await desk.fetch(one, query=query)
    peer = statistics.median(times["Plain BM25, first question"])
    print(f"\nCPU time on a page of {len(text):,} characters, with its links")
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"{name:<32}{median * 1000:>6.0f} ms{median / peer:>7.1f} times plain BM25")
