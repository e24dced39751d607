"""How the ways to call something differ between two versions. Annotations make no difference."""

import ast
from collections.abc import Iterator, Sequence

from refdesk.apis.docs.render import span
from refdesk.pydoc.reader.api import Parameter, Symbol

_POSITIONAL = ("positional", "either")
_LONGEST_DEFAULTS_CHARS = 80
_BY_NAME = ("either", "keyword")


def breaks(old: Symbol, new: Symbol) -> list[str]:
    """Phrases on what may break a caller."""
    if {old.kind, new.kind} == {"method", "field"} and old.signature.count("def ") == 1 == (
        new.signature.count("def ")
    ):
        return ["it is now a property" if new.kind == "field" else "it is now a method"]
    if not (old.parameters and new.parameters) or _takes_anything(new):
        return []
    found = []
    if old.signature.startswith("async ") != new.signature.startswith("async "):
        found.append("it is now async" if new.signature.startswith("async ") else "it is not async")
    before, after = _named(old), _named(new)
    gone = [name for name in before if name not in after and before[name].kind in _BY_NAME]
    if gone:
        verb = "no longer names" if takes_any_keyword(new) else "no longer takes"
        found.append(f"{verb} {listed(gone)}")
    if _takes_anything(old):
        return found
    renamed = _renamed(old, new)
    required = [name for name in _required(new) if renamed.get(name, name) not in _required(old)]
    if required := [name for name in required if after[name].kind in _BY_NAME or name in before]:
        found.append(f"now requires {listed(required)}")
    kept = [name for name in before if name in after and name not in renamed.values()]
    for kind, phrase in (("keyword", "by keyword only"), ("positional", "by position only")):
        if names := [n for n in kept if _kinds(new, n) == {kind} and "either" in _kinds(old, n)]:
            found.append(f"takes {listed(names)} {phrase}")
    if len(old.parameters) == len(new.parameters) == 1:
        # That later arguments move up when one goes need not be said.
        found += () if gone else _reordered(old.parameters[0], new.parameters[0])
        found += _new_defaults([before[name] for name in kept], after)
    return found


def gains(old: Symbol, new: Symbol) -> list[str]:
    """The optional keywords that are new."""
    if not (old.parameters and new.parameters) or _takes_anything(old):
        return []
    before, required = _named(old), _required(new)
    names = [name for name, each in _named(new).items() if each.kind in _BY_NAME]
    return [name for name in names if name not in before and name not in required]


def takes_any_keyword(symbol: Symbol) -> bool:
    return any(each.kind == "kwargs" for each in _all(symbol))


def _all(symbol: Symbol) -> Iterator[Parameter]:
    return (parameter for overload in symbol.parameters for parameter in overload)


def _named(symbol: Symbol) -> dict[str, Parameter]:
    return {
        each.name: each
        for each in _all(symbol)
        if each.kind not in ("args", "kwargs") and not each.name.startswith("_")
    }


def _takes_anything(symbol: Symbol) -> bool:
    """Such a signature is a wrapper's, and says nothing."""
    return {each.kind for each in _all(symbol)} == {"args", "kwargs"}


def _kinds(symbol: Symbol, name: str) -> set[str]:
    return {each.kind for each in _all(symbol) if each.name == name}


def _required(symbol: Symbol) -> list[str]:
    needed = [
        {each.name for each in overload if not each.default} for overload in symbol.parameters
    ]
    return [name for name in _named(symbol) if all(name in names for names in needed)]


def _renamed(old: Symbol, new: Symbol) -> dict[str, str]:
    """The old name for each new one that took over its position."""
    before, after = (
        [each.name for each in symbol.parameters[0] if each.kind in _POSITIONAL]
        for symbol in (old, new)
    )
    pairs = zip(before, after, strict=False)
    return {now: was for was, now in pairs if now not in before and was not in after}


def _reordered(old: Sequence[Parameter], new: Sequence[Parameter]) -> Iterator[str]:
    before, after = ([each.name for each in one if each.kind in _POSITIONAL] for one in (old, new))
    for position, name in enumerate(before):
        if name in after and after.index(name) != position:
            yield f"{span(name)} is now argument {after.index(name) + 1}, not {position + 1}"
            return


def _new_defaults(old: Sequence[Parameter], new: dict[str, Parameter]) -> Iterator[str]:
    """A default that is not a literal is mostly a marker for "not given", and so is None."""
    for parameter in old:
        was, now = parameter.default, new[parameter.name].default
        try:
            values = ast.literal_eval(was), ast.literal_eval(now)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            continue
        if values[0] != values[1] and not any(each in (None, ...) for each in values):
            is_short = len(was + now) <= _LONGEST_DEFAULTS_CHARS
            change = (
                f"defaults to {span(now)}, not {span(was)}" if is_short else "has a new default"
            )
            yield f"{span(parameter.name)} {change}"


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(span, names))
