"""A function's overloads, and a class's constructor, whether written or made from its fields."""

import ast
import re
from dataclasses import dataclass

from refdesk.pydoc.reader import classes, signatures
from refdesk.pydoc.reader.expressions import flag, keyword, last_name, one_line, parse, parse_call
from refdesk.pydoc.reader.outline import Statement
from refdesk.pydoc.reader.scopes import Definition, Entity
from refdesk.pydoc.reader.signatures import Parameter

_DATACLASSES = ("dataclass", "define", "frozen", "mutable", "s", "attrs", "attributes")
_FIELDS = ("field", "Field", "ib", "attrib", "attr", "mapped_column")
_NOT_A_FIELD = re.compile(r"""["']?(\w+\.)?ClassVar\b""")


@dataclass(frozen=True)
class Overload:
    statement: Statement
    # With `self`, if it has one.
    parameters: tuple[Parameter, ...]


def overloads(function: Definition) -> list[Overload]:
    """The ways to call a function. An implementation is not one if there are overloads."""
    resolver = function.resolver
    siblings = function.scope.names.get(function.name, [])
    marked = [each for each in siblings if "overload" in each.decorator_names]
    native = [each for each in marked if "linux" in each.condition.platforms]
    actual = resolver.target(resolver.twin(function))
    if not isinstance(actual, Definition) or actual.statement.kind != "def":
        actual = next(
            (each for each in reversed(siblings) if each.statement.kind == "def"), function
        )
    defaults = signatures.parameters_of(actual.statement)
    return [
        Overload(
            each.statement,
            signatures.with_defaults(signatures.parameters_of(each.statement), defaults),
        )
        for each in native or marked or [function]
    ]


def constructor(owner: Definition) -> list[Overload]:
    """It is empty if no class in its lineage has one that can be read."""
    for each in classes.lineage(owner):
        for name in ("__init__", "__new__"):
            written = owner.resolver.target(classes.own_member(each, name))
            if isinstance(written, Definition) and written.statement.kind == "def":
                found = overloads(written)
                # `__init__(self, *args, **kwargs)` says less than a `__new__` beside it.
                is_vague = all(p.kind in ("args", "kwargs") for p in found[0].parameters[1:])
                if not (is_vague and name == "__init__" and classes.own_member(each, "__new__")):
                    return found
        if _has_fields(each):
            fields = (Parameter("self", "either"), *_field_parameters(each))
            return [Overload(Statement("def", "__init__"), fields)]
    return []


def _dataclass_decorator(owner: Definition) -> ast.expr | None:
    for node in map(parse, owner.statement.decorators):
        function = node.func if isinstance(node, ast.Call) else node
        if last_name(node) in _DATACLASSES or _transforms(
            owner.resolver.evaluate(owner.scope, function)
        ):
            return node
    return None


def _transforms(entity: Entity | None) -> bool:
    target = entity.resolver.target(entity) if entity else None
    return isinstance(target, Definition) and "dataclass_transform" in target.decorator_names


def _is_model(owner: Definition) -> bool:
    """Whether a base or a metaclass makes its constructor, as pydantic's does."""
    meta = classes.metaclass(owner)
    lenders = [*classes.lineage(owner)[1:], *(classes.lineage(meta) if meta else ())]
    return any(map(_transforms, lenders))


def _has_fields(owner: Definition) -> bool:
    if decorator := _dataclass_decorator(owner):
        return not isinstance(decorator, ast.Call) or flag(decorator, "init") is not False
    is_tuple = any(last_name(each) == "NamedTuple" for each in classes.header(owner).args)
    return is_tuple or classes.is_typed_dict(owner) or _is_model(owner)


def _field_parameters(owner: Definition) -> list[Parameter]:
    found: dict[str, Parameter] = {}
    for each in filter(_has_fields, reversed(classes.lineage(owner))):
        decorator = _dataclass_decorator(each)
        options = decorator if isinstance(decorator, ast.Call) else classes.header(each)
        is_keyword = bool(flag(options, "kw_only")) or classes.is_typed_dict(each)
        is_keyword = is_keyword or (not decorator and _is_model(each))
        for field in classes.scope_of(each).definitions:
            statement = field.statement
            if statement.annotation.endswith("KW_ONLY"):
                is_keyword = True
            elif parameter := _as_parameter(statement, is_keyword, flag(options, "total") is False):
                is_attrs = decorator is not None and last_name(decorator) != "dataclass"
                if is_attrs or decorator or not parameter.name.startswith("_"):
                    name = parameter.name.lstrip("_") if is_attrs else parameter.name
                    found[field.name] = Parameter(
                        name, parameter.kind, parameter.annotation, parameter.default
                    )
    return sorted(found.values(), key=lambda each: each.kind == "keyword")


def _as_parameter(field: Statement, is_keyword: bool, is_optional: bool) -> Parameter | None:
    if (
        field.kind != "assign"
        or not field.name.isidentifier()
        or _NOT_A_FIELD.match(field.annotation)
    ):
        return None
    name, default = field.name, one_line(field.value, 100)
    call = parse_call(field.value)
    if call and last_name(call) in _FIELDS:
        if flag(call, "init") is False:
            return None
        given = keyword(call, "default") or next(iter(call.args), None)
        default = one_line(ast.unparse(given), 100).removeprefix("...") if given else ""
        if factory := keyword(call, "default_factory", "factory"):
            default = "..." if isinstance(factory, ast.Lambda) else f"{ast.unparse(factory)}()"
        if isinstance(alias := keyword(call, "alias"), ast.Constant):
            name = str(alias.value)
        is_keyword = is_keyword if (own := flag(call, "kw_only")) is None else own
    elif not field.annotation:
        return None
    qualifier = last_name(parse(field.annotation))
    if qualifier == "NotRequired" or (is_optional and qualifier != "Required"):
        default = "..."
    kind: signatures.ParameterKind = "keyword" if is_keyword else "either"
    return Parameter(name, kind, signatures.short_type(field.annotation), default)
