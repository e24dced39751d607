"""The parameters of functions, and the lines that declare functions, classes and variables."""

import functools
import re
from dataclasses import dataclass, replace
from typing import Literal

from tree_sitter import Node

from refdesk.pydoc.reader.expressions import one_line
from refdesk.pydoc.reader.outline import PARSER, Statement

ParameterKind = Literal["positional", "either", "keyword", "args", "kwargs"]
_MAX_VALUE_CHARS = 100
_MAX_TYPE_CHARS = 300
_STARS = {"args": "*", "kwargs": "**"}
_ANNOTATED = re.compile(r"(?:\w+\.)?Annotated\[(.+?), (?:\w+\.)?(?:Doc|deprecated)\(")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    kind: ParameterKind
    annotation: str = ""
    default: str = ""
    # The annotation as it is written, with any `Doc()`.
    full_annotation: str = ""

    def __str__(self) -> str:
        name = _STARS.get(self.kind, "") + self.name
        if self.annotation:
            return f"{name}: {self.annotation}" + (f" = {self.default}" if self.default else "")
        return f"{name}={self.default}" if self.default else name


def parameters_of(function: Statement) -> tuple[Parameter, ...]:
    return _parse(function.value)


def with_defaults(
    declared: tuple[Parameter, ...], actual: tuple[Parameter, ...]
) -> tuple[Parameter, ...]:
    """A stub's parameters, with the source's defaults where the stub has only `...`."""
    defaults = {each.name: each.default for each in actual if each.default}
    return tuple(
        replace(each, default=defaults.get(each.name, "...")) if each.default == "..." else each
        for each in declared
    )


def without_self(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
    has_self = parameters and parameters[0].kind in ("positional", "either")
    return parameters[1:] if has_self else parameters


def listed(parameters: tuple[Parameter, ...]) -> str:
    """Parameters as they stand between parentheses."""
    parts: list[str] = []
    kinds = ["", *(each.kind for each in parameters), ""]
    for before, each, after in zip(kinds, parameters, kinds[2:], strict=False):
        if each.kind == "keyword" and before not in ("keyword", "args"):
            parts.append("*")
        parts.append(str(each))
        if each.kind == "positional" and after != "positional":
            parts.append("/")
    return ", ".join(parts)


def shape(parameters: tuple[Parameter, ...]) -> str:
    bare = (Parameter(each.name, each.kind, default=each.default) for each in parameters)
    return f"({listed(tuple(bare))})".replace("'", '"')


def function_line(name: str, function: Statement, parameters: tuple[Parameter, ...]) -> str:
    keyword = "async def" if function.is_async else "def"
    returns = f" -> {short_type(function.annotation)}" if function.annotation else ""
    return f"{keyword} {name}{one_line(function.type_parameters)}({listed(parameters)}){returns}"


def class_line(name: str, statement: Statement) -> str:
    bases = one_line(statement.value, _MAX_TYPE_CHARS).removesuffix("()")
    return f"class {name}{one_line(statement.type_parameters)}{bases}"


def variable_line(name: str, statement: Statement, max_chars: int = _MAX_VALUE_CHARS) -> str:
    annotation = f": {short_type(statement.annotation)}" if statement.annotation else ""
    has_value = statement.value not in ("", "...")
    return name + annotation + (f" = {one_line(statement.value, max_chars)}" if has_value else "")


def short_type(annotation: str) -> str:
    """An annotation on one line, without the documentation that `Annotated` may hold."""
    line = one_line(annotation, _MAX_TYPE_CHARS)
    return found[1] if (found := _ANNOTATED.match(line)) else line


@functools.lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[Parameter, ...]:
    if text == "(self)":
        return (Parameter("self", "either"),)
    function = PARSER.parse(f"def f{text}: ...".encode()).root_node.children[0]
    nodes = function.child_by_field_name("parameters")
    found: list[Parameter] = []
    kind: ParameterKind = "either"
    for node in nodes.named_children if nodes else ():
        if node.type == "positional_separator":
            found = [replace(each, kind="positional") for each in found]
        elif node.type == "keyword_separator":
            kind = "keyword"
        elif node.type not in ("comment", "line_continuation"):
            found.append(_parameter(node, kind))
            kind = "keyword" if found[-1].kind == "args" else kind
    return tuple(found)


def _parameter(node: Node, kind: ParameterKind) -> Parameter:
    def text(part: Node | None) -> str:
        return (part.text or b"").decode() if part else ""

    name = text(node.children[0] if node.type.endswith("parameter") else node)
    if name.startswith("*"):
        kind = "kwargs" if name.startswith("**") else "args"
    annotation, value = (text(node.child_by_field_name(each)) for each in ("type", "value"))
    default = one_line(value, _MAX_VALUE_CHARS) if value else ""
    return Parameter(name.lstrip("* "), kind, short_type(annotation), default, annotation)
