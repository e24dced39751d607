"""The members that a class has, of its own and from its ancestors."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from refdesk.pydoc.reader import synthetic
from refdesk.pydoc.reader.ancestry import is_partial, lineage, metaclass
from refdesk.pydoc.reader.expressions import parse
from refdesk.pydoc.reader.outline import Context, Statement
from refdesk.pydoc.reader.scopes import Definition, Scope, remembered

_CLASS_VARIABLE = re.compile(r"\b(?:new_)?(?:cls|class_?|klass)\.([a-zA-Z]\w*)")
_SETS_ATTRIBUTES = re.compile(rb"\bsetattr\(|__dict__\.update\(")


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
    declared = None
    for each in lineage(owner):
        found = own_member(each, name)
        # A mixin may declare for type checkers what a later base really provides.
        if found and not found.scope.condition_of(found).is_type_only:
            return found
        declared = declared or found
    attributes = (_attributes(each).get(name) for each in lineage(owner))
    return declared or next(filter(None, attributes), None) or source_member(owner, name)


def source_member(owner: Definition, name: str) -> Definition | None:
    """A member as the source has it, if the class or an ancestor is in a stub."""
    return next(filter(None, (member(twin, name) for twin in _twins(owner))), None)


def hidden_member(owner: Definition, name: str) -> Definition | None:
    """What can be had from a class or an instance, though it is not listed among the members."""
    assignment = re.compile(rb"self\.%s\b[^\n(]*=" % re.escape(name.encode(errors="replace")))
    for each in (each for one in (owner, *_twins(owner)) for each in lineage(one)):
        for method in scope_of(each).definitions:
            is_likely = method.statement.kind == "def" and assignment.search(method.code)
            if is_likely and (found := _instance_attributes(each, method.name).get(name)):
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
        names |= scope_of(each).names | _attributes(each)
    return list(names)


def is_open(owner: Definition) -> bool:
    """Whether it can have members that its source does not show."""
    if is_partial(owner) or member(owner, "__getattr__"):
        return True
    meta = metaclass(owner)
    is_custom = meta is not None and not meta.module.location.is_standard
    return is_custom or any(map(_sets_attributes, lineage(owner)))


def _sets_attributes(owner: Definition) -> bool:
    """Whether it is compiled, or it, a decorator or its module sets attributes by a variable."""
    resolver, module = owner.resolver, owner.module
    if module.location.is_standard:
        return False
    if module.location.is_compiled or f"setattr({owner.name},".encode() in module.file.source:
        return True
    actual = resolver.target(resolver.twin(owner))
    classes = [owner, actual] if isinstance(actual, Definition) else [owner]
    setters = (each for one in classes for each in (one, *_decorators(one)))
    return any(_SETS_ATTRIBUTES.search(each.code) for each in setters)


def _decorators(owner: Definition) -> Iterator[Definition]:
    for node in map(parse, owner.statement.decorators):
        function = node.func if isinstance(node, ast.Call) else node
        found = owner.resolver.target(owner.resolver.evaluate(owner.scope, function))
        if isinstance(found, Definition) and found.statement.kind == "def":
            yield found


def _attributes(owner: Definition) -> dict[str, Definition]:
    """What a class or its instances are given as they are made."""
    return _given_to_class(owner) | _instance_attributes(owner, "__init__")


@remembered({})
def _given_to_class(owner: Definition) -> dict[str, Definition]:
    """What its decorators and its metaclass assign to it."""
    makers = list(_decorators(owner))
    if (meta := metaclass(owner)) and not meta.module.location.is_standard:
        scopes = map(scope_of, lineage(meta))
        makers += (each for scope in scopes for each in scope.candidates("__new__"))
    found: dict[str, Definition] = {}
    for maker in (each for each in makers if _CLASS_VARIABLE.search(each.code.decode())):
        inner = (each.body for each in maker.body.definitions if each.statement.kind == "def")
        for change in (each for body in (maker.body, *inner) for each in body.definitions):
            target = _CLASS_VARIABLE.fullmatch(change.name)
            if target and change.statement.kind == "assign":
                name = target[1]
                found[name] = Definition(scope_of(owner), name, Statement("assign", name))
    return found


def _twins(owner: Definition) -> Iterator[Definition]:
    """The classes in source that it, or else its nearest ancestors in stubs, stand for."""
    for each in lineage(owner):
        is_wanted = each.module.twin and (each is owner or not each.module.location.is_standard)
        twin = owner.resolver.target(owner.resolver.twin(each)) if is_wanted else None
        twin = twin or (_behind_instance(each) if is_wanted else None)
        if isinstance(twin, Definition) and twin.statement.kind == "class":
            yield twin


def _behind_instance(owner: Definition) -> Definition | None:
    """A stub may declare a class only to describe a variable, whose source has the real one."""
    resolver = owner.resolver
    for variable in owner.scope.definitions:
        if variable.statement.kind == "assign" and variable.statement.annotation == owner.name:
            actual = resolver.target(resolver.twin(variable))
            if isinstance(actual, Definition):
                return actual.resolver.class_of(actual)
    return None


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
