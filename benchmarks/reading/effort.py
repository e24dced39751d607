"""The calls and characters that an agent spends until it has the answer, beside other servers."""

import statistics
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.reading import agents
from benchmarks.reading.desk import serve_manuals
from benchmarks.reading.questions import Question
from benchmarks.reading.replies import Replies
from benchmarks.reading.report import share
from benchmarks.speed.readers import open_reader

_GROUPS = {
    "English questions": ("name", "plain"),
    "Identifier questions": ("name",),
    "Plain questions": ("plain",),
    "Other languages": ("other",),
    "Freely chosen questions": ("mixed",),
}


@dataclass
class Effort:
    """What one question cost, whether or not it was answered."""

    kind: str
    calls: int = 0
    chars: int = 0
    is_answered: bool = False


async def measure(manuals: Path, questions: list[Question], models: list[str], peers: Path) -> None:
    rows: dict[str, list[Effort]] = {}

    async def run(server: str, ways: dict[str, agents.Agent], **settings: str) -> None:
        async with open_reader(server, peers, **settings) as reader:
            replies = Replies(reader)
            for way, agent in ways.items():
                rows[f"{server}, {way}"] = [
                    await _effort_of(agent, replies, f"{origin.url}/{x.path}", x) for x in questions
                ]
            for url in sorted(replies.failed_urls):
                print(f"{server} failed on {url.removeprefix(origin.url)}")

    # Not the other parts' fixed port, which mcp-searxng would leave unusable for a minute.
    # Any port that the system picks has five digits, so the sizes still repeat.
    with serve_manuals(manuals) as origin:
        for model in models:
            ways = {f"query, model {model}": agents.refdesk_by_query}
            await run("refdesk", ways, REFDESK_MODEL_DIR=model)
        # Beside the rows above, this one shows how much of the saving comes from `query`.
        await run("refdesk", {"in order": agents.refdesk_in_order})
        ways = {
            "headings first": agents.searxng_by_headings,
            "in order": agents.searxng_in_order,
            "whole page": agents.searxng_whole,
        }
        await run("mcp-searxng", ways)
        await run("mcp-server-fetch", {"in order": agents.fetch_in_order})
    _print_tables(rows)


async def _effort_of(agent: agents.Agent, replies: Replies, url: str, question: Question) -> Effort:
    effort = Effort(question.kind)

    async def call(**arguments: Any) -> str:
        reply = await replies.get(url, **arguments)
        effort.calls += 1
        effort.chars += len(reply)
        return reply

    async with aclosing(agent(call, question.text)) as texts:
        async for text in texts:
            if question.is_answered_by(text):
                effort.is_answered = True
                break
    return effort


def _print_tables(rows: dict[str, list[Effort]]) -> None:
    for title, kinds in _GROUPS.items():
        _print_table(
            title, {name: [x for x in row if x.kind in kinds] for name, row in rows.items()}
        )
    # A lost answer costs a whole page and a refused page almost nothing, so both skew the above.
    english = _GROUPS["English questions"]
    common = [
        efforts
        for efforts in zip(*rows.values(), strict=True)
        if all(x.is_answered and x.kind in english for x in efforts)
    ]
    _print_table(
        "English, answered in every row",
        {name: [efforts[number] for efforts in common] for number, name in enumerate(rows)},
    )


def _print_table(title: str, rows: dict[str, list[Effort]]) -> None:
    if not any(rows.values()):
        return
    columns = (
        "Answered",
        "In one call",
        "Median calls",
        "Mean calls",
        "Median chars",
        "Mean chars",
    )
    print(f"\n{title:<36}" + "".join(f"{x:>16}" for x in columns))
    for name, efforts in rows.items():
        calls, chars = [x.calls for x in efforts], [x.chars for x in efforts]
        cells = (
            share([x.is_answered for x in efforts]),
            share([x.is_answered and x.calls == 1 for x in efforts]),
            f"{statistics.median(calls):g}",
            f"{statistics.mean(calls):.1f}",
            f"{statistics.median(chars):,.0f}",
            f"{statistics.mean(chars):,.0f}",
        )
        print(f"{name:<36}" + "".join(f"{x:>16}" for x in cells))
