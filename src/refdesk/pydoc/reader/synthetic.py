"""Classes and names that calls make: `namedtuple`, `setattr`, `globals()` and the like."""

import ast
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from refdesk.pydoc.reader.constants import Evaluator, runs_of
from refdesk.pydoc.reader.expressions import arguments, keyword, last_name, parse, parse_call
from refdesk.pydoc.reader.operations import items_of
from refdesk.pydoc.reader.outline import Context, Statement
from refdesk.pydoc.reader.scopes import Definition, Module, Scope, remembered

_ENUMS = ("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
_NAMESPACE = re.compile(r"(globals|locals|vars)\(\)")


def made_class(scope: Scope, call: ast.Call, at: Statement) -> Definition | None:
    """The class statement that a call such as `namedtuple("Point", "x y")` amounts to."""
    maker, evaluator = last_name(call), Evaluator(scope, at.start)
    if not call.args or not (len(call.args) > 1 or call.keywords):
        return None
    second = arguments(call)[1]
    body: list[Statement] = []
    if maker == "NewType":
        bases = ast.unparse(second)
    elif maker == "type" and isinstance(second, ast.Tuple) and len(call.args) == 3:
        bases = ", ".join(map(ast.unparse, second.elts))
        body = [_assignment(at, name, value) for name, value in _fields(call.args[2], evaluator)]
    elif maker in _ENUMS:
        bases = ast.unparse(call.func)
        body = [_assignment(at, name, value or "...") for name, value in _fields(second, evaluator)]
    elif maker in ("namedtuple", "NamedTuple", "TypedDict"):
        bases = "TypedDict" if maker == "TypedDict" else "NamedTuple"
        fields = _fields(second, evaluator)
        body = [replace(_assignment(at, name), annotation=kind or "Any") for name, kind in fields]
        if isinstance(defaults := keyword(call, "defaults"), ast.Tuple | ast.List):
            for each, default in zip(reversed(body), reversed(defaults.elts), strict=False):
                each.value = ast.unparse(default)
    else:
        return None
    statement = replace(at, kind="class", value=f"({bases})", decorators=(), body=body)
    return Definition(scope, at.name, statement)


def added_members(owner: Definition) -> Iterator[Statement]:
    """What a class gains from its slots, its decorators and the statements after it."""
    at = owner.statement
    for statement in at.body:
        if statement.name == "__slots__" and statement.kind == "assign":
            for name, doc in _fields(parse(statement.value), Evaluator.at(owner)):
                yield replace(_assignment(statement, name), doc=doc)
    for decorator in filter(None, map(parse_call, at.decorators)):
        yield from _delegated(owner, decorator)
        yield from _aliases(owner, decorator)
    if "from_queryset" in at.value:
        yield from _queryset_methods(owner)
    for change in owner.scope.changes.get(owner.name, ()):
        name = change.name.removeprefix(f"{owner.name}.")
        if change.statement.kind == "assign" and name != change.name and name.isidentifier():
            yield replace(change.statement, name=name)
    for change in owner.scope.changes.get("setattr", ()):
        match parse(change.statement.value):
            case ast.Call(args=[ast.Name(owner.name), name_node, value]):
                yield from _named_by(change, name_node, ast.unparse(value))


@remembered({})
def global_names(module: Module) -> dict[str, Definition]:
    """What `globals()[name] = value` binds."""
    scope = module.scope
    statements: list[Statement] = []
    aliases = [each.name for each in scope.definitions if _is_namespace(each.statement)]
    for word in ("globals", "locals", "vars", "setattr", *aliases):
        for change in scope.changes.get(word, ()):
            is_call = change.statement.kind == "call"
            match parse(change.statement.value if is_call else change.name):
                case ast.Subscript(space, name) if word in aliases or _NAMESPACE.fullmatch(
                    ast.unparse(space)
                ):
                    statements += _named_by(change, name, change.statement.value)
                case ast.Call(ast.Name("setattr"), [space, name, value]):
                    if "sys.modules[__name__]" in ast.unparse(space):
                        statements += _named_by(change, name, ast.unparse(value))
    return {each.name: Definition(scope, each.name, each) for each in statements}


def _is_namespace(statement: Statement) -> bool:
    return statement.kind == "assign" and bool(_NAMESPACE.fullmatch(statement.value))


def _named_by(change: Definition, name_node: ast.expr, value: str) -> Iterator[Statement]:
    for run in runs_of(change):
        if (name := run.text(name_node)).isidentifier():
            match parse(value):
                case ast.Call(ast.Name("getattr"), [owner, part]) if run.text(part).isidentifier():
                    yield _assignment(
                        change.statement, name, f"{ast.unparse(owner)}.{run.text(part)}"
                    )
                case _:
                    yield _assignment(change.statement, name, value)


def _delegated(owner: Definition, decorator: ast.Call) -> Iterator[Statement]:
    """A decorator that is given a class and names of its members lends those members."""
    resolver, evaluator = owner.resolver, Evaluator.at(owner)
    for node in arguments(decorator):
        lender = resolver.target(resolver.evaluate(owner.scope, node, owner.statement.start))
        if not isinstance(lender, Definition) or lender.statement.kind != "class":
            continue
        for names in map(evaluator.value, arguments(decorator)):
            for name in names if isinstance(names, list) else ():
                if isinstance(name, str) and resolver.attribute(lender, name):
                    yield _assignment(owner.statement, name, f"{ast.unparse(node)}.{name}")


def _aliases(owner: Definition, decorator: ast.Call) -> Iterator[Statement]:
    """A decorator such as `define_aliases({"width": ["w"]})` gives members further names."""
    is_wanted = decorator.args and "alias" in last_name(decorator)
    table = Evaluator.at(owner).value(decorator.args[0]) if is_wanted else None
    own = {each.name for each in owner.statement.body}
    for name, aliases in table.items() if isinstance(table, dict) else ():
        for prefix, alias in itertools.product(("", "get_", "set_"), items_of(aliases)):
            if prefix + name in own and isinstance(alias, str):
                yield _assignment(owner.statement, prefix + alias, f"{owner.name}.{prefix}{name}")


def _queryset_methods(owner: Definition) -> Iterator[Statement]:
    """Django's `Manager.from_queryset(QuerySet)` copies methods, but for those marked."""
    resolver, at = owner.resolver, owner.statement
    for path in re.findall(r"from_queryset\(\s*([\w.]+)", at.value):
        lender = resolver.target(resolver.evaluate(owner.scope, parse(path)))
        body = lender.statement.body if isinstance(lender, Definition) else []
        marked = {each.name for each in body if each.value == "True"}
        for each in body:
            is_method = each.kind == "def" and not re.search(
                "property|setter", str(each.decorators)
            )
            if is_method and each.name[0] != "_" and f"{each.name}.queryset_only" not in marked:
                yield _assignment(at, each.name, f"{path}.{each.name}")


def _fields(node: ast.expr, evaluator: Evaluator) -> list[tuple[str, str]]:
    """The names in `"x y"`, `["x"]`, `[("x", int)]` or `{"x": int}`, and the code beside each."""
    pairs: list[tuple[object, ast.expr | None]]
    if isinstance(node, ast.Dict):
        pairs = [(evaluator.text(k), v) for k, v in zip(node.keys, node.values, strict=True)]
    elif isinstance(node, ast.List | ast.Tuple) and all(
        isinstance(e, ast.Tuple) for e in node.elts
    ):
        rows = [each.elts for each in node.elts if isinstance(each, ast.Tuple) and each.elts]
        pairs = [(evaluator.text(row[0]), row[-1]) for row in rows]
    else:
        value = evaluator.value(node)
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        pairs = [(name, None) for name in names] if isinstance(names, list) else []
    return [
        (name, ast.unparse(beside) if beside else "")
        for name, beside in pairs
        if isinstance(name, str) and name.isidentifier()
    ]


def _assignment(at: Statement, name: str, value: str = "") -> Statement:
    return Statement("assign", name, value, at.start, at.end, Context(at.context.guards))
