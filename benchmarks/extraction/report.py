"""Print results as Markdown tables."""

from collections.abc import Iterable


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(_cell, row)), "|")
    print(flush=True)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)
