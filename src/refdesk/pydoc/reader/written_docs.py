"""The documentation that a definition's own scope gives it: a docstring, a comment, a decorator."""

import ast
import re

from refdesk.pydoc.reader import classes, signatures
from refdesk.pydoc.reader.constants import Evaluator, value_of
from refdesk.pydoc.reader.doc_text import cleaned
from refdesk.pydoc.reader.expressions import keyword, last_name, parse, parse_call
from refdesk.pydoc.reader.operations import PERCENT_FIELD, fill, fill_named
from refdesk.pydoc.reader.scopes import END, Definition, remembered

# The names of decorators that copy, extend or fill in a docstring.
_DOCUMENTS = re.compile(r"doc|wraps|append|substitut|inherit", re.IGNORECASE)


@remembered("")
def written_doc(definition: Definition) -> str:
    """What the definition's own scope says about it."""
    siblings = [] if definition.set_in else definition.scope.candidates(definition.name)
    # An implementation's docstring covers all its overloads, but otherwise the first one's does.
    siblings.sort(
        key=lambda each: each.statement.start if "overload" in each.decorator_names else -1
    )
    is_overload = "overload" in definition.decorator_names
    every = siblings if is_overload else [definition, *siblings]
    doc = next(filter(None, map(_on_statement, every)), "")
    return cleaned(_assigned(definition, doc))


def _on_statement(definition: Definition) -> str:
    statement = definition.statement
    doc = cleaned(Evaluator.at(definition).text(parse(statement.doc))) if statement.doc else ""
    if statement.kind == "assign":
        return doc or _comment(definition) or _in_value(definition)
    if statement.kind == "class" and any(each.name == "__doc__" for each in statement.body):
        value = value_of(classes.scope_of(definition), "__doc__", END)
        doc = doc or (cleaned(value) if isinstance(value, str) else "")
    for text in reversed(statement.decorators):
        if (call := parse_call(text)) and _DOCUMENTS.search(last_name(call)):
            doc = _decorated(definition, call, doc)
    return doc


def _decorated(definition: Definition, decorator: ast.Call, doc: str) -> str:
    """A decorator adds the texts that it is given, and fills fields in from its keywords."""
    evaluator, resolver = Evaluator.at(definition), definition.resolver
    if "substitut" in last_name(decorator).lower():
        given = [evaluator.value(node) for node in decorator.args]
        return fill(doc, evaluator.keywords(decorator), given, PERCENT_FIELD)
    parts = [doc]
    for node in decorator.args:
        text = evaluator.text(node)
        if not text and not doc:
            source = resolver.evaluate(definition.scope, node, definition.statement.start)
            text = resolver.doc(source) if source else ""
        parts.append(cleaned(text) if " " in text.strip() else "")
    if not any(parts) and (wrapped := keyword(decorator, "wrapped")):
        source = resolver.evaluate(definition.scope, wrapped, definition.statement.start)
        parts.append(resolver.doc(source) if source else "")
    return fill_named("\n\n".join(filter(None, parts)), evaluator.keywords(decorator))


def _assigned(definition: Definition, doc: str) -> str:
    """The docstring after any `name.__doc__ = ...`, in its own scope or one around it."""
    scope, path = definition.scope, f"{definition.name}.__doc__"
    while True:
        for change in scope.changes.get(path.partition(".")[0], ()):
            if change.name.replace(".__func__", "") == path:
                node = _with_doc(parse(change.statement.value), change.name, doc)
                text = cleaned(Evaluator.at(change).text(node))
                if change.statement.kind == "assign":
                    doc = text or doc
                elif change.statement.detail == "+=":
                    doc = f"{doc}\n\n{text}"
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
        return annotated_doc(definition, statement.annotation)
    if "(" not in statement.value or not (call := parse_call(statement.value)):
        return ""
    if given := keyword(call, "doc", "docstring", "__doc__", "description", "help_text"):
        return cleaned(evaluator.text(given))
    function = definition.resolver.target(definition.resolver.evaluate(definition.scope, call.func))
    if isinstance(function, Definition) and (maker := _callable(function)):
        parameters = signatures.parameters_of(maker.statement)[maker is not function :]
        for parameter, node in zip(parameters, call.args, strict=False):
            if re.fullmatch(r"_*(\w+_)?doc(string|str)?_*", parameter.name):
                return cleaned(evaluator.text(node))
    return ""


def _callable(definition: Definition) -> Definition | None:
    found = (
        classes.member(definition, "__init__")
        if definition.statement.kind == "class"
        else definition
    )
    return found if found and found.statement.kind == "def" else None


def annotated_doc(definition: Definition, annotation: str) -> str:
    calls = (node for node in ast.walk(parse(annotation)) if isinstance(node, ast.Call))
    nodes = (call.args[0] for call in calls if last_name(call) == "Doc" and call.args)
    return cleaned(Evaluator.at(definition).text(next(nodes, None)))
