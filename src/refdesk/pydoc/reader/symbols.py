"""Describes what a name stands for, as the Symbol that callers get."""

import re
import textwrap
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from refdesk.apis.model import Excerpt
from refdesk.pydoc.reader import api, classes, deprecations, docstrings, signatures, typeshed
from refdesk.pydoc.reader.conditions import ALWAYS, PLATFORMS, Condition
from refdesk.pydoc.reader.constructors import Overload, constructor, overloads
from refdesk.pydoc.reader.expressions import last_name, one_line, parse
from refdesk.pydoc.reader.finder import OLDEST_MINOR
from refdesk.pydoc.reader.scopes import Definition, Entity, Module, remembered

Detail = Literal["summary", "brief", "full"]
_BRIEF_DOC_CHARS = 1200
_MAX_DEFINITION_VALUE_CHARS = 1500
_MAX_SOURCE_BYTES = 1_000_000
_DECORATORS_THAT_MATTER = re.compile(
    r"overload|(static|class|abstract\w*)method|property|contextmanager|deprecated$|^final$"
    r"|dataclass$|^(define|frozen|cache|lru_cache|runtime_checkable)$"
)


def describe(entity: Entity, name: str, owner: Definition | None, detail: Detail) -> api.Symbol:
    """`owner` is the class in which the name was found, if it was in one."""
    own_name = name.rpartition(".")[2]
    fields = dict(_described(entity, own_name, owner is not None))
    if detail == "full":
        fields["doc"] = docstrings.full_doc(entity)
    elif detail == "brief":
        fields["doc"] = docstrings.full_doc(entity)[:_BRIEF_DOC_CHARS]
    if owner and isinstance(entity, Definition):
        definer = entity.scope.owner
        if definer and definer.home != owner.home and definer.name != owner.name:
            fields["origin"] = definer.name
            fields["doc"] = fields.get("doc", "") if detail == "full" else ""
    return api.Symbol(name=name, **fields)


def excerpt(entity: Entity) -> Excerpt | None:
    """The source of a name, or its stub if there is no source."""
    resolver = entity.resolver
    target = resolver.target(entity)
    if not isinstance(target, Definition) or target.is_import:
        return None
    twin = resolver.target(resolver.twin(target))
    if isinstance(twin, Definition) and not twin.is_import and not twin.module.file.is_translated:
        target = twin
    if target.condition.is_type_only or "overload" in target.decorator_names:
        siblings = target.scope.candidates(target.name)
        real = (
            e
            for e in siblings
            if not (e.condition.is_type_only or e.is_import or "overload" in e.decorator_names)
        )
        target = next(real, target)
    file, statement = target.module.file, target.statement
    if file.is_translated:
        return None
    start = file.source.rfind(b"\n", 0, statement.start) + 1
    code = file.source[start : min(statement.end, start + _MAX_SOURCE_BYTES)].decode(
        errors="ignore"
    )
    return Excerpt(
        file=resolver.finder.relative_path(file.path),
        line=file.source.count(b"\n", 0, start) + 1,
        code=textwrap.dedent(code),
    )


@remembered({})
def _described(entity: Entity, name: str, is_member: bool) -> dict[str, Any]:
    chain = entity.resolver.chain(entity)
    target, doc = chain[-1], docstrings.doc_of(entity)
    if isinstance(target, Module):
        fields = {"kind": "module", "signature": f"module {target.name}"}
    elif target.statement.kind == "class":
        fields = _class(target, name)
    elif target.statement.kind == "def":
        fields = _function(target, name, is_member, _is_bound(chain))
    else:
        fields = _variable(target, name, is_member)
    condition = _condition(chain)
    is_everywhere = condition.platforms >= ALWAYS.platforms
    return fields | {
        "home": _home(chain),
        "summary": docstrings.summary_of(doc),
        "deprecated": deprecations.deprecation(entity, doc),
        "added": _standard_version(entity, condition) or deprecations.version_added(doc),
        "platforms": ()
        if is_everywhere
        else tuple(sorted(condition.platforms, key=_platform_order)),
        "is_type_only": _is_type_only(entity),
    }


def _platform_order(platform: str) -> int:
    return PLATFORMS.index(platform) if platform in PLATFORMS else len(PLATFORMS)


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
                each.home for each in classes.lineage(target)[1:] if each.home != target.home
            )
        ),
    }


def _function(target: Definition, name: str, is_member: bool, is_bound: bool) -> dict[str, Any]:
    statement = target.statement
    if target.is_property:
        signature = signatures.variable_line(name, replace(statement, value=""))
        lines = _declaration(name, Overload(statement, signatures.parameters_of(statement)))
        return {"kind": "field", "signature": signature, "definition": "\n".join(lines)}
    ways = overloads(target)
    has_self = "staticmethod" not in target.decorator_names
    if is_bound and has_self:
        ways = [replace(way, parameters=signatures.without_self(way.parameters)) for way in ways]
    calls = [way.parameters for way in ways]
    if is_member and has_self and not is_bound:
        calls = list(map(signatures.without_self, calls))
    signature = signatures.function_line(name, ways[0].statement, ways[0].parameters)
    return _calls(calls) | {
        "kind": "method" if is_member else "func",
        "signature": signature,
        "definition": _if_more(
            [line for way in ways for line in _declaration(name, way)], signature
        ),
    }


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
            if not each.is_import and not is_same:
                return each.home
    return chain[-1].home


def _condition(chain: list[Entity]) -> Condition:
    first = chain[0]
    if isinstance(first, Module):
        return ALWAYS
    condition = first.scope.condition_of(first)
    # What it leads to is one of several if the name is bound on each platform in turn.
    if len(chain) > 1 and len(first.scope.names.get(first.name, ())) == 1:
        condition = replace(_condition(chain[1:]).within(condition), since=condition.since)
    owner = first.scope.owner
    for ancestor in (
        classes.lineage(owner)[1:] if owner and first.scope.is_class and condition != ALWAYS else ()
    ):
        if overridden := classes.own_member(ancestor, first.name):
            return _condition([overridden])
    return condition


def _standard_version(entity: Entity, condition: Condition) -> str:
    module = entity if isinstance(entity, Module) else entity.module
    if not module.location.is_standard:
        return ""
    first = typeshed.versions_of(module.name).start
    # The stubs do not say which names came later than a module that is older than they go.
    is_known = first >= OLDEST_MINOR and not (isinstance(entity, Definition) and entity.scope.owner)
    minor = max(condition.since, first if is_known or isinstance(entity, Module) else 0)
    return f"3.{minor}" if minor else ""


def _is_type_only(entity: Entity) -> bool:
    if isinstance(entity, Module) or entity.scope.owner or entity.served:
        return False
    module = entity.module
    if "type_check_only" in entity.decorator_names:
        return True
    is_served = (
        "__getattr__" in module.scope.names or b"sys.modules[__name__]" in module.file.source
    )
    return entity.scope.condition_of(entity).is_type_only and not is_served
