"""Decides for which Python versions and platforms a statement runs."""

import ast
import functools
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from refdesk.pydoc.reader.expressions import last_name, parse
from refdesk.pydoc.reader.finder import OLDEST_MINOR

PLATFORMS = ("linux", "darwin", "win32")
# It stands for the rest, and is named only when none of the three has a name.
_OTHER_PLATFORM = "freebsd"
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, group: item in group,
    ast.NotIn: lambda item, group: item not in group,
}


@dataclass(frozen=True, slots=True)
class Condition:
    # Empty if it never holds in the version at hand.
    platforms: frozenset[str] = frozenset(PLATFORMS)
    # The first minor version in which it holds, or 0 if it does in the oldest that is known.
    since: int = 0
    is_type_only: bool = False
    # Set when it also depends on a test that cannot be decided.
    is_uncertain: bool = False

    def within(self, outer: "Condition") -> "Condition":
        return Condition(
            self.platforms & outer.platforms or self.platforms,
            max(self.since, outer.since),
            self.is_type_only or outer.is_type_only,
        )


ALWAYS = Condition()


def any_of(conditions: Iterable[Condition]) -> Condition:
    every = list(conditions)
    live = [each for each in every if each.platforms]
    platforms = frozenset[str]().union(*(each.platforms for each in live))
    return Condition(
        platforms & ALWAYS.platforms or platforms,
        min(each.since for each in every),
        all(each.is_type_only for each in live),
    )


@functools.lru_cache(maxsize=4096)
def decide(guards: tuple[tuple[str, bool], ...], minor: int) -> Condition:
    def outcomes(minor: int, platform: str, is_typing: bool) -> list[bool | None]:
        facts = _facts(minor, platform, is_typing)
        values = ((_value(parse(test), facts), holds) for test, holds in guards)
        return [None if value is None else bool(value) == holds for value, holds in values]

    def platforms(minor: int, *modes: bool) -> frozenset[str]:
        for group in (PLATFORMS, (_OTHER_PLATFORM,)):
            found = [p for p in group if any(False not in outcomes(minor, p, m) for m in modes)]
            if found:
                return frozenset(found)
        return frozenset()

    if not guards:
        return ALWAYS
    versions = range(OLDEST_MINOR, minor + 1)
    since = next((each for each in versions if platforms(each, True, False)), minor + 1)
    return Condition(
        platforms(minor, True, False),
        since if since > OLDEST_MINOR else 0,
        is_type_only=not platforms(minor, False),
        is_uncertain=None in outcomes(minor, PLATFORMS[0], False),
    )


def compare(relation: ast.cmpop, left: object, right: object) -> bool | None:
    """None stands for what is unknown, here as in the result."""
    if left is None or right is None or type(relation) not in _COMPARISONS:
        return None
    try:
        return bool(_COMPARISONS[type(relation)](left, right))
    except TypeError:
        return None


def combine(operation: ast.boolop, values: list[Any]) -> bool | None:
    decisive = isinstance(operation, ast.Or)
    if any(value is not None and bool(value) == decisive for value in values):
        return decisive
    return None if None in values else not decisive


@functools.cache
def _facts(minor: int, platform: str, is_typing: bool) -> dict[str, Any]:
    return {
        # The newest patch release is meant.
        **dict.fromkeys(("sys.version_info", "version_info"), (3, minor, 99)),
        "sys.version_info.major": 3,
        "sys.version_info.minor": minor,
        "sys.platform": platform,
        "os.name": "nt" if platform == "win32" else "posix",
        "platform.system()": "Windows" if platform == "win32" else platform.title(),
        "__name__": "an imported module",
        **dict.fromkeys(("TYPE_CHECKING", "MYPY"), is_typing),
        "WINDOWS": platform == "win32",
        "LINUX": platform == "linux",
        "MACOS": platform == "darwin",
        "PY2": False,
        "PY3": True,
    }


def _value(node: ast.expr, facts: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            values = tuple(_value(each, facts) for each in items)
            return None if None in values else values
        case ast.UnaryOp(ast.Not(), operand):
            return None if (value := _value(operand, facts)) is None else not value
        case ast.BoolOp(operation, operands):
            return combine(operation, [_value(each, facts) for each in operands])
        case ast.Compare(first, relations, others):
            sides = [_value(each, facts) for each in (first, *others)]
            return combine(ast.And(), list(map(compare, relations, sides, sides[1:])))
        case ast.Subscript(whole, ast.Slice(None, ast.Constant(int(end)), None)):
            return value[:end] if isinstance(value := _value(whole, facts), tuple | str) else None
        case ast.Subscript(whole, ast.Constant(int(index))):
            value = _value(whole, facts)
            return value[index] if isinstance(value, tuple) and index < len(value) else None
        case ast.Call(ast.Attribute(whole, "startswith"), [ast.Constant(str(prefix))]):
            return (
                value.startswith(prefix) if isinstance(value := _value(whole, facts), str) else None
            )
        case ast.Name() | ast.Attribute() | ast.Call(args=[]):
            name = last_name(node).lstrip("_")
            return facts.get(name if name.isupper() else ast.unparse(node))
    return None
