"""The envelope around every tool's answer or failure."""

from collections.abc import Sequence
from datetime import UTC, datetime

from mcp_types import CallToolResult, TextContent
from pydantic_core import to_json

from refdesk.common.errors import RefdeskError
from refdesk.gateway.tools.base import Answer, CallFailed


def success(tool: str, answer: Answer, warnings: Sequence[str] = ()) -> CallToolResult:
    fields = answer.result.model_dump(mode="json", exclude_none=True)
    body = {"success": True, "tool": tool, **fields}
    if warnings:
        body["warnings"] = [*warnings, *fields.get("warnings", ())]
    texts = [to_json(body).decode()] if answer.content is None else [*answer.content, *warnings]
    return CallToolResult(
        content=[TextContent(type="text", text=text) for text in texts],
        structured_content=body,
        _meta=_meta(tool),
    )


def failure(tool: str, error: RefdeskError, warnings: Sequence[str] = ()) -> CallToolResult:
    meta, message = _meta(tool), error.message
    if warnings:
        # Of a failure, agents show their model only the message.
        message = " ".join([f"{message.removesuffix('.')}.", *warnings])
    return CallToolResult(
        content=[TextContent(type="text", text=message)],
        structured_content={
            "success": False,
            "tool": tool,
            **(error.fields if isinstance(error, CallFailed) else {}),
            "error": error.to_json() | {"message": message},
            **({"warnings": list(warnings)} if warnings else {}),
            "generatedAt": meta["generatedAt"],
        },
        is_error=True,
        _meta=meta,
    )


def _meta(tool: str) -> dict[str, str]:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"tool": tool, "schemaVersion": "1.0", "generatedAt": now}
