"""Finds a name's documentation, wherever its package keeps it."""

import ast
import inspect
import re
from collections.abc import Iterator

from refdesk.pydoc.reader import attached_docs, classes, instances, signatures
from refdesk.pydoc.reader.constants import UNKNOWN_TEXT, Evaluator, fill_named, value_of
from refdesk.pydoc.reader.expressions import arguments, keyword, last_name, parse, parse_call
from refdesk.pydoc.reader.scopes import END, Definition, Entity, Module, remembered

# The names of decorators that copy, extend or fill in a docstring.
_DOCUMENTS = re.compile(r"doc|wraps|append|substitut|inherit", re.IGNORECASE)
_MAX_DOC_CHARS = 200_000


@remembered("")
def doc_of(entity: Entity) -> str:
    doc = next(filter(None, map(_cleaned, _candidates(entity))), "")
    return doc[:_MAX_DOC_CHARS]


def full_doc(entity: Entity) -> str:
    """The documentation, with that of a class's constructor and of `Doc()` parameters."""
    doc, target = doc_of(entity), entity.resolver.target(entity)
    if not isinstance(target, Definition):
        return doc
    parts, function = [doc], target
    if target.statement.kind == "class" and (initialiser := classes.own_member(target, "__init__")):
        function = initialiser
        parts += [each for each in [_written(initialiser)] if each not in doc]
    if function.statement.kind == "def" and "Doc(" in function.statement.value:
        for parameter in signatures.parameters_of(function.statement):
            if text := _annotated_doc(function, parameter.full_annotation):
                parts.append(f"`{parameter.name}`: {text}")
    return "\n\n".join(filter(None, parts))


def summary_of(doc: str) -> str:
    """The first sentence of the first paragraph that is prose."""
    for paragraph in re.split(r"\n\s*\n", doc[:3000]):
        lines = [line for line in paragraph.splitlines() if re.search(r"\w", line)]
        text = " ".join(" ".join(lines).split())
        # Compiled functions start with their signature.
        is_signature = (
            re.match(r"[\w.]+\(.*\)( *-+> .*)?$", text) and doc.strip() != paragraph.strip()
        )
        if text and not is_signature and not text.startswith((".. ", "!!! ", ":copyright")):
            sentence = re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[A-Z`*:(])", text)[0]
            return sentence if len(sentence) <= 300 else f"{sentence[:299]}…"
    return ""


def literal(text: str) -> str:
    """The docstring that a string literal spells."""
    node = parse(text)
    return (
        _cleaned(node.value)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        else ""
    )


def _cleaned(doc: str) -> str:
    # JSON cannot hold a lone surrogate, which an escape in a literal can make.
    doc = inspect.cleandoc(doc).strip().encode(errors="replace").decode()
    return doc if doc.strip(f"{UNKNOWN_TEXT} \n") else ""


def _candidates(entity: Entity) -> Iterator[str]:
    chain = entity.resolver.chain(entity)
    for each in chain:
        yield from _of_module(each) if isinstance(each, Module) else [_written(each)]
    target = chain[-1]
    if isinstance(target, Module):
        return
    for each in reversed(chain):
        if isinstance(each, Definition) and (twin := each.resolver.twin(each)):
            yield doc_of(twin)
    yield attached_docs.find(target)
    yield from _borrowed(target)


def _of_module(module: Module) -> Iterator[str]:
    if module.twin and not module.location.is_standard:
        yield doc_of(module.twin)
    doc = literal(module.file.outline.doc)
    assigned = value_of(module.scope, "__doc__", END) if "__doc__" in module.scope.names else None
    yield doc or (assigned if isinstance(assigned, str) else "")
    if module.twin:
        yield doc_of(module.twin)


@remembered("")
def _written(definition: Definition) -> str:
    """What the definition's own scope says about it."""
    siblings = [] if definition.set_in else definition.scope.candidates(definition.name)
    # An implementation's docstring covers all its overloads, but otherwise the first one's does.
    siblings.sort(
        key=lambda each: each.statement.start if "overload" in each.decorator_names else -1
    )
    is_overload = "overload" in definition.decorator_names
    every = siblings if is_overload else [definition, *siblings]
    doc = next(filter(None, map(_on_statement, every)), "")
    return _cleaned(_assigned(definition, doc))


def _on_statement(definition: Definition) -> str:
    statement = definition.statement
    if definition.is_import:
        return ""
    doc = literal(statement.doc) or _cleaned(Evaluator.at(definition).text(parse(statement.doc)))
    if statement.kind == "assign":
        return doc or _comment(definition) or _in_value(definition)
    if statement.kind == "class" and any(each.name == "__doc__" for each in statement.body):
        value = value_of(classes.scope_of(definition), "__doc__", END)
        doc = doc or (_cleaned(value) if isinstance(value, str) else "")
    for text in reversed(statement.decorators):
        if (call := parse_call(text)) and _DOCUMENTS.search(last_name(call)):
            doc = _decorated(definition, call, doc)
    return doc


def _decorated(definition: Definition, decorator: ast.Call, doc: str) -> str:
    """A decorator adds the texts that it is given, and fills fields in from its keywords."""
    evaluator, resolver = Evaluator.at(definition), definition.resolver
    parts = [doc]
    for node in decorator.args:
        text = evaluator.text(node)
        if not text and not doc:
            source = resolver.evaluate(definition.scope, node, definition.statement.start)
            text = doc_of(source) if source else ""
        parts.append(_cleaned(text) if " " in text.strip() else "")
    if not any(parts) and (wrapped := keyword(decorator, "wrapped")):
        source = resolver.evaluate(definition.scope, wrapped, definition.statement.start)
        parts.append(doc_of(source) if source else "")
    return fill_named("\n\n".join(filter(None, parts)), evaluator.keywords(decorator))


def _assigned(definition: Definition, doc: str) -> str:
    """The docstring after any `name.__doc__ = ...`, in its own scope or one around it."""
    scope, path = definition.scope, f"{definition.name}.__doc__"
    while True:
        for change in scope.changes.get(path.partition(".")[0], ()):
            if change.name.replace(".__func__", "") == path:
                node = _with_doc(parse(change.statement.value), change.name, doc)
                text = _cleaned(Evaluator.at(change).text(node))
                is_added = change.statement.detail == "+="
                doc = (
                    f"{doc}\n\n{text}"
                    if is_added
                    else doc
                    if change.statement.detail
                    else text or doc
                )
        if not (owner := scope.owner):
            return doc
        scope, path = owner.scope, f"{owner.name}.{path}"


def _with_doc(node: ast.expr, path: str, doc: str) -> ast.expr:
    """An expression in which the docstring that it replaces is spelled out."""
    code = ast.unparse(node)
    return (
        parse(re.sub(rf"(?<![\w.]){re.escape(path)}", lambda _: repr(doc), code))
        if path in code
        else node
    )


def _comment(definition: Definition) -> str:
    """Sphinx's `#:` comments, after a variable or above it."""
    source, statement = definition.module.file.source, definition.statement
    if after := re.match(rb" *#: ?(.*)", source[statement.end : statement.end + 500]):
        return after[1].decode(errors="ignore")
    lines: list[bytes] = []
    end = source.rfind(b"\n", 0, statement.start)
    while end > 0:
        start = source.rfind(b"\n", 0, end)
        line = source[start + 1 : end].strip()
        if not line.startswith(b"#:"):
            break
        lines.append(line[2:].removeprefix(b" "))
        end = start
    return b"\n".join(reversed(lines)).decode()


def _in_value(definition: Definition) -> str:
    """The documentation that a variable's annotation, or the call that makes it, is given."""
    statement, evaluator = definition.statement, Evaluator.at(definition)
    if "Doc(" in statement.annotation:
        return _annotated_doc(definition, statement.annotation)
    if "(" not in statement.value or not (call := parse_call(statement.value)):
        return ""
    if given := keyword(call, "doc", "docstring", "__doc__", "description", "help_text"):
        return _cleaned(evaluator.text(given))
    function = definition.resolver.target(definition.resolver.evaluate(definition.scope, call.func))
    if isinstance(function, Definition) and (maker := _callable(function)):
        parameters = signatures.parameters_of(maker.statement)[maker is not function :]
        for parameter, node in zip(parameters, call.args, strict=False):
            if re.fullmatch(r"_*(\w+_)?doc(string|str)?_*", parameter.name):
                return _cleaned(evaluator.text(node))
    return ""


def _callable(definition: Definition) -> Definition | None:
    found = (
        classes.member(definition, "__init__")
        if definition.statement.kind == "class"
        else definition
    )
    return found if found and found.statement.kind == "def" else None


def _annotated_doc(definition: Definition, annotation: str) -> str:
    calls = (node for node in ast.walk(parse(annotation)) if isinstance(node, ast.Call))
    nodes = (call.args[0] for call in calls if last_name(call) == "Doc" and call.args)
    return _cleaned(Evaluator.at(definition).text(next(nodes, None)))


def _borrowed(definition: Definition) -> Iterator[str]:
    """The documentation of what it overrides, wraps or is an instance of."""
    scope, statement, resolver = definition.scope, definition.statement, definition.resolver
    node = parse(statement.value) if statement.kind == "assign" and not definition.set_in else None
    if isinstance(node, ast.Call):
        for each in arguments(node)[:1]:
            wrapped = resolver.target(resolver.evaluate(scope, each, statement.start))
            if isinstance(wrapped, Definition) and wrapped.statement.kind == "def":
                yield doc_of(wrapped)
    elif node and (other := resolver.evaluate(scope, node, statement.start)):
        yield doc_of(other)
    if statement.kind == "class" and (initialiser := classes.own_member(definition, "__init__")):
        yield _written(initialiser)
    if scope.owner and scope.is_class:
        for ancestor in classes.lineage(scope.owner)[1:]:
            if overridden := classes.own_member(ancestor, definition.name):
                yield doc_of(overridden)
    if isinstance(node, ast.Call) and (made := instances.class_of(definition)):
        is_accessor = (
            scope.is_class and made.name != last_name(node) and "ccessor" in last_name(node)
        )
        if is_accessor or not (scope.owner or made.module.location.is_standard):
            yield doc_of(made)
