"""Describes what a name stands for, as the Symbol that callers get."""

import re
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any, Literal

from refdesk.pydoc.reader import (
    ancestry,
    api,
    availability,
    deprecations,
    docstrings,
    instances,
    lazy,
    signatures,
)
from refdesk.pydoc.reader.constructors import Overload, constructor, implementation, overloads
from refdesk.pydoc.reader.doc_text import summary_of
from refdesk.pydoc.reader.expressions import last_name, one_line, parse
from refdesk.pydoc.reader.scopes import Definition, Entity, Module, remembered

Detail = Literal["summary", "brief", "full"]
_BRIEF_DOC_CHARS = 1200
_MAX_DEFINITION_VALUE_CHARS = 1500
_DECORATORS_THAT_MATTER = re.compile(
    r"overload|(static|class|abstract\w*)method|property|contextmanager|deprecated$|^final$"
    r"|dataclass$|^(define|frozen|cache|lru_cache|runtime_checkable)$"
)


def describe(entity: Entity, name: str, owner: Definition | None, detail: Detail) -> api.Symbol:
    """`owner` is the class in which the name was found, if it was in one."""
    is_member = owner is not None and isinstance(entity, Definition)
    doc, origin = docstrings.doc_of(entity), ""
    if owner and isinstance(entity, Definition):
        doc, definer = docstrings.member_doc(owner, entity), entity.scope.owner
        origin = definer.name if definer and definer.name != owner.name else ""
    fields = _described(entity, name.rpartition(".")[2], is_member, doc, detail != "summary")
    if detail == "full" or (detail == "brief" and not origin):
        doc = docstrings.extended(entity, doc)[: None if detail == "full" else _BRIEF_DOC_CHARS]
    else:
        doc = ""
    if detail == "full":
        doc = doc or docstrings.from_ancestor(entity)
    if detail == "summary":
        fields = fields | {"definition": "", "parameters": ()}
    return api.Symbol(name=name, doc=doc, origin=origin, **fields)


@remembered({})
def _described(
    entity: Entity, name: str, is_member: bool, doc: str, is_whole: bool
) -> dict[str, Any]:
    chain = entity.resolver.chain(entity)
    target = chain[-1]
    if isinstance(target, Module):
        fields = {"kind": "module", "signature": f"module {target.name}"}
    elif target.statement.kind == "class":
        fields = _class(target, name)
    elif target.statement.kind == "def":
        fields = _function(target, name, is_member, _is_bound(chain), is_whole)
    else:
        fields = _value(target, name, is_member, is_whole)
    return fields | {
        "home": _home(chain),
        "summary": summary_of(doc),
        "deprecated": deprecations.deprecation(entity, doc),
        "added": availability.standard_version(entity) or deprecations.version_added(doc),
        "platforms": availability.platforms(entity),
        "is_type_only": availability.is_type_only(entity),
        "is_stub_only": availability.is_stub_only(target),
    }


def _class(target: Definition, name: str) -> dict[str, Any]:
    ways = constructor(target)
    signature = signatures.class_line(name, target.statement)
    lines = [line for way in ways for line in _declaration(way.statement.name, way)]
    header = [*_decorators(target.statement.decorators), signature + (":" if lines else "")]
    return _calls([signatures.without_self(way.parameters) for way in ways]) | {
        "kind": "type",
        "signature": signature,
        "definition": _if_more([*header, *(f"    {line}" for line in lines)], signature),
        "bases": tuple(
            dict.fromkeys(
                each.home for each in ancestry.lineage(target)[1:] if each.home != target.home
            )
        ),
    }


def _function(
    target: Definition, name: str, is_member: bool, is_bound: bool, is_whole: bool
) -> dict[str, Any]:
    statement = target.statement
    if target.is_property:
        signature = signatures.variable_line(name, replace(statement, value=""))
        lines = _declaration(name, Overload(statement, signatures.parameters_of(statement)))
        return {"kind": "field", "signature": signature, "definition": "\n".join(lines)}
    has_self = "staticmethod" not in target.decorator_names
    # A function may have hundreds of overloads, which a list of members does not show.
    ways = list(islice(overloads(target), None if is_whole else 2))
    # The first of several overloads is often a special case.
    ways = [(len(ways) > 1 and implementation(target)) or ways[0], *ways]
    if is_bound and has_self:
        ways = [replace(way, parameters=signatures.without_self(way.parameters)) for way in ways]
    calls = [way.parameters for way in ways[1:]]
    # Overloads may leave out a keyword that the implementation takes.
    named = {each.name for call in calls for each in call}
    if any(each.name not in named and each.default for each in ways[0].parameters):
        calls.append(ways[0].parameters)
    if is_member and has_self and not is_bound:
        calls = list(map(signatures.without_self, calls))
    signature = signatures.function_line(name, ways[0].statement, ways[0].parameters)
    lines = [line for way in ways[1:] for line in _declaration(name, way)]
    kind = "method" if is_member else "func"
    return _calls(calls) | {
        "kind": kind,
        "signature": signature,
        "definition": _if_more(lines, signature),
    }


def _value(target: Definition, name: str, is_member: bool, is_whole: bool) -> dict[str, Any]:
    """A variable, which may serve as a class or as a function."""
    fields = _variable(target, name, is_member)
    if instances.as_class(target):
        return fields | {"kind": "type"}
    twin = target.resolver.target(target.resolver.twin(target))
    actual = {}
    if isinstance(twin, Definition) and twin.statement.kind == "def" and not is_member:
        actual = _function(
            twin, name, is_member=False, is_bound=twin.scope.is_class, is_whole=is_whole
        )
    if method := instances.call_method(target):
        called = _function(method, name, is_member=False, is_bound=True, is_whole=is_whole)
        definition = f"{fields['signature']}\n{called['definition'] or called['signature']}"
        return called | {"definition": definition, "signature": (actual or called)["signature"]}
    return actual or fields


def _variable(target: Definition, name: str, is_member: bool) -> dict[str, Any]:
    statement = target.statement
    is_constant = name.isupper() or last_name(parse(statement.annotation)) == "Final"
    kind = "field" if is_member else "const" if is_constant else "var"
    if target.is_import:
        source = target.module.absolute(statement.value)
        return {"kind": kind, "signature": f"{name}  # from {source}, which cannot be read"}
    if target.set_in:
        # The value is in terms of the method's own variables.
        given = {
            each.name: each.annotation for each in signatures.parameters_of(target.set_in.statement)
        }
        statement = replace(
            statement, value="", annotation=statement.annotation or given.get(statement.value, "")
        )
    signature = signatures.variable_line(name, statement)
    whole = signatures.variable_line(name, statement, _MAX_DEFINITION_VALUE_CHARS)
    return {"kind": kind, "signature": signature, "definition": _if_more([whole], signature)}


def _calls(ways: list[tuple[signatures.Parameter, ...]]) -> dict[str, Any]:
    return {
        "shape": " ".join(dict.fromkeys(map(signatures.shape, ways))),
        "parameters": tuple(
            tuple(
                api.Parameter(name=each.name, kind=each.kind, default=each.default) for each in way
            )
            for way in ways
        ),
    }


def _declaration(name: str, way: Overload) -> list[str]:
    line = signatures.function_line(name, way.statement, way.parameters)
    return [*_decorators(way.statement.decorators), line]


def _decorators(decorators: tuple[str, ...]) -> list[str]:
    kept = (each for each in decorators if _DECORATORS_THAT_MATTER.search(last_name(parse(each))))
    return [f"@{one_line(each, 300)}" for each in kept]


def _if_more(lines: list[str], signature: str) -> str:
    return "" if lines == [signature] else "\n".join(lines)


def _is_bound(chain: list[Entity]) -> bool:
    """Whether a method was taken from an instance, as `random.choice` is."""
    target = chain[-1]
    is_method = isinstance(target, Definition) and target.scope.is_class
    return is_method and any(
        isinstance(each, Definition) and not each.scope.owner for each in chain
    )


def _home(chain: list[Entity]) -> str:
    """Re-exports share a home, but an alias under another name is its own."""
    for each, following in pairwise(chain):
        if isinstance(each, Definition) and isinstance(following, Definition):
            is_same = each.name == following.name and not (
                each.scope.owner or following.scope.owner
            )
            is_former = each.served and lazy.notice(each.module, each.name)
            if is_former or not (each.is_import or is_same):
                return each.home
    return chain[-1].home
