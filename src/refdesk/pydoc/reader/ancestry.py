"""A class's bases and metaclass, and the order in which its ancestors are searched."""

import ast
from collections import Counter

from refdesk.pydoc.reader import synthetic
from refdesk.pydoc.reader.expressions import keyword, last_name, parse, parse_call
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
    while isinstance(node, ast.Subscript | ast.IfExp):
        node = node.value if isinstance(node, ast.Subscript) else node.body
    found = resolver.target(resolver.evaluate(scope, node, before))
    is_typing = not isinstance(found, Definition) or found.module.name.startswith("typing")
    if is_typing and (path := _TYPING_CLASSES.get(found.name if found else last_name(node))):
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
        elif isinstance(node, ast.Starred) and (listed := _listed(owner, node.value)):
            nodes[:0] = listed
        elif isinstance(node, ast.Call):
            made = synthetic.made_class(owner.scope, node, owner.statement)
            # A class's own method that makes a base makes a subclass of it.
            if not made and isinstance(node.func, ast.Attribute):
                found += filter(None, [named_class(owner.scope, node.func.value)])
            if last_name(node) != "from_queryset":
                found.append(made)
        else:
            base = named_class(owner.scope, node, owner.statement.start)
            is_typing = not base or base.module.name.startswith(("typing", "builtins"))
            if not (is_typing and (base.name if base else last_name(node)) in _EMPTY_BASES):
                found.append(base)
    return found


def _listed(owner: Definition, node: ast.expr) -> list[ast.expr]:
    """The bases in `class C(*bases)`, if a tuple beside the class spells them out."""
    found = owner.resolver.evaluate(owner.scope, node, owner.statement.start)
    if not (isinstance(found, Definition) and found.scope is owner.scope):
        return []
    value = parse(found.statement.value) if found.statement.kind == "assign" else None
    items = value.elts if isinstance(value, ast.Tuple | ast.List) else []
    return [] if any(isinstance(each, ast.Starred) for each in items) else items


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


def metaclass(owner: Definition) -> Definition | None:
    for each in lineage(owner):
        if node := keyword(header(each), "metaclass"):
            return named_class(each.scope, node, each.statement.start)
        for call in filter(None, map(parse_call, each.statement.decorators)):
            if last_name(call) == "add_metaclass" and call.args:
                return named_class(each.scope, call.args[0], each.statement.start)
    return None


def is_partial(owner: Definition) -> bool:
    """Whether an ancestor could not be read."""
    return any(
        None in bases(each) or each.module.file.outline.is_damaged for each in lineage(owner)
    )


def is_typed_dict(owner: Definition) -> bool:
    return any(
        last_name(node) == "TypedDict" for each in lineage(owner) for node in header(each).args
    )


def is_enum(owner: Definition) -> bool:
    return any(each.home == "enum.Enum" for each in lineage(owner))
