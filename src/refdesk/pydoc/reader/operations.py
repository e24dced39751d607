"""Operations on the values of constants, in which None stands for whatever is unknown."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from refdesk.pydoc.reader.expressions import last_name

UNKNOWN_TEXT = "…"
# A few lines that double a value could otherwise fill the memory.
MAX_LENGTH = 200_000
PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[sdr]")
BRACE_FIELD = re.compile(r"(?<!\{)\{(\w*)(?:![rs])?\}")


def operate(operation: ast.operator | None, left: Any, right: Any) -> Any:
    match operation, left, right:
        case ((ast.Add() | ast.BitOr()), dict(), _):
            return left | (right if isinstance(right, dict) else {"": None})
        case ((ast.Add() | ast.BitOr()), list(), _) | ((ast.Add() | ast.BitOr()), None, list()):
            joined = items_of(left) + items_of(right)
            return joined if len(joined) <= MAX_LENGTH else None
        case ast.Sub(), list(), _:
            removed = {each for each in items_of(right) if isinstance(each, str)}
            return [each for each in left if not isinstance(each, str) or each not in removed]
        case (ast.Add(), str(), _) | (ast.Add(), _, str()):
            text = as_text(left) + as_text(right)
            return text if len(text) <= MAX_LENGTH else None
        case ast.Mod(), str(), dict():
            return fill(left, right, [], PERCENT_FIELD)
        case ast.Mod(), str(), _:
            return fill(left, {}, right if isinstance(right, list) else [right], PERCENT_FIELD)
    return None


def items_of(value: Any) -> list[Any]:
    # A dictionary's unknown keys are empty.
    if isinstance(value, dict):
        return [key or None for key in value]
    return value if isinstance(value, list) else [None]


def item_of(whole: Any, key: Any) -> Any:
    if isinstance(whole, dict) and isinstance(key, str):
        return whole.get(key)
    is_index = isinstance(whole, list) and isinstance(key, int) and key < len(whole)
    return whole[key] if is_index else None


def unpack(target: ast.expr, value: Any) -> dict[str, Any]:
    if isinstance(target, ast.Tuple | ast.List):
        parts = (unpack(each, item_of(value, index)) for index, each in enumerate(target.elts))
        return {name: each for part in parts for name, each in part.items()}
    return {last_name(target): value}


def as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else UNKNOWN_TEXT


def fill(template: str, named: Mapping[str, Any], given: list[Any], field: re.Pattern[str]) -> str:
    """Fills those fields of a template whose values are known, and leaves the others."""
    unnamed, room = iter(given), MAX_LENGTH

    def replace(found: re.Match[str]) -> str:
        nonlocal room
        value = named.get(found[1]) if found[1] else next(unnamed, None)
        text = str(value) if isinstance(value, str | int) and room > 0 else found[0]
        room -= len(text)
        return text

    return field.sub(replace, template)


def fill_named(template: str, named: Mapping[str, Any]) -> str:
    return fill(fill(template, named, [], BRACE_FIELD), named, [], PERCENT_FIELD)
