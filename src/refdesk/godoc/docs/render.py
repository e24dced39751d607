"""The pieces of Markdown that all answers are made of."""

import re
from collections.abc import Iterable

from refdesk.godoc.docs.locate import Place
from refdesk.godoc.packages.api import Example, Symbol

PARTIAL = "A dependency could not be downloaded, so promoted fields and methods may be missing."
# An answer that is longer will not fit a caller's first page, so it begins with a summary.
LONG_ANSWER_CHARS = 29_000


def page(title: str, place: Place, *blocks: str) -> str:
    module = place.module
    source = (
        f"{module.path} {module.version}" if module.path else f"Standard library, {module.version}"
    )
    notes = [f"> {' '.join(note.split())}" for note in (*place.notes, place.doubt) if note]
    return "\n\n".join(filter(None, [f"# {title}", source, *notes, *blocks])) + "\n"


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


def code(text: str, language: str = "go") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def remarks(symbol: Symbol, known_constraint: str = "") -> str:
    notes = [
        symbol.deprecated and "Deprecated",
        symbol.added_in,
        symbol.origin and f"from {symbol.origin}",
        _platform_remark(symbol.platforms),
        f"go:build {symbol.constraint}" if symbol.constraint not in ("", known_constraint) else "",
    ]
    return "; ".join(filter(None, notes))


def availability(platforms: tuple[str, ...], constraint: str) -> str:
    """Sentences on the platforms and the build tags that something needs, if it needs any."""
    names = [name.replace("windows", "Windows").replace("linux", "Linux") for name in platforms]
    sentences = [f"Platforms: {', '.join(names)} only."] if names else []
    if constraint:
        sentences.append(f"**Build constraint:** it exists only under `//go:build {constraint}`.")
    if experiments := re.findall(r"(?<!!)goexperiment\.(\w+)", constraint):
        sentences.append(f"Build with `GOEXPERIMENT={','.join(experiments)}`.")
    return " ".join(sentences)


def examples(found: Iterable[Example]) -> list[str]:
    return [
        section(f"Example ({example.name})" if example.name else "Example", code(example.code))
        for example in found
    ]


def link(place: Place, anchor: str) -> str:
    module = place.module
    if module.is_editable:
        return ""
    if module.path:
        address = f"{module.path}@{module.version}{place.path.removeprefix(module.path)}"
    else:
        address = place.path
    return f"https://pkg.go.dev/{address}#{anchor}".removesuffix("#")


def _platform_remark(platforms: tuple[str, ...]) -> str:
    if len(platforms) > 3:
        return "some platforms"
    return f"{', '.join(platforms)} only" if platforms else ""
