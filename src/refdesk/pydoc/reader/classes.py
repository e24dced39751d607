"""A class's bases, their order, and the members that it has from each."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from refdesk.pydoc.reader import synthetic
from refdesk.pydoc.reader.expressions import keyword, last_name, parse, parse_call
from refdesk.pydoc.reader.outline import Context
from refdesk.pydoc.reader.scopes import END, Definition, Scope, remembered

_MAX_ANCESTORS = 200
# They lend no members that a caller would look for.
_EMPTY_BASES = ("object", "Generic", "Protocol")
# The stubs do not say which classes these stand for.
_TYPING_CLASSES = {
    **{
        name: f"builtins.{name.lower()}"
        for name in ("Dict", "FrozenSet", "List", "Set", "Tuple", "Type")
    },
    **{name: f"collections.{name}" for name in ("ChainMap", "Counter", "OrderedDict")},
    "DefaultDict": "collections.defaultdict",
    "Deque": "collections.deque",
    "NamedTuple": "typing.NamedTuple",
    "TypedDict": "builtins.dict",
}


def header(owner: Definition) -> ast.Call:
    """The bases and keywords of a class, as the arguments of a call."""
    return parse_call(f"_{owner.statement.value}") or ast.Call(ast.Name("_"), [], [])


def named_class(
    scope: Scope, node: ast.expr, before: int = END, hops: int = 0
) -> Definition | None:
    """The class that an expression names, through subscripts and aliases."""
    resolver = scope.resolver
    while isinstance(node, ast.Subscript):
        node = node.value
    found = resolver.target(resolver.evaluate(scope, node, before))
    is_typing = not isinstance(found, Definition) or found.module.name.startswith("typing")
    if is_typing and (path := _TYPING_CLASSES.get(last_name(node))):
        module, _, name = path.partition(".")
        found = resolver.target(resolver.attribute(resolver.module(module), name))
    if not isinstance(found, Definition):
        return None
    statement = found.statement
    if statement.kind == "assign" and hops < 10:
        return named_class(found.scope, parse(statement.value), statement.start, hops + 1)
    return found if statement.kind == "class" else None


@remembered(())
def bases(owner: Definition) -> list[Definition | None]:
    """None stands for a base that is unknown."""
    found: list[Definition | None] = []
    nodes = list(header(owner).args)
    while nodes:
        node = nodes.pop(0)
        if isinstance(node, ast.Call) and last_name(node) == "with_metaclass":
            nodes[:0] = node.args[1:]
        elif isinstance(node, ast.Call):
            found.append(synthetic.made_class(owner.scope, node, owner.statement))
        elif last_name(node) not in _EMPTY_BASES:
            found.append(named_class(owner.scope, node, owner.statement.start))
    return found


@remembered(())
def lineage(owner: Definition) -> list[Definition]:
    """A class and its ancestors in the order in which Python searches them, without `object`."""
    parents = [each for each in bases(owner) if each]
    lines = [list(line) for line in (*map(lineage, parents), parents) if line]
    later = Counter(each for line in lines for each in line[1:])
    order = [owner]
    while lines and len(order) < _MAX_ANCESTORS:
        # Stubs may give bases that allow no such order. The first then goes first.
        head = next((line[0] for line in lines if not later[line[0]]), lines[0][0])
        if head not in order:
            order.append(head)
        for line in lines:
            if line[0] is head:
                del line[0]
                later.subtract(line[:1])
        lines = [line for line in lines if line]
    return order


def scope_of(owner: Definition) -> Scope:
    if "scope" not in owner.memo:
        # Kept at once, since working out what is added may ask for the class's own members.
        scope = owner.memo["scope"] = Scope(owner.module, owner.statement.body, owner)
        for statement in list(synthetic.added_members(owner)):
            if statement.name not in scope.names:
                scope.add(statement)
    found: Scope = owner.memo["scope"]
    return found


def own_member(owner: Definition, name: str) -> Definition | None:
    scope = scope_of(owner)
    return None if name in scope.deleted else owner.resolver.own(scope, name)


@remembered(None)
def member(owner: Definition, name: str) -> Definition | None:
    for each in lineage(owner):
        if found := own_member(each, name):
            return found
    for each in lineage(owner):
        if found := _instance_attributes(each, "__init__").get(name):
            return found
    return next(filter(None, (member(twin, name) for twin in _twins(owner))), None)


def hidden_member(owner: Definition, name: str) -> Definition | None:
    """What can be had from a class or an instance, though it is not listed among the members."""
    every = [each for one in (owner, *_twins(owner)) for each in lineage(one)]
    for each in every:
        if (
            f".{name}".encode()
            in each.module.file.source[each.statement.start : each.statement.end]
        ):
            for method in scope_of(each).names:
                if found := _instance_attributes(each, method).get(name):
                    return found
    builtins = owner.resolver.module("builtins")
    roots = [owner.resolver.attribute(builtins, each) for each in ("object", "type")]
    lenders = [
        each for each in (roots[0], metaclass(owner), roots[1]) if isinstance(each, Definition)
    ]
    return next(filter(None, (member(each, name) for each in lenders)), None)


def member_names(owner: Definition) -> list[str]:
    """The names of all its members, its own first."""
    twins = [] if owner.module.location.is_standard else list(_twins(owner))
    names: dict[str, object] = {}
    for each in (each for one in (owner, *twins) for each in lineage(one)):
        names |= scope_of(each).names | _instance_attributes(each, "__init__")
    return list(names)


def metaclass(owner: Definition) -> Definition | None:
    for each in lineage(owner):
        if node := keyword(header(each), "metaclass"):
            return named_class(each.scope, node, each.statement.start)
    return None


def is_partial(owner: Definition) -> bool:
    """Whether an ancestor could not be read."""
    return any(
        None in bases(each) or each.module.file.outline.is_damaged for each in lineage(owner)
    )


def is_open(owner: Definition) -> bool:
    """Whether it can have members that its source does not show."""
    if is_partial(owner) or member(owner, "__getattr__"):
        return True
    makers = [*lineage(owner), *(lineage(meta) if (meta := metaclass(owner)) else ())]
    for each in makers:
        code = each.module.file.source[each.statement.start : each.statement.end]
        if b"setattr(" in code or b"__dict__.update(" in code or each.module.file.is_translated:
            return True
    return bool(meta and not meta.module.location.is_standard)


def _twins(owner: Definition) -> Iterator[Definition]:
    """The classes in source that it, or else its nearest ancestors in stubs, stand for."""
    for each in lineage(owner):
        is_wanted = each is owner or not each.module.location.is_standard
        twin = owner.resolver.target(owner.resolver.twin(each)) if is_wanted else None
        if isinstance(twin, Definition) and twin.statement.kind == "class":
            yield twin


@remembered({})
def _instance_attributes(owner: Definition, method: str) -> dict[str, Definition]:
    scope = scope_of(owner)
    function = next(
        (f for f in reversed(scope.names.get(method, ())) if f.statement.kind == "def"), None
    )
    found: dict[str, Definition] = {}
    if not function or owner.module.file.is_stub:
        return found
    for change in function.body.changes.get("self", ()):
        name = change.name.removeprefix("self.")
        if change.statement.kind == "assign" and name.isidentifier() and name not in found:
            statement = replace(change.statement, name=name, context=Context())
            found[name] = Definition(scope, name, statement, set_in=function)
    return found


def is_typed_dict(owner: Definition) -> bool:
    return any(
        last_name(node) == "TypedDict" for each in lineage(owner) for node in header(each).args
    )


def is_enum(owner: Definition) -> bool:
    return any(each.home == "enum.Enum" for each in lineage(owner))
