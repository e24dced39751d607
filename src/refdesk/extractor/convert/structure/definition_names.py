"""Reads the name of a definition from its node."""

import re

from tree_sitter import Node

FUNCTIONS = frozenset(
    ("function_expression", "generator_function", "arrow_function", "class", "lambda")
)
_PLAIN_NAME = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_TYPE_NOISE = re.compile(r"^[&*]+(?:'\w+ )?(?:mut |const )?|^dyn |(?<=\w)[<\[].*")
# The C++ grammar takes a type that follows a macro for part of the name.
_MACROS_BEFORE = re.compile(r"^(?:(?!operator)\w+ [*&]*)+")
_ASSIGNMENT = "assignment_expression"
_MOST_ASSIGNMENTS = 4
_LONGEST_NAME_BYTES = 300


def values_of(node: Node) -> list[Node]:
    """The value, after any further assignments, as in `exports = module.exports = f`."""
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    values: list[Node] = []
    while value and len(values) < _MOST_ASSIGNMENTS:
        values.append(value)
        value = value.child_by_field_name("right") if value.type == _ASSIGNMENT else None
    return values


def names_of(node: Node, source: bytes) -> list[str]:
    """The heading's text, and then any other names that it answers to. Empty if it has none."""

    def text(part: Node | None) -> str:
        if part is None:
            return ""
        written = source[
            part.start_byte : min(part.end_byte, part.start_byte + _LONGEST_NAME_BYTES)
        ]
        return " ".join(written.decode(errors="ignore").split())

    field = node.child_by_field_name
    names: list[str]
    match node.type:
        case "method_declaration" if receiver := field("receiver"):
            types = (x.child_by_field_name("type") for x in receiver.named_children)
            names = [f"{_bare(text(next(filter(None, types), None)))}.{text(field('name'))}"]
        case "impl_item":
            owner, trait = _bare(text(field("type"))), text(field("trait"))
            title = f"impl {trait} for {owner}" if trait else f"impl {owner}"
            names = [title, owner.rpartition("::")[2], _bare(trait).rpartition("::")[2]]
        case "assignment" | "assignment_expression" | "type_alias_statement":
            name = _bare(text(field("left"))).replace(".prototype.", ".").removeprefix("this.")
            names = [name] if _PLAIN_NAME.fullmatch(name) else []
        case "struct_specifier" | "union_specifier" | "enum_specifier" | "class_specifier":
            names = [text(field("name"))] if field("body") else []
        case "preproc_def" if not field("value"):
            names = []
        case _ if field("declarator"):
            declared = (_declared(x) for x in node.children_by_field_name("declarator"))
            names = [_MACROS_BEFORE.sub("", text(name)) for name in declared]
            if node.type == "type_definition" and (tagged := field("type")):
                names.append(text(tagged.child_by_field_name("name")))
        case _:
            parts = [*node.children_by_field_name("name"), field("key"), field("property")]
            named = (x for x in parts if x and x.is_named and not x.type.endswith("pattern"))
            names = [text(x).strip("'\"") for x in named]
    return list(dict.fromkeys(filter(None, names)))


def declares_function(node: Node) -> bool:
    """In C, as opposed to a variable, which may be a pointer to a function."""
    part = node.child_by_field_name("declarator")
    is_function = False
    while part and (inner := _inner(part)):
        if part.type != "parenthesized_declarator":
            is_function = part.type == "function_declarator"
        part = inner
    return is_function


def _declared(declarator: Node) -> Node:
    while inner := _inner(declarator):
        declarator = inner
    return declarator


def _inner(declarator: Node) -> Node | None:
    if not declarator.type.endswith("declarator"):
        return None
    field = declarator.child_by_field_name
    return field("declarator") or field("name") or next(reversed(declarator.named_children), None)


def _bare(type_name: str) -> str:
    """`Kettle`, for `&mut Kettle<T>` or `*Kettle[T]`."""
    return _TYPE_NOISE.sub("", type_name)
