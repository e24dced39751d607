"""The class of a variable or a property, where its annotation or its value says so plainly."""

import ast

from refdesk.pydoc.reader import ancestry, classes, signatures
from refdesk.pydoc.reader.expressions import arguments, last_name, parse
from refdesk.pydoc.reader.scopes import END, Definition, Scope, remembered

_QUALIFIERS = ("Annotated", "ClassVar", "Final", "NotRequired", "Optional", "ReadOnly", "Required")
_LITERALS = {
    ast.List: "list",
    ast.Dict: "dict",
    ast.Set: "set",
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}


@remembered(None)
def class_of(definition: Definition) -> Definition | None:
    scope, statement = definition.scope, definition.statement
    if statement.kind == "def":
        return _annotated(scope, statement.annotation) if definition.is_property else None
    if statement.kind != "assign":
        return None
    if definition.set_in and not statement.annotation:
        for parameter in signatures.parameters_of(definition.set_in.statement):
            if parameter.name == statement.value:
                return _annotated(scope, parameter.annotation)
    if statement.annotation not in ("", "Final", "TypeAlias"):
        found = _annotated(scope, statement.annotation)
    else:
        found = _valued(definition.set_in.body if definition.set_in else scope, definition)
    if found and scope.is_class and not definition.set_in and classes.member(found, "__get__"):
        return _described(definition)
    return found


def as_class(definition: Definition) -> Definition | None:
    """A class, or the generic one by which a stub describes a class: `int8 = integer[_8Bit]`."""
    statement = definition.statement
    if statement.kind == "class":
        return definition
    is_alias = statement.kind == "assign" and statement.annotation in ("", "TypeAlias")
    if not (is_alias and definition.module.file.is_stub and statement.value.endswith("]")):
        return None
    found = ancestry.named_class(definition.scope, parse(statement.value), statement.start)
    return found if found and found.module is definition.module else None


def call_method(definition: Definition) -> Definition | None:
    """The `__call__` of a value that serves as a function."""
    if definition.statement.kind != "assign" or definition.scope.owner or as_class(definition):
        return None
    is_type = definition.statement.annotation.startswith(("type[", "Type[", "TypeAlias"))
    is_instance = definition.statement.annotation or definition.statement.value.endswith(")")
    own_class = class_of(definition) if is_instance and not is_type else None
    if not own_class or own_class.module.name.startswith(("builtins", "typing")):
        return None
    method = definition.resolver.target(classes.member(own_class, "__call__"))
    return method if isinstance(method, Definition) and method.statement.kind == "def" else None


def _annotated(scope: Scope, annotation: str) -> Definition | None:
    node = parse(annotation)
    while True:
        match node:
            case ast.Constant(str(text)):
                node = parse(text)
            case ast.Subscript(outer, inner) if last_name(outer) in (*_QUALIFIERS, "type", "Type"):
                node = inner.elts[0] if isinstance(inner, ast.Tuple) and inner.elts else inner
            case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
                node = inner
            case _:
                break
    if last_name(node) == "Self":
        return scope.owner if scope.is_class else None
    # A member may have the name of its own type, as in `date: date`.
    outer_scope = scope.owner.scope if scope.owner else scope
    found = ancestry.named_class(outer_scope, node) or ancestry.named_class(scope, node, END)
    return None if found and found.name in ("Any", "object") else found


def _valued(scope: Scope, definition: Definition) -> Definition | None:
    resolver, before = scope.resolver, definition.statement.start
    node = parse(definition.statement.value)
    if scope.is_class and scope.owner and ancestry.is_enum(scope.owner):
        return scope.owner
    if isinstance(node, ast.Constant):
        return None if node.value is None else _annotated(scope, type(node.value).__name__)
    if type(node) in _LITERALS:
        return _annotated(scope, _LITERALS[type(node)])
    if isinstance(node, ast.Call):
        if made := ancestry.named_class(scope, node.func, before):
            return made
        function = resolver.target(resolver.evaluate(scope, node.func, before))
        if isinstance(function, Definition) and function.statement.kind == "def":
            is_plain = "overload" not in function.decorator_names
            return _annotated(function.scope, function.statement.annotation) if is_plain else None
        return None
    other = resolver.target(resolver.evaluate(scope, node, before))
    return class_of(other) if isinstance(other, Definition) else ancestry.named_class(scope, node)


def _described(definition: Definition) -> Definition | None:
    """What a descriptor gives: the class that it was made with, as an accessor is."""
    node = parse(definition.statement.value)
    for each in arguments(node) if isinstance(node, ast.Call) else ():
        found = ancestry.named_class(definition.scope, each, definition.statement.start)
        if found and "accessor" in f"{last_name(node)}{found.name}".lower():
            return found
    return None
