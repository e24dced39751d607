"""Works out the strings, lists and dictionaries that source code spells out.

Only literals and a few operations on them are understood, and nothing is run. None stands for
whatever is unknown, also as an item of a list that is known in part.
"""

import ast
import inspect
import itertools
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from refdesk.pydoc.reader.conditions import combine, compare
from refdesk.pydoc.reader.expressions import last_name, parse, parse_call
from refdesk.pydoc.reader.scopes import END, Definition, Entity, Scope, remembered

UNKNOWN_TEXT = "…"
# A few lines that double a value could otherwise fill the memory.
_MAX_LENGTH = 200_000
_MAX_ROUNDS = 5000
_COLLECTIONS = ("list", "tuple", "set", "frozenset", "sorted")
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[sdr]")
_BRACE_FIELD = re.compile(r"(?<!\{)\{(\w*)(?:![rs])?\}")


class Evaluator:
    """Evaluates expressions where a statement stands, with some local variables."""

    def __init__(
        self, scope: Scope, before: int = END, local: Mapping[str, Any] | None = None
    ) -> None:
        self.scope, self.before, self.local = scope, before, local or {}

    @classmethod
    def at(cls, definition: Definition, local: Mapping[str, Any] | None = None) -> "Evaluator":
        return cls(definition.scope, definition.statement.start, local)

    def text(self, node: ast.expr | None) -> str:
        value = self.value(node) if node else None
        return value if isinstance(value, str) else ""

    def value(self, node: ast.expr) -> Any:
        value = self._value(node)
        return None if isinstance(value, str | list) and len(value) > _MAX_LENGTH else value

    def keywords(self, call: ast.Call) -> dict[str, Any]:
        names = [ast.Constant(each.arg) if each.arg else None for each in call.keywords]
        return self._dictionary(names, [each.value for each in call.keywords])

    def rounds(self, loops: list[tuple[ast.expr, ast.expr]]) -> Iterator["Evaluator"]:
        """One evaluator for each round of some nested loops. Unknown loops have one round."""
        if not loops:
            yield self
            return
        target, iterable = loops[0]
        rounds = (
            Evaluator(self.scope, self.before, {**self.local, **_unpack(target, item)})
            for item in _items(self.value(iterable))
        )
        inner = itertools.chain.from_iterable(each.rounds(loops[1:]) for each in rounds)
        yield from itertools.islice(inner, _MAX_ROUNDS)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value if isinstance(value, str | int) else None
            case ast.Name(name) if name in self.local:
                return self.local[name]
            case ast.Name("__name__" | "__package__"):
                return self.scope.module.name
            case ast.Attribute(owner, "__doc__"):
                found = self.scope.resolver.evaluate(self.scope, owner, self.before)
                return (self.scope.resolver.doc(found) or None) if found else None
            case ast.Name() | ast.Attribute():
                found = self.scope.resolver.evaluate(self.scope, node, self.before)
                is_here = isinstance(found, Definition) and found.module is self.scope.module
                is_in_order = is_here and not self.scope.module.file.is_stub
                return _held_by(found, self.before if is_in_order else END) if found else None
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [value for item in items for value in self._spread(item)]
            case ast.Dict(keys, values):
                return self._dictionary(keys, values)
            case ast.JoinedStr(parts):
                return "".join(_as_text(self.value(part)) for part in parts)
            case ast.FormattedValue(inner) | ast.NamedExpr(value=inner):
                return self.value(inner)
            case ast.BinOp(left, operation, right):
                return _operate(operation, self.value(left), self.value(right))
            case ast.BoolOp(operation, operands):
                values = [self.value(each) for each in operands]
                if isinstance(operation, ast.Or) and values[0]:
                    return values[0]
                return combine(operation, values)
            case ast.UnaryOp(ast.Not(), operand):
                return None if (value := self.value(operand)) is None else not value
            case ast.Compare(left, [relation], [right]):
                return compare(relation, self.value(left), self.value(right))
            case ast.Subscript(whole, index):
                return _item(self.value(whole), self.value(index))
            case (
                ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops)
            ):
                return [each.value(item) for each in self._comprehension(loops)]
            case ast.DictComp(key, item, loops):
                return {each.text(key): each.value(item) for each in self._comprehension(loops)}
            case ast.Call():
                return self._call(node)
        return None

    def _spread(self, node: ast.expr) -> list[Any]:
        return (
            _items(self.value(node.value)) if isinstance(node, ast.Starred) else [self.value(node)]
        )

    def _dictionary(
        self, keys: Sequence[ast.expr | None], values: list[ast.expr]
    ) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, node in zip(keys, values, strict=True):
            value = self.value(node)
            if key:
                found[self.text(key)] = value
            else:
                found |= value if isinstance(value, dict) else {"": None}
        return found

    def _comprehension(self, loops: list[ast.comprehension]) -> Iterator["Evaluator"]:
        tests = [test for loop in loops for test in loop.ifs]
        for each in self.rounds([(loop.target, loop.iter) for loop in loops]):
            if all(each.value(test) is not False for test in tests):
                yield each

    def _call(self, call: ast.Call) -> Any:
        name = last_name(call)
        owner = self.value(call.func.value) if isinstance(call.func, ast.Attribute) else None
        is_known = name in (*_COLLECTIONS, "dedent", "cleandoc", "cast", "dict")
        if owner is None and not is_known:
            return None
        given = [value for each in call.args for value in self._spread(each)]
        named = self.keywords(call)
        match owner, name, given:
            case None, "dedent", [str(text)]:
                return textwrap.dedent(text)
            case None, "cleandoc", [str(text)]:
                return inspect.cleandoc(text)
            case None, "cast", [_, value]:
                return value
            case None, "dict", [] | [dict()]:
                return {**(given[0] if given else {}), **named}
            case None, _, [] | [list() | dict()] if name in _COLLECTIONS:
                return _items(given[0]) if given else []
            case str(), "format", _:
                return fill(owner, named, given, _BRACE_FIELD)
            case str(), "join", [list(items)] if len(owner) * len(items) < _MAX_LENGTH:
                return owner.join(map(_as_text, items))
            case str(), "replace", [str(old), str(new)] if (
                owner.count(old) * len(new) < _MAX_LENGTH
            ):
                return owner.replace(old, new)
            case str(), "split" | "strip" | "lstrip" | "rstrip" | "lower" | "upper", []:
                return getattr(owner, name)()
            case str(), "split" | "strip" | "startswith" | "endswith", [str(text)] if text:
                return getattr(owner, name)(text)
            case dict(), "keys", []:
                return _items(owner)
            case dict(), "values", []:
                return list(owner.values())
            case dict(), "items", []:
                return [[key or None, value] for key, value in owner.items()]
            case dict(), "get", [key, *_]:
                return _item(owner, key)
            case ((list() | dict()), "copy", []):
                return owner
            case list(), "union", _:
                return owner + [item for each in given for item in _items(each)]
        return None


def runs_of(definition: Definition, local: Mapping[str, Any] | None = None) -> Iterator[Evaluator]:
    """An evaluator for each time that a statement runs."""
    loops = [(parse(target), parse(items)) for target, items in definition.statement.context.loops]
    return Evaluator.at(definition, local).rounds(loops)


def fill(template: str, named: Mapping[str, Any], given: list[Any], field: re.Pattern[str]) -> str:
    """Fills those fields of a template whose values are known, and leaves the others."""
    unnamed, room = iter(given), _MAX_LENGTH

    def replace(found: re.Match[str]) -> str:
        nonlocal room
        value = named.get(found[1]) if found[1] else next(unnamed, None)
        text = str(value) if isinstance(value, str | int) and room > 0 else found[0]
        room -= len(text)
        return text

    return field.sub(replace, template)


def fill_named(template: str, named: Mapping[str, Any]) -> str:
    return fill(fill(template, named, [], _BRACE_FIELD), named, [], _PERCENT_FIELD)


@remembered(None)
def value_of(scope: Scope, name: str, before: int) -> Any:
    """A variable's value after the statements before an offset have changed it."""
    value = None
    for change in scope.changes.get(name, ()):
        if change.statement.start >= before:
            break
        for run in runs_of(change):
            run.local = {**run.local, name: value}
            value = _changed(value, name, change, run)
    return value


def _held_by(entity: Entity, before: int) -> Any:
    for each in entity.resolver.chain(entity):
        if isinstance(each, Definition) and each.statement.kind == "assign":
            is_earlier = each is entity and each.statement.start < before
            return value_of(each.scope, each.name, before if is_earlier else END)
    return None


def _changed(value: Any, name: str, change: Definition, run: Evaluator) -> Any:
    statement = change.statement
    if statement.kind == "augment" and statement.name == name:
        operation = {"+=": ast.Add(), "|=": ast.BitOr(), "%=": ast.Mod(), "-=": ast.Sub()}
        return _operate(operation.get(statement.detail), value, run.value(parse(statement.value)))
    if statement.kind in ("assign", "from") and statement.name == name and statement.value:
        new = _held_by(change, END) if change.is_import else run.value(parse(statement.value))
        is_alternative = statement.context.guards or statement.context.is_in_except
        if is_alternative and isinstance(value, list):
            return _operate(ast.Add(), _operate(ast.Sub(), value, new), new)
        return new
    if statement.kind == "assign" and isinstance(value, dict):
        match parse(statement.name):
            case ast.Subscript(ast.Name(), key):
                return {**value, run.text(key): run.value(parse(statement.value))}
    if statement.kind == "call" and (call := parse_call(statement.value)) and call.args:
        match value, statement.name.removeprefix(f"{name}."):
            case list(), "append" | "add":
                return _operate(ast.Add(), value, [run.value(call.args[0])])
            case ((list() | dict()), "extend" | "update"):
                return _operate(ast.Add(), value, run.value(call.args[0]))
            case list(), "remove" if not change.condition.is_uncertain:
                return _operate(ast.Sub(), value, [run.value(call.args[0])])
    return value


def _operate(operation: ast.operator | None, left: Any, right: Any) -> Any:
    match operation, left, right:
        case ((ast.Add() | ast.BitOr()), dict(), _):
            return left | (right if isinstance(right, dict) else {"": None})
        case ((ast.Add() | ast.BitOr()), list(), _) | ((ast.Add() | ast.BitOr()), None, list()):
            joined = _items(left) + _items(right)
            return joined if len(joined) <= _MAX_LENGTH else None
        case ast.Sub(), list(), _:
            removed = {each for each in _items(right) if isinstance(each, str)}
            return [each for each in left if not isinstance(each, str) or each not in removed]
        case (ast.Add(), str(), _) | (ast.Add(), _, str()):
            text = _as_text(left) + _as_text(right)
            return text if len(text) <= _MAX_LENGTH else None
        case ast.Mod(), str(), dict():
            return fill(left, right, [], _PERCENT_FIELD)
        case ast.Mod(), str(), _:
            return fill(left, {}, right if isinstance(right, list) else [right], _PERCENT_FIELD)
    return None


def _items(value: Any) -> list[Any]:
    # A dictionary's unknown keys are empty.
    if isinstance(value, dict):
        return [key or None for key in value]
    return value if isinstance(value, list) else [None]


def _item(whole: Any, key: Any) -> Any:
    if isinstance(whole, dict) and isinstance(key, str):
        return whole.get(key)
    is_index = isinstance(whole, list) and isinstance(key, int) and key < len(whole)
    return whole[key] if is_index else None


def _unpack(target: ast.expr, value: Any) -> dict[str, Any]:
    if isinstance(target, ast.Tuple | ast.List):
        parts = (_unpack(each, _item(value, index)) for index, each in enumerate(target.elts))
        return {name: each for part in parts for name, each in part.items()}
    return {last_name(target): value}


def _as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else UNKNOWN_TEXT
