"""Writes docs/tools.md from what the server tells an MCP client."""

import asyncio
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp import Client, StdioServerParameters

PAGE = Path(__file__).parents[1] / "docs" / "tools.md"
Schema = dict[str, Any]

_INTRODUCTION = """\
# Tool reference

<!-- Generated from the server by `make docs`. Edit the tools, not this page. -->

The descriptions here are the ones that agents are given. Every result also has `success` and
`tool`. A failed call has `error`, with `code`, `message` and sometimes `details`. A field that does
not apply is left out, except within `metadata`, where it is empty."""
_ENVELOPE = ("success", "tool", "error")


async def generate() -> str:
    command = str(Path(sys.executable).with_name("refdesk"))
    async with Client(StdioServerParameters(command=command)) as client:
        tools = (await client.list_tools()).tools
        prompts = (await client.list_prompts()).prompts
    contents = _table(["Tool", "Purpose"], [[f"[`{t.name}`](#{t.name})", t.title] for t in tools])
    blocks = [_INTRODUCTION, contents, *map(_tool, tools), _prompts(prompts)]
    return "\n\n".join(blocks) + "\n"


def _tool(tool: types.Tool) -> str:
    required = tool.input_schema.get("required", ())
    arguments = [
        [f"`{name}`", _type(rule), _default(rule, name in required), rule.get("description")]
        for name, rule in tool.input_schema["properties"].items()
    ]
    fields = (tool.output_schema or {})["properties"]
    results = [[f"`{name}`", _type(rule)] for name, rule in fields.items() if name not in _ENVELOPE]
    return "\n\n".join(
        [
            f"## {tool.name}",
            tool.description or "",
            _table(["Argument", "Values", "Default", "Notes"], arguments),
            _table(["Result field", "Values"], results),
        ]
    )


def _prompts(prompts: list[types.Prompt]) -> str:
    rows = [
        [f"`{one.name}`", _names(each.name for each in one.arguments or ()), one.description]
        for one in prompts
    ]
    return "## Prompts\n\n" + _table(["Prompt", "Arguments", "Purpose"], rows)


def _type(rule: Schema) -> str:
    if "enum" in rule:
        return _names(rule["enum"])
    if "properties" in rule:
        return f"{{{_names(rule['properties'])}}}"
    if rule["type"] == "array":
        limit = f", at most {rule['maxItems']}" if "maxItems" in rule else ""
        return f"array of {_type(rule['items'])}{limit}"
    if "maximum" in rule:
        return f"{rule['type']}, {rule['minimum']} to {rule['maximum']}"
    return f"{rule['type']}, from {rule['minimum']}" if "minimum" in rule else str(rule["type"])


def _default(rule: Schema, is_required: bool) -> str:
    if is_required:
        return "required"
    return f"`{json.dumps(rule['default'])}`" if "default" in rule else ""


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(header: list[str], rows: Sequence[Sequence[str | None]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([(cell or "").replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(generate()), encoding="utf-8")
