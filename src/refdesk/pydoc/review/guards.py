"""Finds the signs that code knows that a name may be missing, or means a call to fail."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from refdesk.pydoc.review.syntax import ParsedFile, ancestors, child, decorators_of, field, text_of

_SILENCED = re.compile(
    r"#\s*(?:type|ty|pyright|pyrefly):\s*ignore|#\s*pylint:\s*disable=.*(?:no-|import-error)"
)
_FILE_SILENCED = re.compile(r"\A\s*# type: ignore\s*$|^# mypy: ignore-errors", re.MULTILINE)
_TESTED_NAME = re.compile(r"""\bhasattr\([^\n]{1,80}?,\s*["'](\w+)["']""")
_EXPECTS_FAILURE = re.compile(r"(?i)raises\w*\(|xfail|expectedFailure")
_CONDITION = re.compile(
    r"(?i:version|platform|windows|linux|darwin|macos|pypy|available|supports?_|installed)"
    r"|\bos\.name\b|\b(?:hasattr|getattr|find_spec|dir|signature)\(|\bTYPE_CHECKING\b|\bMYPY\b"
    r"|\b_?(?:PY|py)_?\d|\b_?(?:HAS|HAVE|IS|USE)_[A-Z]|(?i:_(?:[gl][te]|v)_?\d|\b_?is_\w*(?:win|py)\w*)"
    r"|\b_?(?:WIN|POSIX|MAC)"
)
_SKIPPED = re.compile(r"(?i)skip|requires|needs")
_CATCHES_ALL = re.compile(r"\b(?:Base)?Exception\b|^except\s*:")
_LEAVING = ("return_statement", "raise_statement", "continue_statement")
_MAX_HEAD_CHARS = 500
_HANDLED = "the code handles that failure"
_CONDITIONAL = "it runs only after a test of the version, the platform or a feature"


@dataclass(frozen=True)
class Guard:
    # Why the code may be fine, or empty if nothing guards it.
    doubt: str = ""
    # Set when its author plainly knows, so that there is nothing to tell.
    is_deliberate: bool = False


class Guards:
    def __init__(self, file: ParsedFile) -> None:
        self._file = file
        self._tested_names = set(_TESTED_NAME.findall(file.text))
        self._is_silenced = is_silenced(file)
        # For each block, where its first `if` ends that tests a version or a feature and leaves.
        self._early_exits = {
            statement.parent: statement.end_byte
            for statement in reversed(file.nodes["if_statement"])
            if _CONDITION.search(field(statement, "condition")) and _leaves(statement)
        }

    def around(self, node: Node, name: str, exception: str) -> Guard:
        """`exception` is what the code at `node` would raise if `name` were missing."""
        lines = self._file.lines[node.start_point[0] : node.end_point[0] + 1]
        if self._is_silenced or name in self._tested_names or any(map(_SILENCED.search, lines)):
            return Guard(is_deliberate=True)
        is_import = exception == "ImportError"
        caught = re.compile(r"\b(Import|ModuleNotFound)Error" if is_import else rf"\b{exception}")
        doubt, inner = "", node
        for outer in (node, *ancestors(node)):
            guard = _guard_by(outer, inner, caught)
            if guard.is_deliberate or (is_import and guard.doubt == _HANDLED):
                return Guard(is_deliberate=True)
            if self._early_exits.get(outer, outer.end_byte) <= inner.start_byte < outer.end_byte:
                guard = Guard(_CONDITIONAL)
            doubt, inner = doubt or guard.doubt, outer
        return Guard(doubt)


def is_about_environment(test: Node) -> bool:
    return bool(_CONDITION.search(text_of(test)))


def is_silenced(file: ParsedFile) -> bool:
    """Whether a comment at its top tells type checkers to pass over all of it."""
    return bool(_FILE_SILENCED.search(file.text[:2000]))


def _guard_by(outer: Node, inner: Node, caught: re.Pattern[str]) -> Guard:
    match outer.type:
        case "try_statement" if inner.type != "finally_clause":
            heads = [_head(each) for each in outer.children if each.type == "except_clause"]
            if any(map(caught.search, heads)):
                return Guard(_HANDLED)
            if inner.type == "block" and any(map(_CATCHES_ALL.search, heads)):
                return Guard("the code catches every exception")
        case "with_statement" if inner.type == "block":
            head = _head(outer)
            if _EXPECTS_FAILURE.search(head):
                return Guard(is_deliberate=True)
            if "suppress(" in head and (caught.search(head) or _CATCHES_ALL.search(head)):
                return Guard(_HANDLED)
        case "call":
            return Guard(
                is_deliberate=bool(_EXPECTS_FAILURE.search(f"{field(outer, 'function')}("))
            )
        case "if_statement" | "elif_clause" | "while_statement":
            if inner != child(outer, "condition") and _CONDITION.search(field(outer, "condition")):
                return Guard(_CONDITIONAL)
        case "conditional_expression" | "boolean_operator":
            others = (each for each in outer.named_children if each != inner)
            if any(_CONDITION.search(text_of(each)[:_MAX_HEAD_CHARS]) for each in others):
                return Guard(_CONDITIONAL)
        case "function_definition" | "class_definition":
            decorators = " ".join(decorators_of(outer))
            if _SKIPPED.search(decorators) or _EXPECTS_FAILURE.search(decorators):
                return Guard("the test may be skipped, or expected to fail")
    return Guard()


def _head(statement: Node) -> str:
    """The text of a compound statement up to its block."""
    parts = (text_of(each) for each in statement.children if each.type not in ("block", "comment"))
    return " ".join(parts)


def _leaves(statement: Node) -> bool:
    body = child(statement, "consequence").named_children
    return any(each.type in _LEAVING or "skip" in text_of(each)[:30].lower() for each in body)
