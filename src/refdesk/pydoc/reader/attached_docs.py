"""Docstrings that calls attach to compiled objects, in the manner of numpy's `add_newdoc`."""

import re
from collections.abc import Iterator
from typing import Any

from refdesk.pydoc.reader import signatures
from refdesk.pydoc.reader.constants import Evaluator, runs_of
from refdesk.pydoc.reader.expressions import parse, parse_call
from refdesk.pydoc.reader.scopes import Definition, Module, Scope, remembered

_FILE = re.compile(r"add_?(new)?doc|_docstrings$")
_CALL = re.compile(r"doc", re.IGNORECASE)


def find(definition: Definition, name: str) -> str:
    """Only what is compiled, and so known from a stub or an import alone, is documented so."""
    module = definition.module
    if module.location.is_standard or not (module.file.is_stub or definition.is_import):
        return ""
    parts, resolver = module.name.split("."), definition.resolver.for_source
    # The nearest package that has the name is the likeliest to mean the same thing by it.
    for length in range(len(parts), 0, -1):
        package = resolver.module(".".join(parts[:length]))
        if package and (doc := _attached_in(package).get(name)):
            return doc
    return ""


@remembered({})
def _attached_in(package: Module) -> dict[str, str]:
    """What the files of a package, and those of its private sub-packages, attach."""
    resolver = package.resolver
    found: dict[str, str] = {}
    for name in resolver.finder.children(package.location.folders):
        if name.startswith("_") or _FILE.search(name):
            child = resolver.module(f"{package.name}.{name}")
            if child and child.location.folders:
                found |= _attached_in(child)
            elif child and _FILE.search(name):
                found |= dict(_calls(child.scope, {}))
    return found


def _calls(scope: Scope, local: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for each in scope.definitions:
        statement = each.statement
        if scope.owner and statement.kind == "assign":
            value = Evaluator.at(each, local).value(parse(statement.value))
            local = local | {each.name: value or local.get(each.name)}
        call = parse_call(statement.value) if statement.kind == "call" else None
        if not call or not _CALL.search(each.name):
            continue
        helper = None if scope.owner else next(iter(scope.candidates(each.name)), None)
        for run in runs_of(each, local):
            values = [run.value(node) for node in call.args]
            found: list[tuple[str, str]] = []
            # A helper in the same file knows which class the name belongs to.
            if helper and helper.statement.kind == "def":
                names = (parameter.name for parameter in signatures.parameters_of(helper.statement))
                given = dict(zip(names, values, strict=False))
                found += _calls(helper.body, given | run.keywords(call))
            yield from found or _entries(values)


def _entries(values: list[Any]) -> Iterator[tuple[str, str]]:
    match values:
        case [*_, str(owner), [str(member), str(doc)]]:
            yield f"{owner}.{member}", doc
        case [*_, str(owner), list(pairs)]:
            for pair in pairs:
                yield from _entries([owner, pair])
        case [*_, str(name), str(doc)] if name.isidentifier():
            yield name, doc
