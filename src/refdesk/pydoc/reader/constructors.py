"""A function's overloads, and a class's constructor, whether written or made from its fields."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from refdesk.pydoc.reader import ancestry, classes, signatures
from refdesk.pydoc.reader.expressions import flag, keyword, last_name, one_line, parse, parse_call
from refdesk.pydoc.reader.outline import Statement
from refdesk.pydoc.reader.scopes import Definition, Entity
from refdesk.pydoc.reader.signatures import Parameter, parameters_of, with_defaults

_DATACLASSES = ("dataclass", "define", "frozen", "mutable", "s", "attrs", "attributes")
_FIELDS = ("field", "Field", "ib", "attrib", "attr", "mapped_column")
_NOT_A_FIELD = re.compile(r"""["']?(\w+\.)?ClassVar\b""")


@dataclass(frozen=True)
class Overload:
    statement: Statement
    # With `self`, if it has one.
    parameters: tuple[Parameter, ...]


def overloads(function: Definition) -> Iterator[Overload]:
    """The ways to call a function. An implementation is not one if there are overloads."""
    siblings = function.scope.names.get(function.name, [])
    marked = [each for each in siblings if "overload" in each.decorator_names]
    native = [each for each in marked if "linux" in each.condition.platforms]
    actual = implementation(function)
    defaults = actual.parameters if actual else ()
    statements = (each.statement for each in native or marked or [function])
    return (Overload(each, with_defaults(parameters_of(each), defaults)) for each in statements)


def implementation(function: Definition) -> Overload | None:
    """The function that runs for a stub or an overload, unless it takes just anything."""
    twin = function.resolver.target(function.resolver.twin(function))
    actual = twin if isinstance(twin, Definition) else function
    for each in actual.scope.candidates(actual.name):
        if each.statement.kind == "def" and "overload" not in each.decorator_names:
            found = Overload(each.statement, parameters_of(each.statement))
            return None if _is_vague(found) else found
    return None


def _is_vague(way: Overload) -> bool:
    kinds = {each.kind for each in way.parameters if each.name not in ("self", "cls")}
    return bool(kinds) and kinds <= {"args", "kwargs"}


def constructor(owner: Definition) -> list[Overload]:
    """It is empty if no class in its lineage has one that can be read."""
    for each in ancestry.lineage(owner):
        for name in ("__init__", "__new__"):
            written = owner.resolver.target(classes.own_member(each, name))
            if isinstance(written, Definition) and written.statement.kind == "def":
                found = list(overloads(written))
                # `__init__(self, *args, **kwargs)` says less than a `__new__` beside it.
                if not (
                    _is_vague(found[0])
                    and name == "__init__"
                    and classes.own_member(each, "__new__")
                ):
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
    meta = ancestry.metaclass(owner)
    lenders = [*ancestry.lineage(owner)[1:], *(ancestry.lineage(meta) if meta else ())]
    return any(map(_transforms, lenders))


def _has_fields(owner: Definition) -> bool:
    if decorator := _dataclass_decorator(owner):
        return not isinstance(decorator, ast.Call) or flag(decorator, "init") is not False
    is_tuple = any(last_name(each) == "NamedTuple" for each in ancestry.header(owner).args)
    return is_tuple or ancestry.is_typed_dict(owner) or _is_model(owner)


def _field_parameters(owner: Definition) -> list[Parameter]:
    found: dict[str, Parameter] = {}
    for each in filter(_has_fields, reversed(ancestry.lineage(owner))):
        decorator = _dataclass_decorator(each)
        options = decorator if isinstance(decorator, ast.Call) else ancestry.header(each)
        is_keyword = bool(flag(options, "kw_only")) or ancestry.is_typed_dict(each)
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
