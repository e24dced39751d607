"""Chooses which of a distribution's modules to read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from refdesk.pydoc.reader.api import Module, ModuleEntry

MAX_SOURCE_BYTES = 25_000_000


def is_within(dotted: str, parent: str) -> bool:
    return not parent or f"{dotted}.".startswith(f"{parent}.")


def by_depth(dotted: str) -> tuple[int, str]:
    return dotted.count("."), dotted


def shallowest(entries: Iterable[ModuleEntry], budget_bytes: int) -> list[ModuleEntry]:
    """As many as fit, the shortest paths first. The first is taken whatever its size."""
    kept: list[ModuleEntry] = []
    for entry in sorted(entries, key=lambda entry: by_depth(entry.path)):
        budget_bytes -= entry.source_bytes
        if kept and budget_bytes < 0:
            break
        kept.append(entry)
    return kept


def first_homes(modules: Iterable[Module]) -> dict[str, list[str]]:
    """For each name, the first of the modules to offer each thing that is so named."""
    homes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for module in modules:
        parent, _, last = module.path.rpartition(".")
        if parent:
            homes[last].setdefault(module.path, parent)
        for symbol in module.symbols:
            if symbol.kind != "module" and not symbol.deprecated:
                homes[symbol.name].setdefault(symbol.home, module.path)
    return {name: list(paths.values()) for name, paths in homes.items()}


def inner_modules(modules: Sequence[Module]) -> set[str]:
    """Those that hold the workings of what a package above them offers.

    Python does not mark them. But if `pandas` takes its names from `pandas.core`, then what lies
    deeper in `pandas.core` is seldom meant to be imported, unless it too only passes names on.
    """
    suppliers = set()
    for module in modules:
        for symbol in module.symbols:
            child, *deeper = symbol.home.removeprefix(f"{module.path}.").split(".")
            if deeper and symbol.kind != "module" and is_within(symbol.home, module.path):
                suppliers.add(f"{module.path}.{child}")
    return {
        module.path
        for module in modules
        if not suppliers.isdisjoint(_ancestors(module.path)) and not _is_front(module)
    }


def _ancestors(dotted: str) -> list[str]:
    parts = dotted.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts))]


def _is_front(module: Module) -> bool:
    """Whether it exists to offer what private modules define."""
    homes = [symbol.home for symbol in module.symbols if symbol.kind in ("func", "type")]
    return bool(homes) and all("._" in home for home in homes)
