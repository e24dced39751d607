"""JSON schemas in the plain form that every agent's client accepts."""

from typing import Any

from pydantic import BaseModel, ConfigDict

Schema = dict[str, Any]

_KEPT_KEYWORDS = ("type", "description", "enum", "minimum", "maximum", "minItems", "maxItems")
_BOUNDS = {"ge": "minimum", "le": "maximum"}
_ERROR = {
    "type": "object",
    "properties": {
        "code": {"type": "string"},
        "message": {"type": "string"},
        "details": {"type": "object"},
    },
    "required": ["code", "message"],
}


class Result(BaseModel):
    """Base of every tool's result. A field that is None is left out."""

    model_config = ConfigDict(defer_build=True)


def flat_schema(model: type[BaseModel]) -> Schema:
    """The model's schema without references or unions: an optional field is simply not required."""
    schema = model.model_json_schema()
    return _flatten(schema, schema.get("$defs", {}))


def output_schema(result: type[BaseModel]) -> Schema:
    """Admits the error object too, because some clients check failed calls against the schema."""
    return {
        "type": "object",
        "properties": {
            "success": {"type": "boolean"},
            "tool": {"type": "string"},
            **flat_schema(result)["properties"],
            "error": _ERROR,
        },
        "required": ["success", "tool"],
    }


def _flatten(node: Schema, definitions: dict[str, Schema]) -> Schema:
    if "anyOf" in node:
        (present,) = (choice for choice in node["anyOf"] if choice.get("type") != "null")
        node = present | node
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    flat = {keyword: node[keyword] for keyword in _KEPT_KEYWORDS if keyword in node}
    # pydantic leaves the bounds of an optional number with a validator under their Python names.
    flat |= {keyword: node[name] for name, keyword in _BOUNDS.items() if name in node}
    if node.get("default") not in (None, "", []):
        flat["default"] = node["default"]
    if "items" in node:
        flat["items"] = _flatten(node["items"], definitions)
    if "properties" in node:
        # An object's description is its class's docstring, which is written for maintainers.
        flat.pop("description", None)
        flat["properties"] = {
            name: _flatten(field, definitions) for name, field in node["properties"].items()
        }
    if "required" in node:
        flat["required"] = node["required"]
    return flat
