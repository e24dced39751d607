"""The envelope around every tool's answer or failure."""

from datetime import UTC, datetime

from mcp_types import CallToolResult, TextContent
from pydantic_core import to_json

from refdesk.common.errors import RefdeskError
from refdesk.gateway.tools.base import Answer, CallFailed


def success(tool: str, answer: Answer) -> CallToolResult:
    fields = answer.result.model_dump(mode="json", exclude_none=True)
    body = {"success": True, "tool": tool, **fields}
    texts = [to_json(body).decode()] if answer.content is None else answer.content
    return CallToolResult(
        content=[TextContent(type="text", text=text) for text in texts],
        structured_content=body,
        _meta=_meta(tool),
    )


def failure(tool: str, error: RefdeskError) -> CallToolResult:
    meta = _meta(tool)
    return CallToolResult(
        content=[TextContent(type="text", text=error.message)],
        structured_content={
            "success": False,
            "tool": tool,
            **(error.fields if isinstance(error, CallFailed) else {}),
            "error": error.to_json(),
            "generatedAt": meta["generatedAt"],
        },
        is_error=True,
        _meta=meta,
    )


def _meta(tool: str) -> dict[str, str]:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"tool": tool, "schemaVersion": "1.0", "generatedAt": now}
