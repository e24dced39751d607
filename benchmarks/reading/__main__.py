"""Prints the reading figures of docs/measurements.md. Run it from the repository's root."""

import argparse
import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable
from pathlib import Path
from unittest import mock

from benchmarks.reading.baseline import PlainBm25
from benchmarks.reading.desk import Desk, open_desk
from benchmarks.reading.manuals import unpacked
from benchmarks.reading.questions import Question, load_questions

_BUDGET_CHARS = 2500
_OTHER_PAGES = 4
_TIMED_PAGE = "doc/nodejs/api/fs.html"
_TIMED_ROUNDS = 7


async def _answers(desk: Desk, questions: list[Question], texts: dict[str, str]) -> None:
    peers = {path: PlainBm25(text) for path, text in texts.items()}
    outcomes: defaultdict[str, list[tuple[Question, bool]]] = defaultdict(list)
    for number, question in enumerate(questions):
        path, query = question.path, question.text
        short = {"query": query, "max_content_chars": _BUDGET_CHARS}
        # The questions and the synonyms have one author, which may flatter the synonyms.
        with mock.patch("refdesk.gateway.reading.related._synonyms", dict):
            without_synonyms = await desk.fetch(path, **short)
        research = await desk.research(query, _search_results(question, number, texts))
        replies = {
            "first 2,500 characters": texts[path][:_BUDGET_CHARS],
            "plain BM25, 2,500": peers[path].answer(query, _BUDGET_CHARS),
            "query, 2,500": (await desk.fetch(path, **short))["text"],
            "query, 2,500, no synonyms.txt": without_synonyms["text"],
            "query, default budget": (await desk.fetch(path, query=query))["text"],
            "web_research": "\n".join(
                passage["text"] for passage in research["passages"] if passage["url"].endswith(path)
            ),
        }
        for name, reply in replies.items():
            outcomes[name].append((question, question.is_answered_by(reply)))
    print(f"{'The answer is in':<32}{'all':>16}{'English':>16}{'other':>16}")
    for name, rows in outcomes.items():
        groups = [
            [hit for question, hit in rows if question.is_english in kinds]
            for kinds in ((True, False), (True,), (False,))
        ]
        cells = (f"{statistics.mean(hits):.0%} ({sum(hits)}/{len(hits)})" for hits in groups)
        print(f"{name:<32}" + "".join(f"{cell:>16}" for cell in cells))


def _search_results(question: Question, number: int, texts: dict[str, str]) -> list[str]:
    """The right page, at each rank in turn, among its neighbours in the list of questions."""
    paths = list(texts)
    place = paths.index(question.path)
    nearest = sorted(paths, key=lambda path: abs(paths.index(path) - place))
    others = (path for path in nearest if not question.is_answered_by(texts[path]))
    results = [next(others) for _ in range(_OTHER_PAGES)]
    results.insert(number % (_OTHER_PAGES + 1), question.path)
    return results


async def _noise(desk: Desk, paths: list[str]) -> None:
    queries = Path(__file__).with_name("unrelated.txt").read_text(encoding="utf-8").splitlines()
    replies = [await desk.fetch(path, query=query) for path in paths for query in queries]
    empty = sum(not reply["text"] for reply in replies)
    print(f"\nUnrelated questions that get no passage: {empty}/{len(replies)}")


async def _speed(desk: Desk, queries: list[str]) -> None:
    fetches, first_queries, further_queries = [], [], []
    for number in range(_TIMED_ROUNDS):
        # Links resolve against the address, so each round has a text, and an index, of its own.
        path = f"{_TIMED_PAGE}?round={number}"
        fetches.append(await _seconds(desk.fetch(path)))
        times = [await _seconds(desk.fetch(path, query=query)) for query in queries]
        first_queries.append(times[0])
        further_queries += times[1:]
    fetch = statistics.median(fetches)
    print(f"\nFirst fetch of Node's fs page: {fetch * 1000:.0f} ms")
    for name, times in (
        ("First query, which builds the index", first_queries),
        ("A further query", further_queries),
    ):
        median = statistics.median(times)
        print(f"{name}: {median * 1000:.1f} ms, {median / fetch:.2f} of the fetch")


async def _seconds(call: Awaitable[object]) -> float:
    started = time.perf_counter()
    await call
    return time.perf_counter() - started


async def _main(manuals: Path | None, on_tuning_set: bool) -> None:
    everything = load_questions()
    questions = [question for question in everything if question.held_out != on_tuning_set]
    async with open_desk(manuals or unpacked(x.package for x in everything)) as desk:
        paths = list(dict.fromkeys(question.path for question in everything))
        texts = {path: (await desk.fetch(path, max_content_chars=0))["text"] for path in paths}
        kind = "tuning" if on_tuning_set else "held-out"
        print(f"{len(questions)} {kind} questions of {len(everything)}, on {len(paths)} pages\n")
        for question in questions:
            if not question.is_answered_by(texts[question.path]):
                print(f"Counted as a miss, since the page's text lacks its answer: {question.text}")
        await _answers(desk, questions, texts)
        await _noise(desk, paths)
        await _speed(desk, [x.text for x in everything if x.path == _TIMED_PAGE])


parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
parser.add_argument(
    "manuals", nargs="?", type=Path, help="a folder like /usr/share; default: Debian's packages"
)
parser.add_argument("--tuning", action="store_true", help="use the questions meant for tuning")
options = parser.parse_args()
asyncio.run(_main(options.manuals, options.tuning))
