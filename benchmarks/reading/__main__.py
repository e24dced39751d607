"""Prints the reading figures of docs/measurements.md. Run it from the repository's root."""

import argparse
import asyncio
from collections import defaultdict
from pathlib import Path

from benchmarks.reading import costs, effort, scale, sites
from benchmarks.reading.baseline import PlainBm25
from benchmarks.reading.desk import Desk, open_desk
from benchmarks.reading.manuals import unpacked
from benchmarks.reading.questions import Question, load_questions
from benchmarks.reading.report import share

_SHORT_CHARS, _DEFAULT_CHARS = 2500, 4000
_OTHER_PAGES = 4
# An entry of see_also counts if the answer is this near to its offset.
_READ_ON_CHARS = 1500
_MODEL = ".venv/model"


async def _answers(desk: Desk, questions: list[Question], texts: dict[str, str]) -> None:
    peers = {path: PlainBm25(text) for path, text in texts.items()}
    table: defaultdict[str, defaultdict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    warned: dict[bool, list[bool]] = {True: [], False: []}
    for number, question in enumerate(questions):
        path, query = question.path, question.text
        short = await desk.fetch(path, query=query, max_content_chars=_SHORT_CHARS)
        usual = await desk.fetch(path, query=query)
        research = await desk.research(query, _search_results(question, number, texts))
        leads = [texts[path][x["offset"] :][:_READ_ON_CHARS] for x in usual.get("see_also", ())]
        replies = {
            "plain BM25, 2,500": peers[path].answer(query, _SHORT_CHARS),
            "plain BM25, 4,000": peers[path].answer(query, _DEFAULT_CHARS),
            "query, 2,500": short["text"],
            "query, 4,000": usual["text"],
            "query, 4,000, or see_also": "\n".join([usual["text"], *leads]),
            "web_research": "\n".join(
                passage["text"] for passage in research["passages"] if passage["url"].endswith(path)
            ),
        }
        for name, reply in replies.items():
            table[name][question.kind].append(question.is_answered_by(reply))
        if reply := {"name": short, "plain": usual}.get(question.kind):
            is_warned = any(x.startswith(("Weak", "Nothing")) for x in reply.get("warnings", ()))
            warned[question.is_answered_by(reply["text"])].append(is_warned)
    print(f"{'The answer is in':<28}" + "".join(f"{x:>16}" for x in table["query, 4,000"]))
    for name, row in table.items():
        print(f"{name:<28}" + "".join(f"{share(hits):>16}" for hits in row.values()))
    print(f"With a warning: {share(warned[False])} of wrong, {share(warned[True])} of right")


def _search_results(question: Question, number: int, texts: dict[str, str]) -> list[str]:
    """The right page, at each rank in turn, among its neighbours in the list of questions."""
    paths = list(texts)
    place = paths.index(question.path)
    nearest = sorted(paths, key=lambda path: abs(paths.index(path) - place))
    others = (path for path in nearest if not question.is_answered_by(texts[path]))
    results = [next(others) for _ in range(_OTHER_PAGES)]
    results.insert(number % (_OTHER_PAGES + 1), question.path)
    return results


async def _noise(desk: Desk, paths: set[str]) -> None:
    queries = Path(__file__).with_name("unrelated.txt").read_text(encoding="utf-8").splitlines()
    replies = [await desk.fetch(path, query=query) for path in paths for query in queries]
    empty, warned = [not x["text"] for x in replies], ["warnings" in x for x in replies]
    print(f"Unrelated questions: {share(warned)} get a warning, {share(empty)} no passage")


def _page_questions(options: argparse.Namespace) -> list[Question]:
    questions = load_questions("tuning" if options.tuning else "held-out")
    return [x for x in questions if x.kind in (options.kinds or [x.kind])]


async def _pages(options: argparse.Namespace) -> None:
    questions = _page_questions(options)
    manuals = options.manuals or unpacked(x.package for x in questions)
    for model in options.models:
        print(f"\nREFDESK_MODEL_DIR={model}")
        async with open_desk(manuals, model) as desk:
            paths = dict.fromkeys(question.path for question in questions)
            texts = {path: (await desk.fetch(path, max_content_chars=0))["text"] for path in paths}
            for question in questions:
                if not question.is_answered_by(texts[question.path]):
                    print(f"A miss, since the page's text lacks its answer: {question.text}")
            await _answers(desk, questions, texts)
            await _noise(desk, {x.path for x in questions if x.kind == "plain"})


async def _costs(options: argparse.Namespace) -> None:
    await costs.measure(options.manuals or unpacked([costs.PACKAGE]), options.models[0])


async def _effort(options: argparse.Namespace) -> None:
    questions = _page_questions(options)
    manuals = options.manuals or unpacked(x.package for x in questions)
    await effort.measure(manuals, questions, options.models, options.peers)


async def _sites(options: argparse.Namespace) -> None:
    questions = load_questions("sites-tuning" if options.tuning else "sites-held-out")
    manuals = options.manuals or unpacked(x.package for x in questions)
    for model in options.models:
        print(f"\nREFDESK_MODEL_DIR={model}")
        first = await sites.as_first_questions(manuals, questions, model)
        sites.print_table("Each as a first question", first, skip_first=False)
        later = await sites.in_turn(manuals, questions, model)
        sites.print_table("One after another", later, skip_first=True)


async def _scale(options: argparse.Namespace) -> None:
    for model in options.models:
        await scale.measure(model)


_PARTS = {"pages": _pages, "costs": _costs, "effort": _effort, "sites": _sites, "scale": _scale}


async def _main(options: argparse.Namespace) -> None:
    for part in options.parts:
        await _PARTS[part](options)


parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
parser.add_argument(
    "manuals", nargs="?", type=Path, help="a folder like /usr/share; default: Debian's packages"
)
parser.add_argument("--tuning", action="store_true", help="use the questions meant for tuning")
parser.add_argument("--kinds", nargs="+", help="only these kinds of question")
parser.add_argument("--models", nargs="+", default=[_MODEL, "none"], help="REFDESK_MODEL_DIRs")
parser.add_argument("--peers", type=Path, default=".venv/peers", help="the other MCP servers")
parser.add_argument("--parts", nargs="+", choices=_PARTS, default=[*_PARTS], help="only these")
asyncio.run(_main(parser.parse_args()))
