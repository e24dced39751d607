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
from refdesk.pydoc.reader.operations import (
    BRACE_FIELD,
    MAX_LENGTH,
    as_text,
    fill,
    item_of,
    items_of,
    operate,
    unpack,
)
from refdesk.pydoc.reader.scopes import END, Definition, Entity, Scope, remembered

_MAX_ROUNDS = 5000
_EXTENDS_ALL = re.compile(rb"__all__(\.append\(|\.extend\(| \+=)")
_COLLECTIONS = ("list", "tuple", "set", "frozenset", "sorted")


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
        return None if isinstance(value, str | list) and len(value) > MAX_LENGTH else value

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
            Evaluator(self.scope, self.before, {**self.local, **unpack(target, item)})
            for item in items_of(self.value(iterable))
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
            case ast.Attribute(owner, "__name__"):
                found = self.scope.resolver.evaluate(self.scope, owner, self.before)
                target = self.scope.resolver.target(found)
                return target.name if target else None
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
                return "".join(as_text(self.value(part)) for part in parts)
            case ast.FormattedValue(inner) | ast.NamedExpr(value=inner):
                return self.value(inner)
            case ast.BinOp(left, operation, right):
                return operate(operation, self.value(left), self.value(right))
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
                return item_of(self.value(whole), self.value(index))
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
            items_of(self.value(node.value))
            if isinstance(node, ast.Starred)
            else [self.value(node)]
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
                return items_of(given[0]) if given else []
            case str(), "format", _:
                return fill(owner, named, given, BRACE_FIELD)
            case str(), "join", [list(items)] if len(owner) * len(items) < MAX_LENGTH:
                return owner.join(map(as_text, items))
            case str(), "replace", [str(old), str(new)] if owner.count(old) * len(new) < MAX_LENGTH:
                return owner.replace(old, new)
            case str(), "split" | "strip" | "lstrip" | "rstrip" | "lower" | "upper", []:
                return getattr(owner, name)()
            case str(), "split" | "strip" | "startswith" | "endswith", [str(text)] if text:
                return getattr(owner, name)(text)
            case dict(), "keys", []:
                return items_of(owner)
            case dict(), "values", []:
                return list(owner.values())
            case dict(), "items", []:
                return [[key or None, value] for key, value in owner.items()]
            case dict(), "get", [key, *_]:
                return item_of(owner, key)
            case ((list() | dict()), "copy", []):
                return owner
            case list(), "union", _:
                return owner + [item for each in given for item in items_of(each)]
        return None


def runs_of(definition: Definition, local: Mapping[str, Any] | None = None) -> Iterator[Evaluator]:
    """An evaluator for each time that a statement runs."""
    loops = [(parse(target), parse(items)) for target, items in definition.statement.context.loops]
    return Evaluator.at(definition, local).rounds(loops)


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
    is_in_part = name == "__all__" and _is_extended_by_functions(scope)
    return [*items_of(value), None] if is_in_part else value


def _is_extended_by_functions(scope: Scope) -> bool:
    functions = [each for each in scope.definitions if each.statement.kind == "def"]
    return any(
        _EXTENDS_ALL.search(each.code) or not {"export", "public"}.isdisjoint(each.decorator_names)
        for each in functions
    )


def _held_by(entity: Entity, before: int) -> Any:
    for each in entity.resolver.chain(entity):
        if isinstance(each, Definition) and each.statement.kind == "assign":
            # A stub seldom has a variable's value.
            twin = None if each.module.location.is_standard else each.resolver.twin(each)
            if twin and (value := _held_by(twin, END)) is not None:
                return value
            is_earlier = each is entity and each.statement.start < before
            return value_of(each.scope, each.name, before if is_earlier else END)
    return None


def _changed(value: Any, name: str, change: Definition, run: Evaluator) -> Any:
    statement = change.statement
    if statement.kind == "augment" and statement.name == name:
        operation = {"+=": ast.Add(), "|=": ast.BitOr(), "%=": ast.Mod(), "-=": ast.Sub()}
        return operate(operation.get(statement.detail), value, run.value(parse(statement.value)))
    if statement.kind in ("assign", "from") and statement.name == name and statement.value:
        new = _held_by(change, END) if change.is_import else run.value(parse(statement.value))
        is_alternative = statement.context.guards or statement.context.is_in_except
        if is_alternative and isinstance(value, list):
            return operate(ast.Add(), operate(ast.Sub(), value, new), new)
        return new
    if statement.kind == "assign" and isinstance(value, dict):
        match parse(statement.name):
            case ast.Subscript(ast.Name(), key):
                return {**value, run.text(key): run.value(parse(statement.value))}
    if statement.kind == "call" and (call := parse_call(statement.value)) and call.args:
        match value, statement.name.removeprefix(f"{name}."):
            case list(), "append" | "add":
                return operate(ast.Add(), value, [run.value(call.args[0])])
            case ((list() | dict()), "extend" | "update"):
                return operate(ast.Add(), value, run.value(call.args[0]))
            case list(), "remove" if not change.condition.is_uncertain:
                return operate(ast.Sub(), value, [run.value(call.args[0])])
    return value
