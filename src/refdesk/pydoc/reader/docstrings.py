"""Finds a name's documentation, wherever its package keeps it."""

import ast
import re
from collections.abc import Iterator

from refdesk.pydoc.reader import ancestry, attached_docs, classes, instances, signatures
from refdesk.pydoc.reader.constants import Evaluator, value_of
from refdesk.pydoc.reader.doc_text import cleaned, literal
from refdesk.pydoc.reader.expressions import arguments, last_name, parse
from refdesk.pydoc.reader.scopes import END, Definition, Entity, Module, remembered
from refdesk.pydoc.reader.written_docs import annotated_doc, written_doc

_MAX_DOC_CHARS = 200_000
# What their classes say of themselves tells nothing about a subclass.
_LANGUAGE_MODULES = ("builtins", "abc", "enum", "typing", "typing_extensions")
_PLAIN_DECORATORS = ("overload", "property", "staticmethod", "classmethod", "abstractmethod")


@remembered("")
def doc_of(entity: Entity) -> str:
    doc = next(filter(None, map(cleaned, _candidates(entity))), "")
    return doc[:_MAX_DOC_CHARS]


def member_doc(owner: Definition, member: Definition) -> str:
    """A stub may declare a member in an ancestor, and the source document it in the class."""
    if doc := doc_of(member):
        return doc
    if not member.module.file.is_stub:
        return ""
    actual = classes.source_member(owner, member.name)
    paths = ((each, f"{each.name}.{member.name}") for each in ancestry.lineage(owner))
    attached = (cleaned(attached_docs.find(each, path)) for each, path in paths)
    return (doc_of(actual) if actual else "") or next(filter(None, attached), "")


def extended(entity: Entity, doc: str) -> str:
    """Its documentation, with that of a class's constructor and of `Doc()` parameters."""
    target = entity.resolver.target(entity)
    if not isinstance(target, Definition):
        return doc
    parts, function = [doc], target
    if target.statement.kind == "class" and (initialiser := classes.own_member(target, "__init__")):
        function = initialiser
        parts += [each for each in [written_doc(initialiser)] if each not in doc]
    if function.statement.kind == "def" and "Doc(" in function.statement.value:
        for parameter in signatures.parameters_of(function.statement):
            if text := annotated_doc(function, parameter.full_annotation):
                parts.append(f"`{parameter.name}`: {text}")
    return "\n\n".join(filter(None, parts))


def from_ancestor(entity: Entity) -> str:
    """For a class with no docstring, how that of its nearest documented ancestor begins."""
    target = entity.resolver.target(entity)
    if not (isinstance(target, Definition) and target.statement.kind == "class"):
        return ""
    for ancestor in ancestry.lineage(target)[1:]:
        if ancestor.module.name not in _LANGUAGE_MODULES and (doc := doc_of(ancestor)):
            opening = doc.partition("\n\n")[0]
            return f"It has no docstring. That of its base {ancestor.name} begins:\n\n{opening}"
    return ""


def _candidates(entity: Entity) -> Iterator[str]:
    chain = entity.resolver.chain(entity)
    for each in chain:
        yield from _of_module(each) if isinstance(each, Module) else [written_doc(each)]
    target = chain[-1]
    if isinstance(target, Module):
        return
    for each in reversed(chain):
        if isinstance(each, Definition) and (twin := each.resolver.twin(each)):
            yield doc_of(twin)
    yield attached_docs.find(target, target.qualified_name)
    yield from _borrowed(target)


def _of_module(module: Module) -> Iterator[str]:
    if module.twin and not module.location.is_standard:
        yield doc_of(module.twin)
    doc = literal(module.file.outline.doc)
    assigned = value_of(module.scope, "__doc__", END) if "__doc__" in module.scope.names else None
    yield doc or (assigned if isinstance(assigned, str) else "")
    if module.twin:
        yield doc_of(module.twin)


def _borrowed(definition: Definition) -> Iterator[str]:
    """The documentation of what it stands in for, overrides, wraps or is an instance of."""
    scope, statement, resolver = definition.scope, definition.statement, definition.resolver
    # The other branch of a test, or of a `try`, may bind the name to something documented.
    for other in scope.candidates(definition.name):
        target = resolver.target(other)
        if target and target is not other:
            yield doc_of(target)
    node = parse(statement.value) if statement.kind == "assign" and not definition.set_in else None
    if isinstance(node, ast.Call):
        for each in arguments(node)[:1]:
            wrapped = resolver.target(resolver.evaluate(scope, each, statement.start))
            if isinstance(wrapped, Definition) and wrapped.statement.kind == "def":
                yield doc_of(wrapped)
    elif node and (aliased := resolver.evaluate(scope, node, statement.start)):
        yield doc_of(aliased)
    for maker in (*map(parse, statement.decorators), node):
        yield from _copied_by(definition, maker)
    if statement.kind == "class" and (initialiser := classes.own_member(definition, "__init__")):
        yield written_doc(initialiser)
    if scope.owner and scope.is_class:
        for ancestor in ancestry.lineage(scope.owner)[1:]:
            if overridden := classes.own_member(ancestor, definition.name):
                yield doc_of(overridden)
    if isinstance(node, ast.Call) and (made := instances.class_of(definition)):
        is_accessor = scope.is_class and "accessor" in last_name(node).lower()
        if is_accessor or not (scope.owner or made.module.location.is_standard):
            yield doc_of(made)


def _copied_by(definition: Definition, maker: ast.expr | None) -> Iterator[str]:
    """A decorator or a factory may copy the docstring of `getattr(Other, name)`."""
    resolver, name = definition.resolver, definition.name
    if isinstance(maker, ast.Call):
        texts = map(Evaluator.at(definition).text, maker.args[:1])
        name, maker = next(filter(str.isidentifier, texts), name), maker.func
    elif not definition.statement.decorators:
        return
    if not maker or last_name(maker) in _PLAIN_DECORATORS:
        return
    function = resolver.target(resolver.evaluate(definition.scope, maker))
    if isinstance(function, Definition) and b"__doc__" in function.code:
        for path in re.findall(rb"getattr\(\s*([\w.]+),", function.code):
            lender = resolver.evaluate(function.scope, parse(path.decode()))
            if found := resolver.attribute(lender, name):
                yield doc_of(found)
