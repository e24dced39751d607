"""What a module's `__getattr__` serves, and what it says about names that are gone."""

import ast
import re
from collections.abc import Iterator, Set
from dataclasses import replace
from typing import Any

from refdesk.pydoc.reader.constants import Evaluator
from refdesk.pydoc.reader.expressions import arguments, last_name, parse, parse_call
from refdesk.pydoc.reader.operations import UNKNOWN_TEXT, items_of
from refdesk.pydoc.reader.outline import Statement
from refdesk.pydoc.reader.scopes import Definition, Module, Scope, remembered

_DOTTED = re.compile(r"\.*[\w.]*(:\w+)?")
# A call that is given the module, by its name or its variables, and a table.
_REMAKES = re.compile(
    r"\(?[\w.]*(?i:module|pkg|lazy)\w*\((?:\s|#.*\n)*+(?:__name__|globals\(\)),(?:\s|#.*\n)*+(?:\w+=)?\{"
)
_MAX_NOTICE_CHARS = 600


def served(module: Module, name: str) -> Definition | None:
    """The import that a lazy table or a branch of `__getattr__` amounts to."""
    steps = list(_steps(module, name))
    if any(step.statement.kind == "raise" and _is_certain(step, run) for step, run in steps):
        return None
    for words in _tables(module).get(name, ()):
        if imported := _imported(module, name, words):
            return imported
    for step, run in steps:
        if step.statement.kind == "return":
            found = module.resolver.evaluate(run.scope, parse(step.statement.value), run.before)
            if found and not module.resolver.is_unresolved(found):
                statement = replace(step.statement, kind="assign", name=name)
                return Definition(module.scope, name, statement, served=found)
    return None


def served_names(module: Module, known: Set[str]) -> set[str]:
    """The public names that it serves, besides those that are known already."""
    return {name for name in mentioned(module) - known if name[0] != "_" and served(module, name)}


def is_remade(module: Module) -> bool:
    """Whether a function builds the module anew from a table, with whatever else it likes."""
    return bool(_remakers(module))


def is_former(module: Module, name: str) -> bool:
    """Whether the call that remakes the module is given the name in a table of deprecated ones."""
    calls = filter(None, (parse_call(each.statement.value) for each in _remakers(module)))
    tables = (
        each.value for call in calls for each in call.keywords if "deprec" in (each.arg or "")
    )
    return any(name in items_of(Evaluator(module.scope).value(each)) for each in tables)


def loads_stub(module: Module) -> bool:
    return b"attach_stub(" in module.file.source


def mentioned(module: Module) -> set[str]:
    words: list[Any] = list(_tables(module))
    for body, local in _functions(module):
        tests = {test for each in body.definitions for test, _ in each.statement.context.guards}
        for node in (node for test in tests for node in ast.walk(parse(test))):
            if isinstance(node, ast.Compare):
                value = Evaluator(body, local=local).value(node.comparators[0])
                words += value if isinstance(value, list | dict) else [value]
    names = (_own_name(module, each) for each in words if isinstance(each, str))
    return {name for name in names if name.isidentifier() and not name.startswith("__")}


def notice(module: Module, name: str) -> str:
    """The error or the warning that `__getattr__` has for this name in particular."""
    for step, run in _steps(module, name):
        call = parse_call(step.statement.value)
        is_said = step.statement.kind == "raise" or (call and "warn" in last_name(call).lower())
        if call and is_said:
            texts = [text for text in map(run.text, arguments(call)) if " " in text.strip()]
            if texts and texts[0].strip(f"{UNKNOWN_TEXT} "):
                return " ".join(texts[0].split())[:_MAX_NOTICE_CHARS]
    sentences = (each for words in _tables(module).get(name, ()) for each in words if " " in each)
    return " ".join(next(sentences, "").split())[:_MAX_NOTICE_CHARS]


def _steps(module: Module, name: str) -> Iterator[tuple[Definition, Evaluator]]:
    """The statements of `__getattr__` that are reached because it is asked for this name."""
    for body, outer in _functions(module):
        assert body.owner
        parameter = re.search(r"\w+", body.owner.statement.value)
        local = {**outer, parameter[0] if parameter else "": name}
        for step in body.definitions:
            statement, run = step.statement, Evaluator.at(step, local)
            tests = [(run.value(parse(test)), holds) for test, holds in statement.context.guards]
            if any(value is not None and bool(value) != holds for value, holds in tests):
                continue
            if statement.kind == "assign":
                local[step.name] = run.value(parse(statement.value))
            elif any(value and holds for value, holds in tests):
                yield step, run


def _is_certain(step: Definition, run: Evaluator) -> bool:
    context = step.statement.context
    are_decided = all(run.value(parse(test)) is not None for test, _ in context.guards)
    return are_decided and not context.is_in_except


@remembered(())
def _functions(module: Module) -> list[tuple[Scope, dict[str, Any]]]:
    """The body of `__getattr__`, with the arguments of the call that made it, if one did."""
    resolver = module.resolver
    found: list[tuple[Scope, dict[str, Any]]] = []
    definitions = list(module.scope.names.get("__getattr__", ()))
    # It may hand the name on to another function of the module.
    for each in [each for each in definitions if each.statement.kind == "def"]:
        for name in re.findall(rb"return (\w+)\(\w+\)", each.code):
            definitions += module.scope.candidates(name.decode())[:1]
    for definition in definitions:
        call = parse_call(definition.statement.value)
        maker = resolver.evaluate(module.scope, call.func) if call else definition
        function = resolver.target(maker)
        if not isinstance(function, Definition) or function.statement.kind != "def":
            continue
        if not call:
            found.append((function.body, {}))
            continue
        names = re.findall(r"[(,]\s*(\w+)", function.statement.value)
        local = dict(zip(names, map(Evaluator.at(definition).value, call.args), strict=False))
        inner = (each for each in function.body.definitions if each.statement.kind == "def")
        found += [(each.body, local) for each in inner]
    return found


@remembered({})
def _tables(module: Module) -> dict[str, list[list[str]]]:
    """For each name in a table that lazy loading uses, the strings that stand beside it."""
    nodes = [(module.scope, parse(each.statement.value)) for each in _installers(module)]
    for body, _ in _functions(module):
        for each in body.definitions:
            texts = (each.statement.value, *(test for test, _ in each.statement.context.guards))
            nodes += [(body, parse(text)) for text in texts]
    # It may hand the name to a function that a call made from a table.
    for scope, whole in list(nodes):
        called = whole.func if isinstance(whole, ast.Call) else None
        maker = module.resolver.evaluate(scope, called) if isinstance(called, ast.Name) else None
        if isinstance(maker, Definition) and maker.statement.kind == "assign":
            nodes.append((maker.scope, parse(maker.statement.value)))
    used = {
        (scope, ast.unparse(node)): node
        for scope, whole in nodes
        for node in ast.walk(whole)
        if isinstance(node, ast.Name | ast.Dict | ast.List)
    }
    found: dict[str, list[list[str]]] = {}
    for (scope, _), node in used.items():
        table = Evaluator(scope).value(node)
        for name, words in _rows(module, table):
            if name.isidentifier():
                found.setdefault(name, []).append(words)
    return found


def _installers(module: Module) -> list[Definition]:
    """The statements that make `__getattr__`, or that put a lazy object in the module's place."""
    scope = module.scope
    replacements = (each for each in scope.changes.get("sys", ()) if "[__name__]" in each.name)
    every = (*scope.names.get("__getattr__", ()), *replacements)
    return [each for each in every if each.statement.kind == "assign"] + _remakers(module)


@remembered([])
def _remakers(module: Module) -> list[Definition]:
    return [each for each in module.scope.definitions if _REMAKES.match(each.statement.value)]


def _rows(module: Module, table: Any) -> Iterator[tuple[str, list[str]]]:
    if isinstance(table, list):
        yield from ((name, []) for name in table if isinstance(name, str))
    for key, value in table.items() if isinstance(table, dict) else ():
        words = [
            each
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, str)
        ]
        yield _own_name(module, key), words
        # The table may also go from a module to its names.
        if isinstance(value, list):
            yield from ((name, [key]) for name in words)


def _own_name(module: Module, key: str) -> str:
    return key.removeprefix(f"{module.name}:")


def _imported(module: Module, name: str, words: list[str]) -> Definition | None:
    resolver = module.resolver
    paths = [each for each in words if each and _DOTTED.fullmatch(each)]
    places = []
    for path in reversed(paths):
        source, _, attribute = path.partition(":")
        places += [
            (source, attribute or name),
            *((source, other) for other in paths if other != path),
        ]
        places += [path.rpartition(".")[::2]] if "." in path.lstrip(".") else []
    for source, attribute in [*places, (".", name)]:
        for written in (source, f".{source}"):
            lender = resolver.module(module.absolute(written))
            is_other = lender and (
                lender is not module or resolver.module(f"{module.name}.{attribute}")
            )
            if is_other and (found := resolver.attribute(lender, attribute)):
                statement = Statement("from", name, written, detail=attribute)
                return Definition(module.scope, name, statement, served=found)
    return None
