"""`web_research` on whole manuals, given only their root."""

import mimetypes
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from mcp import Client

from benchmarks.reading.desk import PORT
from benchmarks.reading.questions import Question
from benchmarks.reading.report import share
from refdesk.common.folders import page_key
from tests.support.gateway import open_gateway, succeed
from tests.support.origin import Origin, Reply, Request, delayed

_LATENCY_SECONDS = 0.1
_PARTIAL = "Only part of the site"


@dataclass(frozen=True)
class Outcome:
    question: Question
    is_quoted: bool
    is_read: bool
    is_named: bool
    is_partial: bool
    requests: int
    seconds: float


def _files_of(manuals: Path) -> Callable[[Request], Reply]:
    """As a web server would, with no listing of a folder."""

    def serve(request: Request) -> Reply:
        file = manuals / unquote(request.path).lstrip("/")
        if file.is_dir() and not request.path.endswith("/"):
            return Reply(status=301, headers={"location": f"{request.path}/"})
        if file.is_dir():
            # Texinfo may name its first page after the manual.
            tops = (file / "index.html", file / f"{file.parent.name.removesuffix('-doc')}.html")
            file = next(filter(Path.is_file, tops), tops[0])
        if not file.is_file():
            return Reply("Not found", 404)
        return Reply(file.read_bytes(), content_type=mimetypes.guess_type(file)[0])

    return serve


@contextmanager
def _served(manuals: Path, latency_seconds: float) -> Iterator[Origin]:
    with Origin(port=PORT) as origin:
        origin.serve("*", delayed(latency_seconds, _files_of(manuals)))
        yield origin


async def _ask(client: Client, origin: Origin, question: Question) -> Outcome:
    root, page = question.path.split("/./")
    origin.requests.clear()
    started = time.perf_counter()
    result = await succeed(
        client, "web_research", query=question.text, site=f"{origin.url}/{root}/"
    )
    seconds = time.perf_counter() - started
    key = page_key(f"{origin.url}/{root}/{page}")
    return Outcome(
        question,
        is_quoted=question.is_answered_by("\n".join(x["text"] for x in result["passages"])),
        is_read=any(page_key(x["url"]) == key for x in result["sources"]),
        is_named=any(page_key(x["url"]) == key for x in result["see_also"]),
        is_partial=any(x.startswith(_PARTIAL) for x in result.get("warnings", ())),
        requests=len(origin.requests),
        seconds=seconds,
    )


async def as_first_questions(manuals: Path, questions: list[Question], model: str) -> list[Outcome]:
    """With no cache, on a slow site. The model is loaded beforehand."""
    with _served(manuals, _LATENCY_SECONDS) as origin:
        settings = {"REFDESK_PRIVATE_HOSTS": origin.host, "CACHE_TTL_SECONDS": 0}
        outcomes = []
        for question in questions:
            # A gateway of its own, because one keeps the indexes of pages even with no cache.
            async with open_gateway(REFDESK_MODEL_DIR=model, **settings) as client:
                await _warm_up(client, origin)
                outcomes.append(await _ask(client, origin, question))
        return outcomes


async def _warm_up(client: Client, origin: Origin) -> None:
    pages = [origin.serve(f"/{n}", "<p>Gophers dig tunnels.</p><p>Moles do too.</p>") for n in "ab"]
    await succeed(client, "web_fetch", urls=pages, query="which animals burrow")


async def in_turn(manuals: Path, questions: list[Question], model: str) -> list[Outcome]:
    """Each manual's questions one after another, on one gateway."""
    with _served(manuals, 0) as origin:
        async with open_gateway(
            REFDESK_MODEL_DIR=model, REFDESK_PRIVATE_HOSTS=origin.host
        ) as client:
            return [await _ask(client, origin, question) for question in questions]


def print_table(title: str, outcomes: list[Outcome], skip_first: bool) -> None:
    """With `skip_first`, the requests and times are those of each manual's later questions."""
    by_root: defaultdict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_root[outcome.question.path.split("/./")[0]].append(outcome)
    columns = ("identifier", "plain", "or see_also", "page read", "requests, most", "s, slowest")
    print(f"\n{title:<44}" + "".join(f"{column:>16}" for column in columns))
    later = [x for each in by_root.values() for x in each[skip_first:]]
    rows = [(root, each, each[skip_first:]) for root, each in by_root.items()]
    for name, each, costs in [*rows, ("All", outcomes, later)]:
        named, plain = ([x for x in each if x.question.kind == kind] for kind in ("name", "plain"))
        requests, seconds = [x.requests for x in costs], [x.seconds for x in costs]
        cells = (
            share([x.is_quoted for x in named]),
            share([x.is_quoted for x in plain]),
            share([x.is_quoted or x.is_named for x in plain]),
            share([x.is_read for x in each]),
            f"{statistics.fmean(requests):.1f}, {max(requests)}",
            f"{statistics.median(seconds):.2f}, {max(seconds):.2f}",
        )
        print(f"{name[-43:]:<44}" + "".join(f"{cell:>16}" for cell in cells))
    print(f"Under 3 s: {share([x.seconds < 3 for x in later])}")
    print(f"Warned that only part was seen: {share([x.is_partial for x in outcomes])}")
