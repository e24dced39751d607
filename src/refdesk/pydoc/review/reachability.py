"""Rewrites a file so that ty checks what it would otherwise pass over in silence.

That is code which it finds unreachable, as all after `TOKEN = ""` and `if not TOKEN: sys.exit()`,
and whatever is taken from a sub-module that only its package imports.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from refdesk.pydoc.review.checker import Checker, Diagnostic
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.guards import is_about_environment
from refdesk.pydoc.review.syntax import ancestors, child, text_of
from refdesk.pydoc.review.uses import DOTTED, bound_names, expand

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
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # The rows that run only once a test turns out otherwise than it now must.
    dormant: set[int] = field(default_factory=set)
    # The first and last rows of what ty still passes over.
    unchecked: list[tuple[int, int]] = field(default_factory=list)


async def reach_into(file: ReviewedFile, checker: Checker, site_packages: Path) -> Reach:
    reach = Reach(file)
    insertions = await _lazy_imports(file, checker, site_packages)
    for is_last in [False] * _MAX_ROUNDS + [True]:
        file, reach.unchecked = reach.file, []
        reach.diagnostics = await checker.diagnostics(file)
        for region in reach.diagnostics:
            if region.rule == "possibly-missing-submodule" and not is_last:
                insertions.update(_import_of(file, file.at(region.start, region.end)))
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
        insertions = set()
    return reach


async def _lazy_imports(file: ReviewedFile, checker: Checker, site: Path) -> set[tuple[int, bytes]]:
    """Those of the sub-modules that a package's `__getattr__` imports, as SciPy's does."""
    names, insertions = bound_names([file]), set[tuple[int, bytes]]()
    receivers = (child(each, "object") for each in file.nodes["attribute"])
    simple = (each for each in receivers if child(each, "object").type == "identifier")
    for written, node in {text_of(each): each for each in simple if each.child_count}.items():
        dotted = expand(written, names) if DOTTED.fullmatch(written) else ""
        is_package = dotted and _is_package(site.joinpath(*dotted.split(".")))
        if is_package and not await checker.definitions(file.locate(child(node, "attribute"))):
            insertions.update(_import_of(file, node))
    return insertions


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")  # noqa: PTH113 (no error for a long name)


def _import_of(file: ReviewedFile, submodule: Node) -> Iterator[tuple[int, bytes]]:
    """An import of `urllib.request`, to follow that of `urllib` on its line."""
    written = text_of(submodule)
    dotted = expand(written, bound_names([file])) if DOTTED.fullmatch(written) else ""
    addition = f"; import {dotted} as __submodule"
    if dotted[:1].isalpha() and addition not in file.text:
        for each in file.imports:
            if each.bound_name == written.partition(".")[0]:
                yield each.statement.end_byte, addition.encode()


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
