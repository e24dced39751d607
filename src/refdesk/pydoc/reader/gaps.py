"""The imports that an answer needs, for a base class or a re-export, and that no root has."""

import ast
from collections.abc import Iterator

from refdesk.pydoc.reader import ancestry, typeshed
from refdesk.pydoc.reader.expressions import parse
from refdesk.pydoc.reader.scopes import Definition, Entity, Module, Scope, remembered


@remembered(frozenset())
def of_name(entity: Entity) -> frozenset[str]:
    """Those that hide what a name is."""
    target = entity.resolver.target(entity)
    if not isinstance(target, Definition):
        return frozenset()
    if target.is_import:
        return frozenset(_of_import(target))
    node = parse(target.statement.value) if target.statement.kind == "assign" else None
    is_alias = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    return frozenset(_in_head(target.scope, node) if node and is_alias else ())


@remembered(frozenset())
def of_members(entity: Entity) -> frozenset[str]:
    """Those that hide some of the names in a module, a class or an instance."""
    target = entity.resolver.target(entity)
    if isinstance(target, Module):
        return frozenset(name for star in target.scope.stars for name in _of_import(star))
    if not target or target.is_import:
        return of_name(entity)
    if own_class := target.resolver.class_of(target):
        partial = (each for each in ancestry.lineage(own_class) if None in ancestry.bases(each))
        nodes = [(each.scope, node) for each in partial for node in ancestry.header(each).args]
    elif target.statement.kind == "assign" or target.is_property:
        nodes = [(target.scope, parse(target.statement.annotation or target.statement.value))]
    else:
        nodes = []
    return frozenset(name for scope, node in nodes for name in _in_head(scope, node))


def _in_head(scope: Scope, node: ast.expr) -> Iterator[str]:
    """Those behind `a` and `a.b`, for `a.b[c]` or `a.b(c)`."""
    while isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
        if found := scope.resolver.evaluate(scope, node):
            if isinstance(found, Definition) and found.statement.kind == "import":
                yield from _of_import(found)
            yield from of_name(found)
        if isinstance(node, ast.Name):
            return
        node = node.func if isinstance(node, ast.Call) else node.value


def _of_import(definition: Definition) -> Iterator[str]:
    statement = definition.statement
    name = definition.module.absolute(statement.value)
    source = definition.resolver.imported(name)
    if not source:
        # Nothing can be fetched for a part that a package lacks, unless it is a namespace.
        outer = name
        while outer and not definition.resolver.module(outer):
            outer = outer.rpartition(".")[0]
        found = definition.resolver.module(outer) if outer else None
        is_elsewhere = found.location.is_namespace if found else bool(name)
        if is_elsewhere and not typeshed.is_standard(name.partition(".")[0]):
            yield name
    elif statement.kind == "from" and source.location.is_namespace:
        yield f"{name}.{statement.detail}"
    elif statement.kind != "import":
        yield from of_members(source)
