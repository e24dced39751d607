"""Compares the modules of two versions, and says each thing once."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refdesk.apis.docs.changes import Kind, PackageChanges
from refdesk.pydoc.docs.calls import breaks, gains, listed, takes_any_keyword
from refdesk.pydoc.reader.api import Module, Symbol

STUB_ONLY = "[stub only]"
_UNDATED = "[undated]"
MARKS = {
    STUB_ONLY: "compares the stubs of compiled code, which may itself be unchanged",
    _UNDATED: "is a deprecation that may be older than the first version",
}
_LIKEWISE_NAMED = 3
_DEPRECATED_IN = re.compile(r"(?i)deprecated (?:since|in|as of) (?:python )?(\d\.\d+)")
_WHOLE = "The whole module"


class Difference(NamedTuple):
    """`detail` says how it changed, or what it gained. `others` have the same difference."""

    path: str
    kind: Kind
    symbol: Symbol
    detail: str
    others: list[str]


class Differences:
    """Takes modules with the shortest paths first. Re-exports and heirs add nothing new."""

    def __init__(self, only: str, pythons: Sequence[str]) -> None:
        """`only` limits it to one symbol and its members.

        For the standard library, `pythons` are the versions after the old one, up to the new.
        """
        self._only = only
        self._pythons = pythons
        self._found: dict[tuple[Kind, str, str], Difference] = {}

    def __iter__(self) -> Iterator[Difference]:
        return iter(self._found.values())

    def add(self, old: Module, new: Module) -> None:
        only = self._only
        found = [*_compare(old, new), *_standard_deprecations(old, new, self._pythons)]
        found = [each for each in found if not only or only in _names(each[1])]
        # A module's stub may pass on a name later than Python did.
        found = [each for each in found if not self._is_older(*each)]
        for kind, symbol, detail in sorted(found, key=lambda each: bool(each[1].origin)):
            key = (kind, symbol.home or f"{new.path}.{symbol.name}", detail)
            if kind == "deprecated" and symbol.own_name in symbol.deprecated:
                # Each module that still serves an old name is its home.
                key = (kind, symbol.own_name, symbol.deprecated)
            first = self._found.setdefault(key, Difference(new.path, kind, symbol, detail, []))
            is_near = first.path.partition(".")[0] == new.path.partition(".")[0]
            if is_near and symbol.name not in (first.symbol.name, *first.others):
                first.others.append(symbol.name)

    def _is_older(self, kind: Kind, symbol: Symbol, detail: str) -> bool:
        is_dated = bool(self._pythons and symbol.added) and kind == "added" and not detail
        return is_dated and symbol.added not in self._pythons


def record(changes: PackageChanges, difference: Difference) -> None:
    _, kind, symbol, detail, others = difference
    more = f" and {len(others) - _LIKEWISE_NAMED} more" if others[_LIKEWISE_NAMED:] else ""
    likewise = f" Likewise {', '.join(others[:_LIKEWISE_NAMED])}{more}." if others else ""
    if detail:
        changes.add(kind, symbol.name, f"- {symbol.name}: {detail}.")
    elif kind == "removed":
        changes.add(kind, symbol.name, f"- {symbol.name}")
    elif kind == "deprecated":
        changes.deprecated(symbol)
    else:
        changes.added(symbol)
    last = changes.changes[-1]
    line = f"{last.line.rstrip('.')}.{likewise}" if likewise else last.line
    is_doubtful = symbol.is_stub_only and not symbol.deprecated
    changes.changes[-1] = last._replace(line=f"{line} {STUB_ONLY}" if is_doubtful else line)


def _names(symbol: Symbol) -> tuple[str, str]:
    return symbol.name, symbol.owner


def _compare(old: Module, new: Module) -> Iterator[tuple[Kind, Symbol, str]]:
    if new.deprecated and not old.deprecated:
        whole = Symbol(name=_WHOLE, kind="module", signature="", deprecated=new.deprecated)
        yield "deprecated", whole, ""
    for symbol in old.symbols:
        if _stands_alone(symbol, new, old):
            yield "removed", _as_sure_as(symbol, new), ""
    for symbol in new.symbols:
        before, owner = old.by_name.get(symbol.name), new.by_name.get(symbol.owner)
        if before and symbol.deprecated and not before.deprecated:
            yield "deprecated", symbol, ""
        # Nobody should take up what a deprecated class gained.
        is_welcome = not (symbol.deprecated or (owner and owner.deprecated))
        if before is None:
            is_told_of_base = symbol.origin in new.by_name
            if is_welcome and not is_told_of_base and _stands_alone(symbol, old, new):
                yield "added", _as_sure_as(symbol, old), ""
        elif symbol.own_name == "__call__" or not symbol.own_name.startswith("__"):
            if broken := breaks(before, symbol):
                yield "changed", symbol, "; ".join(broken)
            gained = [
                name for name in gains(before, symbol) if f"{symbol.name}.{name}" not in new.by_name
            ]
            if gained and is_welcome:
                verb = "now names" if takes_any_keyword(before) else "also takes"
                yield "added", symbol, f"{verb} {listed(gained)}"


def _as_sure_as(symbol: Symbol, lacking: Module) -> Symbol:
    """That a member is absent is no surer than what is known of its class."""
    owner = lacking.by_name.get(symbol.owner)
    is_unsure = owner and owner.is_stub_only
    return symbol.model_copy(update={"is_stub_only": True}) if is_unsure else symbol


def _standard_deprecations(
    old: Module, new: Module, pythons: Sequence[str]
) -> Iterator[tuple[Kind, Symbol, str]]:
    """The standard library's stubs mostly mark a name as deprecated in earlier versions too."""
    for symbol in new.symbols if pythons else ():
        before = old.by_name.get(symbol.name)
        if before and before.deprecated and symbol.deprecated:
            if not (version := _DEPRECATED_IN.search(symbol.deprecated)):
                yield "deprecated", symbol, f"{symbol.deprecated} {_UNDATED}"
            elif version[1] in pythons:
                yield "deprecated", symbol, ""


def _stands_alone(symbol: Symbol, other: Module, own: Module) -> bool:
    """Whether only one version has it, and that is news."""
    if symbol.name in other.by_name or symbol.kind == "module" or symbol.own_name.startswith("__"):
        return False
    if not symbol.owner:
        return True
    # The members of a class that came or went go without saying, as do those of a built-in base.
    owners = other.by_name.get(symbol.owner), own.by_name.get(symbol.owner)
    is_built_in = bool(symbol.origin) and symbol.home.startswith("builtins.")
    return all(owner and owner.kind in ("type", "var") for owner in owners) and not is_built_in
