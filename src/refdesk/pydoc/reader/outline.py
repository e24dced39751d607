"""Outlines source code: the statements that bind or change names, and the conditions on them.

It uses tree-sitter, which reads syntax that is newer or older than this interpreter's. The bodies
of functions are left until one is asked for.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import tree_sitter_python
from tree_sitter import Language, Node, Parser

Kind = Literal[
    "import", "from", "star", "def", "class", "assign", "augment", "del", "call", "raise", "return"
]
PARSER = Parser(Language(tree_sitter_python.language()))

_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list")
_BLOCKS = (
    *("block", "with_statement", "while_statement", "match_statement", "case_clause"),
    *("else_clause", "finally_clause", "ERROR"),
)
# The grammar does not know Python 3.15's lazy imports.
_LAZY_IMPORT = re.compile(rb"\blazy (import|from)\b")


@dataclass(frozen=True, slots=True)
class Context:
    # Each test that encloses a statement, and whether it must hold.
    guards: tuple[tuple[str, bool], ...] = ()
    # The target and the iterable of each enclosing loop.
    loops: tuple[tuple[str, str], ...] = ()
    is_in_except: bool = False


@dataclass(slots=True, eq=False)
class Statement:
    kind: Kind
    # What it binds or changes. An assignment's may be dotted or subscripted.
    name: str = ""
    # An expression, an imported module, a function's parameters or a class's bases.
    value: str = ""
    # Offsets in the file's bytes, with any decorators.
    start: int = 0
    end: int = 0
    context: Context = Context()
    # A variable's type, or what a function returns.
    annotation: str = ""
    # The name that `from` imports, the name after `import ... as`, or the operator of `+=`.
    detail: str = ""
    # Set by `import x as x`, which offers a name on purpose.
    is_reexport: bool = False
    is_async: bool = False
    type_parameters: str = ""
    decorators: tuple[str, ...] = ()
    # A string literal as it is written.
    doc: str = ""
    # Where the code after a function's docstring starts.
    code_start: int = 0
    body: list["Statement"] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    doc: str
    statements: list[Statement]
    # Set when a syntax error may hide some statements.
    is_damaged: bool = False


def outline(source: bytes) -> Outline:
    if b"lazy " in source:
        source = _LAZY_IMPORT.sub(rb"\1     ", source)
    root = PARSER.parse(source).root_node
    return Outline(_text(_docstring(root)), list(_block(root, Context())), _is_damaged(root))


def outline_body(source: bytes, function: Statement) -> list[Statement]:
    """The statements in a function, with offsets in the same file."""
    indent = source[source.rfind(b"\n", 0, function.code_start) + 1 : function.code_start]
    # A header of our own keeps the body's indentation valid.
    header = b"if 1:\n" + (indent if indent.isspace() else b" ")
    nodes = PARSER.parse(header + source[function.code_start : function.end]).root_node.children
    block = nodes[0].child_by_field_name("consequence") if nodes else None
    statements = list(_block(block, Context())) if block else []
    _shift(statements, function.code_start - len(header))
    return statements


def _shift(statements: list[Statement], distance: int) -> None:
    for each in statements:
        each.start, each.end = each.start + distance, each.end + distance
        each.code_start += distance
        _shift(each.body, distance)


def _is_damaged(node: Node) -> bool:
    # The grammar does not know the defaults of type parameters, but it recovers at once.
    if not node.has_error or node.type == "type_parameter":
        return False
    return node.is_error or node.is_missing or any(map(_is_damaged, node.children))


def _block(block: Node, context: Context) -> Iterator[Statement]:
    assigned: list[Statement] = []
    for node in _parts(block):
        if assigned and (literal := _string_of(node)):
            for each in assigned:
                each.doc = _text(literal)
        statements = list(_statements(node, context))
        is_simple = node.type in ("expression_statement", "type_alias_statement")
        assigned = [each for each in statements if is_simple and each.kind == "assign"]
        yield from statements


def _statements(node: Node, context: Context) -> Iterator[Statement]:
    def made(kind: Kind, name: str = "", value: str = "", **more: Any) -> Statement:
        return Statement(kind, name, value, node.start_byte, node.end_byte, context, **more)

    match node.type:
        case "function_definition" | "class_definition" | "decorated_definition":
            yield _definition(node, made("def"))
        case "expression_statement":
            yield from _expression(_parts(node)[0], made("assign"))
        case "import_statement" | "import_from_statement":
            yield from _imports(node, made("import"))
        case "type_alias_statement":
            name = _field(node, "left").partition("[")[0].strip()
            yield made("assign", name, _field(node, "right"), annotation="TypeAlias")
        case "delete_statement":
            for target in _parts(node):
                for each in _parts(target) if target.type in _SEQUENCES else [target]:
                    yield made("del", _text(each))
        case "raise_statement" | "return_statement":
            value = _text(next(iter(_parts(node)), None))
            yield made("raise" if node.type == "raise_statement" else "return", "", value)
        case "if_statement":
            yield from _branches(node, context)
        case "for_statement":
            loop = (_field(node, "left"), _field(node, "right"))
            yield from _block(node, replace(context, loops=(*context.loops, loop)))
        case "except_clause":
            yield from _block(node, replace(context, is_in_except=True))
        case kind if kind == "try_statement" or kind in _BLOCKS:
            yield from _block(node, context)


def _branches(node: Node, context: Context) -> Iterator[Statement]:
    guards = context.guards
    for branch in (node, *node.children_by_field_name("alternative")):
        test = _field(branch, "condition")
        body = branch.child_by_field_name("consequence" if test else "body")
        if body:
            own = ((test, True),) if test else ()
            yield from _block(body, replace(context, guards=(*guards, *own)))
        guards = (*guards, (test, False))


def _definition(node: Node, statement: Statement) -> Statement:
    if inner := node.child_by_field_name("definition"):
        decorators = (each for each in node.children if each.type == "decorator")
        statement.decorators = tuple(_text(_parts(each)[0]) for each in decorators)
        node = inner
    body = node.child_by_field_name("body")
    doc = _docstring(body) if body else None
    statement.name, statement.doc = _field(node, "name"), _text(doc)
    statement.type_parameters = _field(node, "type_parameters")
    if node.type == "class_definition":
        statement.kind, statement.value = "class", _field(node, "superclasses")
        statement.body = list(_block(body, Context())) if body else []
    else:
        statement.value = _field(node, "parameters")
        statement.annotation = _field(node, "return_type")
        statement.is_async = node.children[0].type == "async"
        code = doc.parent.next_named_sibling if doc and doc.parent else body
        statement.code_start = code.start_byte if code else node.end_byte
    return statement


def _expression(node: Node, blank: Statement) -> Iterator[Statement]:
    if node.type == "call":
        yield replace(blank, kind="call", name=_field(node, "function"), value=_text(node))
    elif node.type == "augmented_assignment":
        name, value, operator = (_field(node, each) for each in ("left", "right", "operator"))
        yield replace(blank, kind="augment", name=name, value=value, detail=operator)
    elif node.type == "assignment":
        blank.annotation = _field(node, "type")
        targets = []
        right: Node | None = node
        while right and right.type == "assignment":
            targets += right.children_by_field_name("left")
            right = right.child_by_field_name("right")
        for target in targets:
            yield from _assignments(target, right, _text(right), blank)


def _assignments(
    target: Node, value: Node | None, text: str, blank: Statement
) -> Iterator[Statement]:
    if target.type not in _SEQUENCES:
        yield replace(blank, name=_text(target).lstrip("*"), value=text)
        return
    targets = _parts(target)
    values = _parts(value) if value and value.type in _SEQUENCES else []
    for index, each in enumerate(targets):
        if len(values) == len(targets):
            yield from _assignments(each, values[index], _text(values[index]), blank)
        else:
            yield from _assignments(each, None, f"({text})[{index}]", blank)


def _imports(node: Node, blank: Statement) -> Iterator[Statement]:
    module = "".join(_field(node, "module_name").split())
    if node.children[-1].type == "wildcard_import":
        yield replace(blank, kind="star", value=module)
    for each in node.children_by_field_name("name"):
        alias = _field(each, "alias")
        name = _field(each, "name") if alias else _text(each)
        if module:
            made = Statement("from", alias or name, module, detail=name)
        else:
            made = Statement("import", alias or name.partition(".")[0], name, detail=alias)
        made.start, made.end, made.context = blank.start, blank.end, blank.context
        made.is_reexport = alias == name
        yield made


def _docstring(block: Node) -> Node | None:
    first = block.named_child(0) if block.named_child_count else None
    while first and first.type == "comment":
        first = first.next_named_sibling
    return _string_of(first) if first else None


def _string_of(statement: Node) -> Node | None:
    value = statement.child(0) if statement.type == "expression_statement" else None
    return value if value and value.type in ("string", "concatenated_string") else None


def _parts(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"]


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
