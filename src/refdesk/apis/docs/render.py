"""The pieces of Markdown that all answers are made of."""

import re
from collections.abc import Iterable

from refdesk.apis.model import Symbol

# An answer that is longer will not fit a caller's first page, so it begins with a summary.
LONG_ANSWER_CHARS = 29_000


def page(title: str, source: str, notes: Iterable[str], *blocks: str) -> str:
    """`source` names the release that the answer is about. Empty notes and blocks are left out."""
    quoted = [f"> {' '.join(note.split())}" for note in notes if note]
    return "\n\n".join(filter(None, [f"# {title}", source, *quoted, *blocks])) + "\n"


def is_long(blocks: Iterable[str]) -> bool:
    return sum(map(len, blocks)) > LONG_ANSWER_CHARS


def leading(lines: Iterable[str], budget_chars: int) -> list[str]:
    """As many of the first lines as fit."""
    kept = []
    for line in lines:
        if (budget_chars := budget_chars - len(line) - 1) < 0:
            break
        kept.append(line)
    return kept


def item(symbol: Symbol, label: str = "") -> str:
    """One line of a list: the signature, what it is for, and any remarks."""
    notes = remarks(symbol)
    parts = [label, span(symbol.signature), symbol.summary, notes and f"({notes})"]
    return "- " + " ".join(filter(None, parts))


def section(title: str, body: str) -> str:
    return body and f"## {title}\n\n{body}"


def span(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def code(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def remarks(symbol: Symbol, known: str = "") -> str:
    """`known` is a condition that goes without saying."""
    notes = [
        symbol.deprecated and "Deprecated",
        symbol.added_in,
        symbol.origin and f"from {symbol.origin}",
        *(condition for condition in symbol.conditions if condition != known),
    ]
    return "; ".join(filter(None, notes))


def source_section(symbol: Symbol, language: str) -> str:
    source = symbol.source
    if source is None:
        return ""
    return section("Source", f"{source.file}, line {source.line}:\n\n{code(source.code, language)}")
