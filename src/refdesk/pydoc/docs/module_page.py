"""The overview of a module or a distribution."""

from collections.abc import Sequence

from refdesk.apis.docs.overview import Shortlists, arranged
from refdesk.apis.docs.readme import quoted
from refdesk.apis.docs.render import code, is_long, remarks, section
from refdesk.pydoc.docs.locate import Place
from refdesk.pydoc.docs.popularity import Mentions
from refdesk.pydoc.packages.model import Distribution
from refdesk.pydoc.reader.api import Module, ModuleEntry, Symbol
from refdesk.pydoc.scope import by_depth

_KIND_ORDER = ("type", "func", "const", "var", "module")
_MAX_REQUIREMENTS = 40


def module_page(place: Place, module: Module | None, entries: Sequence[ModuleEntry]) -> str:
    """Without a `module`, it is the page of a distribution that has none."""
    distribution = place.distribution
    if distribution and module and place.path not in distribution.modules:
        distribution = None
    readme = distribution.readme if distribution else ""
    below = [entry for entry in entries if entry.path != place.path]
    symbols = sorted(module.symbols, key=_kind_rank) if module else []
    parts = (
        module.doc if module else "",
        quoted(readme.encode(errors="replace")),
        code("\n".join(map(_index_line, symbols)), "python") if symbols else "",
        "\n".join(map(_entry_line, below)),
    )
    body = arranged(*parts, "module")
    if module and is_long(body):
        uses = Mentions(readme).add(module)
        ranked = sorted(symbols, key=lambda each: (bool(each.deprecated), -uses.of(each.name)))
        shallow = sorted(below, key=lambda entry: by_depth(entry.path))
        lists = Shortlists(
            len(symbols), len(below), map(_index_line, ranked), map(_entry_line, shallow), "python"
        )
        body = arranged(*parts, "module", lists)
    return place.page(
        f"module {place.path}" if module else f"distribution {place.release}",
        code(f"import {place.path}", "python") if module else "It has no module of its own.",
        f"**Deprecated:** {module.deprecated}" if module and module.deprecated else "",
        _about(distribution, place.path) if distribution else "",
        "It can have further names that only exist at run time."
        if module and module.is_open
        else "",
        *body,
    )


def _kind_rank(symbol: Symbol) -> int:
    return _KIND_ORDER.index(symbol.kind) if symbol.kind in _KIND_ORDER else 1


def _about(distribution: Distribution, path: str) -> str:
    always = [each for each in distribution.requires if "extra ==" not in each]
    more = len(always) - _MAX_REQUIREMENTS
    facts = {
        "Summary": distribution.summary,
        "Python": distribution.requires_python,
        "Requires": ", ".join(f"`{each}`" for each in always[:_MAX_REQUIREMENTS])
        + (f" and {more} more" if more > 0 else ""),
        "Its other modules": ", ".join(each for each in distribution.modules if each != path),
    }
    lines = (f"{label}: {value}" for label, value in (*facts.items(), *distribution.links) if value)
    return "\n".join(f"- {' '.join(line.split())}" for line in lines)


def _index_line(symbol: Symbol) -> str:
    notes = remarks(symbol)
    return f"{symbol.signature}  # {notes}" if notes else symbol.signature


def _entry_line(entry: ModuleEntry) -> str:
    return f"- {entry.path}: {entry.summary}".removesuffix(": ")


def standard_page(place: Place, entries: Sequence[ModuleEntry]) -> str:
    tops = "\n".join(_entry_line(entry) for entry in entries if "." not in entry.path)
    return place.page("The standard library", section("Modules", tops))
