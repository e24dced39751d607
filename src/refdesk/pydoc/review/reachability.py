"""Makes ty check the code that it finds unreachable, which it would pass over in silence.

A placeholder such as `TOKEN = ""` before `if not TOKEN: sys.exit()` can hide a whole script.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from refdesk.pydoc.review.checker import Checker
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.guards import is_about_environment
from refdesk.pydoc.review.syntax import ancestors, child, text_of

# Code that is "always unreachable", as after a `return`, is left alone.
_UNREACHABLE = "Code is unreachable"
_MAX_ROUNDS = 8
# What such a test guards would be checked against the wrong class.
_NARROWS = re.compile(r"\b(?:isinstance|issubclass|callable|type)\(")
_PRECAUTIONS = ("raise_statement", "return_statement", "pass_statement", "assert_statement")


@dataclass
class Reach:
    # What ty has been shown. Each of its lines is where it was.
    file: ReviewedFile
    # The rows that run only once a test turns out otherwise than it now must.
    dormant: set[int] = field(default_factory=set)
    # The first and last rows of what ty still passes over.
    unchecked: list[tuple[int, int]] = field(default_factory=list)


async def reach_into(file: ReviewedFile, checker: Checker) -> Reach:
    reach = Reach(file)
    for is_last in [False] * _MAX_ROUNDS + [True]:
        file, reach.unchecked = reach.file, []
        insertions: set[tuple[int, bytes]] = set()
        for region in await checker.diagnostics(file):
            if not region.message.startswith(_UNREACHABLE):
                continue
            first = _statement_at(file.at(region.start))
            if first and first.type in _PRECAUTIONS and first.end_point[0] == region.end.row:
                continue
            reach.unchecked.append((region.start.row, region.end.row))
            for cause in _causes(first) if first and not is_last else ():
                if cause.parent and cause.parent.type == "expression_statement":
                    # ty knows that a call never returns only if it is a whole statement.
                    insertions.add((cause.end_byte, b","))
                elif not (_NARROWS.search(text_of(cause)) or is_about_environment(cause)):
                    insertions |= {(cause.start_byte, b"["), (cause.end_byte, b"] != []")}
                    reach.dormant.update(range(region.start.row, region.end.row + 1))
        if not insertions:
            break
        source = bytearray(file.source)
        for offset, text in sorted(insertions, reverse=True):
            source[offset:offset] = text
        reach.file = file.rewritten(source.decode())
        checker.show(reach.file)
    return reach


def _statement_at(start: Node) -> Node | None:
    """The statement that begins with this node, or None inside an expression."""
    for node in (start, *ancestors(start)):
        if node.start_byte != start.start_byte:
            break
        if node.parent and node.parent.type in ("block", "module"):
            return node
    return None


def _causes(statement: Node) -> Iterator[Node]:
    """The tests, or the call, that keep a statement from running."""
    before = statement.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    if before is None:
        clause = statement.parent and statement.parent.parent
        is_branch = clause and clause.type in ("elif_clause", "else_clause")
        before = clause.parent if clause and is_branch else clause
    if before is None:
        return
    if before.type in ("if_statement", "while_statement"):
        clauses = (before, *before.children_by_field_name("alternative"))
        tests = (child(each, "condition") for each in clauses if each.type != "else_clause")
        yield from (each for each in tests if not text_of(each).endswith("] != []"))
    elif before.type == "assert_statement":
        yield before.named_children[0]
    elif before.type == "expression_statement" and before.child_count == 1:
        yield from (each for each in before.children if each.type == "call")
