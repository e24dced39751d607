"""Compares the modules of two versions, and says each thing once."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from refdesk.apis.docs.changes import Kind, PackageChanges
from refdesk.pydoc.docs.calls import breaks, gains
from refdesk.pydoc.reader.api import Module, Symbol

_LIKEWISE_NAMED = 3


class Difference(NamedTuple):
    """`detail` says how it changed, or what it gained. `others` have the same difference."""

    path: str
    kind: Kind
    symbol: Symbol
    detail: str
    others: list[str]


class Differences:
    """Takes modules with the shortest paths first. Re-exports and heirs add nothing new."""

    def __init__(self) -> None:
        self._found: dict[tuple[Kind, str, str], Difference] = {}

    def __iter__(self) -> Iterator[Difference]:
        return iter(self._found.values())

    def add(self, old: Module, new: Module, only: str) -> None:
        """`only` limits it to one symbol and its members."""
        found = [each for each in _compare(old, new) if not only or only in _names(each[1])]
        for kind, symbol, detail in sorted(found, key=lambda each: bool(each[1].origin)):
            key = (kind, symbol.home or f"{new.path}.{symbol.name}", detail)
            first = self._found.setdefault(key, Difference(new.path, kind, symbol, detail, []))
            if symbol.name != first.symbol.name and symbol.name not in first.others:
                first.others.append(symbol.name)


def record(changes: PackageChanges, difference: Difference, remark: str) -> None:
    _, kind, symbol, detail, others = difference
    more = f" and {len(others) - _LIKEWISE_NAMED} more" if others[_LIKEWISE_NAMED:] else ""
    likewise = f" Likewise {', '.join(others[:_LIKEWISE_NAMED])}{more}." if others else ""
    if detail:
        changes.add(kind, symbol.name, f"- {symbol.name}: {detail}.")
    elif kind == "removed":
        changes.add(kind, symbol.name, f"- {symbol.name}{remark and f': {remark}'}")
    elif kind == "deprecated":
        changes.deprecated(symbol)
    else:
        changes.added(symbol)
    last = changes.changes[-1]
    if likewise:
        changes.changes[-1] = last._replace(line=f"{last.line.rstrip('.')}.{likewise}")


def _names(symbol: Symbol) -> tuple[str, str]:
    return symbol.name, symbol.owner


def _compare(old: Module, new: Module) -> Iterator[tuple[Kind, Symbol, str]]:
    for symbol in old.symbols:
        if _stands_alone(symbol, new.by_name, old.by_name):
            yield "removed", symbol, ""
    for symbol in new.symbols:
        before = old.by_name.get(symbol.name)
        if before is None:
            if _stands_alone(symbol, old.by_name, new.by_name):
                yield "added", symbol, ""
            continue
        if symbol.own_name.startswith("__") and symbol.own_name != "__call__":
            continue
        if broken := breaks(before, symbol):
            yield "changed", symbol, "; ".join(broken)
        if symbol.deprecated and not before.deprecated:
            yield "deprecated", symbol, ""
        if gained := gains(before, symbol):
            yield "added", symbol, f"also takes {gained}"


def _stands_alone(symbol: Symbol, other: Mapping[str, Symbol], own: Mapping[str, Symbol]) -> bool:
    """Whether only one version has it, and that is news."""
    if symbol.name in other or symbol.kind == "module" or symbol.own_name.startswith("__"):
        return False
    if not symbol.owner:
        return True
    # The members of a class that came or went go without saying, as do those of a built-in base.
    owners = other.get(symbol.owner), own.get(symbol.owner)
    is_built_in = bool(symbol.origin) and symbol.home.startswith("builtins.")
    return all(owner and owner.kind == "type" for owner in owners) and not is_built_in
