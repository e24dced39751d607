"""A file's syntax tree. Python's own parser would refuse syntax that is newer than itself."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import tree_sitter_python
from tree_sitter import Language, Node, Parser

_PYTHON = Language(tree_sitter_python.language())
# Recovery from errors can take more than linear time.
_LONGEST_PARSE_SECONDS = 3
_CHUNK_BYTES = 4096
# No real code nests deeper, and each step up the tree costs as much as its depth.
_MAX_DEPTH = 100
_SET_BY_NAME = re.compile(r"""(?:setattr|\.object)\((?:[^,()\n]{1,80},\s*)?["'](\w+)["']""")


class TooComplex(Exception):
    """Parsing would take too long."""


@dataclass(frozen=True, order=True)
class Location:
    """Lines and columns count from 0, and columns are bytes."""

    path: Path
    row: int
    column: int


@dataclass(frozen=True)
class Import:
    statement: Node
    # With the leading dots of a relative import.
    module: str
    # What `from` takes out of the module, or None.
    member: Node | None
    bound_name: str

    @property
    def dotted(self) -> str:
        return f"{self.module}.{text_of(self.member)}" if self.member else self.module


class ParsedFile:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.source = text.encode(errors="replace")

    @cached_property
    def root(self) -> Node:
        deadline = time.thread_time() + _LONGEST_PARSE_SECONDS

        def read(offset: int, _: object) -> bytes:
            is_late = time.thread_time() > deadline
            return b"" if is_late else self.source[offset : offset + _CHUNK_BYTES]

        parser = Parser(_PYTHON)
        tree = parser.parse(read)
        if time.thread_time() > deadline:
            raise TooComplex
        # That tree would call `read` for each node's text. This one reuses it, and has the bytes.
        return parser.parse(self.source, tree).root_node

    @property
    def is_parsed(self) -> bool:
        return "root" in vars(self)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def nodes(self) -> dict[str, list[Node]]:
        """By their type, in the order of the text."""
        by_type = defaultdict(list)
        for node in descendants(self.root):
            by_type[node.type].append(node)
        return by_type

    @cached_property
    def identifiers(self) -> dict[str, list[Node]]:
        by_text = defaultdict(list)
        for node in self.nodes["identifier"]:
            by_text[text_of(node)].append(node)
        return by_text

    @cached_property
    def imports(self) -> list[Import]:
        found = []
        for statement in self.nodes["import_statement"] + self.nodes["import_from_statement"]:
            origin = _dotted(statement.child_by_field_name("module_name"))
            for item in statement.children_by_field_name("name"):
                name = item.child_by_field_name("name") or item
                bound = field(item, "alias") or _dotted(name).partition(".")[0]
                member = name if origin else None
                found.append(Import(statement, origin or _dotted(name), member, bound))
            if any(child.type == "wildcard_import" for child in statement.children):
                found.append(Import(statement, origin, None, "*"))
        return found

    @cached_property
    def assigned_attributes(self) -> frozenset[str]:
        stored = (field(node, "attribute") for node in self.nodes["attribute"] if is_stored(node))
        return frozenset((*stored, *_SET_BY_NAME.findall(self.text)))

    @cached_property
    def defined_names(self) -> frozenset[str]:
        """Those of its functions and classes, at any depth."""
        definitions = self.nodes["function_definition"] + self.nodes["class_definition"]
        return frozenset(field(node, "name") for node in definitions)

    @cached_property
    def given_names(self) -> frozenset[str]:
        """The words that it has in strings or as keywords, which may name columns or fields."""
        strings = " ".join(map(text_of, self.nodes["string_content"]))
        keywords = (field(node, "name") for node in self.nodes["keyword_argument"])
        return frozenset((*re.findall(r"\w+", strings), *keywords))

    def locate(self, node: Node) -> Location:
        return Location(self.path, *node.start_point)

    def at(self, start: Location, end: Location | None = None) -> Node:
        """The smallest node that covers the range, or the character at its start."""
        stop = (end.row, end.column) if end else (start.row, start.column + 1)
        return self.root.descendant_for_point_range((start.row, start.column), stop) or self.root


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def child(node: Node, name: str) -> Node:
    """A part that the grammar requires. In broken code, the node itself stands in for it."""
    return node.child_by_field_name(name) or node


def field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def ancestors(node: Node) -> Iterator[Node]:
    for _ in range(_MAX_DEPTH):
        if not (parent := node.parent):
            return
        yield (node := parent)


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the text."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def enclosing(node: Node, *types: str) -> Node | None:
    """The node itself or its nearest ancestor of one of these types."""
    if node.type in types:
        return node
    return next((each for each in ancestors(node) if each.type in types), None)


def last_name(node: Node) -> Node | None:
    """The identifier that an expression ends in, if it is a plain or dotted name."""
    return node if node.type == "identifier" else node.child_by_field_name("attribute")


def is_called(node: Node) -> bool:
    return bool(node.parent and node.parent.child_by_field_name("function") == node)


def is_label(name: Node) -> bool:
    """Whether it is an attribute's or a keyword's name, which is no variable."""
    parent = name.parent or name
    is_keyword = parent.type == "keyword_argument" and child(parent, "name") == name
    return is_keyword or parent.type == "attribute"


def is_stored(node: Node) -> bool:
    parent = node.parent
    if parent and parent.type == "assignment":
        return parent.child_by_field_name("left") == node
    targets = ("pattern_list", "tuple_pattern", "list_pattern", "as_pattern_target")
    return bool(parent and parent.type in targets)


def decorator_nodes(definition: Node) -> list[Node]:
    parent = definition.parent
    if not (parent and parent.type == "decorated_definition"):
        return []
    return [each for each in parent.children if each.type == "decorator"]


def decorators_of(definition: Node) -> list[str]:
    return list(map(text_of, decorator_nodes(definition)))


def _dotted(node: Node | None) -> str:
    return re.sub(r"[\s\\]", "", text_of(node))
