"""Single expressions, which an outline keeps as text until one is needed.

Python's own parser serves for these, since new syntax is nearly always in statements. An
expression that it refuses is unknown.
"""

import ast
import functools
import re

_MAX_EXPRESSION_CHARS = 500_000
_UNKNOWN = ast.Constant(None)
_STRING = r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_SPACE = r"(?:\s|\\\n|#[^\n]*)++"
_LAYOUT = re.compile(rf"({_STRING})|([(\[{{]){_SPACE}|,?{_SPACE}([)\]}}])|{_SPACE}")


@functools.lru_cache(maxsize=4096)
def parse(text: str) -> ast.expr:
    if not text or len(text) > _MAX_EXPRESSION_CHARS:
        return _UNKNOWN
    try:
        return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _UNKNOWN


def parse_call(text: str) -> ast.Call | None:
    node = parse(text)
    return node if isinstance(node, ast.Call) else None


def last_name(node: ast.expr) -> str:
    """`wraps`, for `functools.wraps`, `wraps(f)` or `wraps[T]`."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return last_name(inner)
    return ""


def arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(each.value for each in call.keywords)]


def keyword(call: ast.Call | None, *names: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg in names), None) if call else None


def flag(call: ast.Call | None, name: str) -> bool | None:
    """A keyword argument that is given as True or False."""
    node = keyword(call, name)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, bool) else None


def one_line(code: str, max_chars: int = 2000) -> str:
    """Code without its comments and line breaks."""
    line = _LAYOUT.sub(lambda found: found[1] or found[2] or found[3] or " ", code[: max_chars * 8])
    line = re.sub(r"\n\s*", " ", line).strip()
    return line if len(line) <= max_chars else f"{line[: max_chars - 1]}…"
