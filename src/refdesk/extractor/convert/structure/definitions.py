"""Finds the definitions in a syntax tree, each with the comments and attributes above it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from refdesk.extractor.convert.structure.definition_names import (
    FUNCTIONS,
    declares_function,
    names_of,
    values_of,
)
from refdesk.extractor.convert.structure.languages import LANGUAGES
from refdesk.extractor.convert.structure.syntax_tree import TooComplex, has_paired_brackets, parse

_LEADS = frozenset(("comment", "line_comment", "block_comment", "attribute_item", "decorator"))
# What belongs to the next definition even across an empty line.
_BINDING = (b"#[", b"@", b"///")
_SCOPES = FUNCTIONS - {"class"} | {
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
    "function_item",
}
_REST_OF_LINE = re.compile(rb"[ \t]*+[;,]?(?:[ \t]*+(?:(?://|# )[^\n]*+|/\*[^\n*]*+\*/)?\r?\n)?")
_SIGN_OF_DEFINITION = re.compile(rb"[^{]\{|=>|def |class |lambda|struct |type ")
_LONGEST_GLANCE_BYTES = 1000
_MOST_CHILDREN = 1_000_000
_MOST_DEFINITIONS = 400_000
_WIDEST_GAP_BYTES = 200


class Definition(NamedTuple):
    """Offsets count bytes. A prototype declares a function of C that has its body elsewhere."""

    start: int
    end: int
    names: list[str]
    is_prototype: bool


def find_definitions(source: bytes, syntax: str) -> list[Definition]:
    """In no particular order, and none in a malformed file. Raises `TooComplex`."""
    root = parse(source, syntax)
    return _Search(source, syntax).run(root) if root else []


class _Search:
    def __init__(self, source: bytes, syntax: str) -> None:
        language = LANGUAGES[syntax]
        self._source = source
        self._is_c = syntax in ("c", "cpp")
        self._definitions = frozenset(language.definitions.split())
        self._named = self._definitions | frozenset(language.variables.split())
        self._wrappers = frozenset(language.wrappers.split())
        self._wrapped = self._named | self._wrappers | FUNCTIONS
        self._opaque = frozenset(language.opaque.split())
        # The start of each comment or attribute, by its end.
        self._leads: dict[int, int] = {}
        # Functions that are listed under the name that they are assigned to.
        self._values: set[int] = set()

    def run(self, root: Node) -> list[Definition]:
        found = []
        # A node, the outermost wrapper that holds only it, and whether it is inside a function.
        # A node keeps its children once they are listed, so the caller's root must not be used.
        pending = [(x, x, False) for x in [root.walk().node] if x]
        while pending:
            node, whole, is_local = pending.pop()
            kind = node.type
            if kind in self._wrapped and (names := self._names(node, whole, is_local)):
                is_prototype = kind == "declaration" and declares_function(node)
                found.append(Definition(whole.start_byte, whole.end_byte, names, is_prototype))
                if kind == "type_definition":
                    continue
            if node.child_count > _MOST_CHILDREN or len(found) > _MOST_DEFINITIONS:
                raise TooComplex
            children = node.named_children
            is_local = is_local or kind in _SCOPES
            wraps = kind in self._wrappers and sum(x.type in self._wrapped for x in children) == 1
            for child in children:
                inner = child.type
                if inner in _LEADS or (self._is_c and child.has_error and _is_specifier(child)):
                    self._add_lead(child)
                elif inner not in self._opaque and child.child_count:
                    is_wrapped = wraps and inner in self._wrapped
                    if not is_local or self._may_define(child):
                        pending.append((child, whole if is_wrapped else child, is_local))
        return [Definition(self._start(x[0]), self._end(x[1]), *x[2:]) for x in found]

    def _may_define(self, node: Node) -> bool:
        """Most statements of a function need no search."""
        start, end = node.start_byte, node.end_byte
        if end - start > _LONGEST_GLANCE_BYTES:
            return True
        return _SIGN_OF_DEFINITION.search(self._source, start, end) is not None

    def _names(self, node: Node, whole: Node, is_local: bool) -> list[str]:
        kind = node.type
        if node.id in self._values:
            return []
        if kind in FUNCTIONS:
            is_default = whole.type == "export_statement"
            return names_of(node, self._source) or ["default"] * is_default
        if kind in self._wrappers or (node.has_error and not has_paired_brackets(node)):
            return []
        if self._is_c and kind in ("function_definition", "field_declaration"):
            return names_of(node, self._source) if declares_function(node) else []
        if kind in self._definitions:
            return names_of(node, self._source)
        values = values_of(node)
        if values and values[-1].type in FUNCTIONS and (names := names_of(node, self._source)):
            self._values.update(value.id for value in values)
            return names + [name for value in values for name in names_of(value, self._source)]
        if values and self._source.startswith(b"require(", values[0].start_byte):
            return []
        is_in_expression = kind == "pair" or (kind == "assignment_expression" and whole == node)
        return [] if is_local or is_in_expression else names_of(node, self._source)

    def _add_lead(self, node: Node) -> None:
        written = self._source[node.start_byte : node.end_byte]
        if not written.startswith((b"//!", b"#!")) or self._is_c:
            self._leads[node.start_byte + len(written.rstrip())] = node.start_byte

    def _start(self, start: int) -> int:
        while True:
            before = self._before(start)
            gap = before[len(before.rstrip()) :]
            lead = self._leads.get(start - len(gap))
            if lead is None:
                break
            is_binding = self._source.startswith(_BINDING, lead)
            is_trailing = b"\n" in gap and self._line_start(lead) is None
            if not is_binding and (gap.count(b"\n") > 1 or is_trailing):
                break
            start = lead
        line_start = self._line_start(start)
        return start if line_start is None else line_start

    def _end(self, end: int) -> int:
        rest = _REST_OF_LINE.match(self._source, end)
        return rest.end() if rest and self._source[end - 1 : end] != b"\n" else end

    def _line_start(self, start: int) -> int | None:
        """None if something other than indentation stands before `start`."""
        before = self._before(start)
        bare = before.rstrip(b" \t")
        return start - len(before) + len(bare) if not bare or bare.endswith(b"\n") else None

    def _before(self, start: int) -> bytes:
        return self._source[max(start - _WIDEST_GAP_BYTES, 0) : start]


def _is_specifier(node: Node) -> bool:
    """The grammar takes macros before a function, as in `API int f()`, for a statement."""
    if node.end_byte - node.start_byte > _WIDEST_GAP_BYTES or not node.child_count:
        return False
    return node.children[-1].is_missing and node.children[-1].type == ";"
