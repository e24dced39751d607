"""Tool arguments: forgiving about spelling, strict about type, with errors a model can act on."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from refdesk.common.errors import Code, RefdeskError

MAX_QUERY_CHARS = 2000


def _number(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?\d{1,15}(\.0*)?\s*", value):
        value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _truncated(value: object) -> object:
    return int(value) if isinstance(value, float) and math.isfinite(value) else _number(value)


def _trimmed(value: object) -> object:
    return value.replace("\ufeff", "").strip() if isinstance(value, str) else value


def is_blank(value: object) -> bool:
    """Models fill in arguments that they do not need with null or an empty string."""
    return value is None or _trimmed(value) == ""


def _keyword(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _name_list(value: object) -> object:
    names = value.split(",") if isinstance(value, str) else value
    if isinstance(names, list):
        return [name for name in map(_keyword, names) if name != ""]
    return value


WholeNumber = Annotated[int, BeforeValidator(_number)]
# better-search's numbers may have a fraction, which it drops.
TruncatedNumber = Annotated[int, BeforeValidator(_truncated)]
Text = Annotated[str, BeforeValidator(_trimmed)]
NameList = Annotated[list[str], BeforeValidator(_name_list)]
AnyCase = BeforeValidator(_keyword)

_TYPE_NAMES = {
    "bool_type": "true or false",
    "int_type": "a whole number",
    "list_type": "an array",
    "model_type": "an object",
    "string_type": "a string",
    "string_unicode": "valid Unicode",
}


class Arguments(BaseModel):
    """Base of every tool's arguments. A validator's `ValueError` is shown as it is worded."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(cls.present(given))
        except ValidationError as error:
            raise RefdeskError(Code.TOOL_ERROR, cls._explain(error.errors()[0])) from None

    @classmethod
    def present(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if not is_blank(value)}

    @classmethod
    def _explain(cls, error: ErrorDetails) -> str:
        kind, context = error["type"], error.get("ctx", {})
        if kind == "value_error":
            return str(context["error"])
        field, *indexes = error["loc"]
        name = f"{field}{''.join(f'[{index}]' for index in indexes)}"
        if kind == "missing":
            return f"'{name}' parameter is required"
        if kind in _TYPE_NAMES:
            return f"'{name}' must be {_TYPE_NAMES[kind]}"
        if kind == "literal_error":
            return f"'{name}' must be {context['expected']}"
        if kind in ("string_too_long", "too_long") and isinstance(error["input"], str):
            return f"'{name}' is longer than the limit of {context['max_length']:,} characters"
        if kind == "too_long":
            return f"'{name}' cannot contain more than {context['max_length']} items"
        if kind == "too_short":
            return f"'{name}' cannot be empty"
        if kind in ("greater_than_equal", "less_than_equal"):
            return f"'{name}' {cls._range_rule(str(field))}"
        return f"'{name}' is invalid: {error['msg']}"

    @classmethod
    def _range_rule(cls, field: str) -> str:
        bounds = {
            side: getattr(rule, side)
            for rule in cls.model_fields[field].metadata
            for side in ("ge", "le")
            if hasattr(rule, side)
        }
        if "le" in bounds:
            return f"must be between {bounds['ge']} and {bounds['le']}"
        return f"must be at least {bounds['ge']}" if bounds["ge"] else "cannot be negative"
