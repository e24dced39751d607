"""The MCP server, whatever the transport."""

import functools
import itertools
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

import mcp_types as types
from mcp.server import CallNext, HandlerResult, Server, ServerRequestContext

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.logs import request_id
from refdesk.common.version import __version__
from refdesk.gateway.backends import Backends
from refdesk.gateway.mcp import prompts, results
from refdesk.gateway.mcp.schemas import flat_schema, output_schema
from refdesk.gateway.mcp.unknown_arguments import unknown_arguments
from refdesk.gateway.tools import TOOLS
from refdesk.gateway.tools.base import Call, Tool

_log = logging.getLogger(__name__)
_TOOLS_BY_NAME = {name: tool for tool in TOOLS for name in (tool.name, *tool.aliases)}
_request_numbers = itertools.count(1)

Context = ServerRequestContext[Any, Any]
GetBackends = Callable[[], Awaitable[Backends]]


def create_server(get_backends: GetBackends) -> Server[Any]:
    """Only a tool call awaits `get_backends`, so listing the tools never waits for start-up."""

    async def call_tool(ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        tool = _TOOLS_BY_NAME.get(params.name)
        if tool is None:
            known = ", ".join(listed.name for listed in TOOLS)
            message = f"Unknown tool: {params.name[:200]}. The tools are {known}."
            return results.failure(params.name[:200], RefdeskError(Code.UNKNOWN_TOOL, message))
        call = Call(await get_backends(), ctx.session.report_progress)
        return await _run(tool, call, params.arguments or {})

    server: Server[Any] = Server(
        "refdesk",
        version=__version__,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
        on_list_prompts=prompts.list_prompts,
        on_get_prompt=prompts.get_prompt,
        # No argument travels in a header, so the SDK need not list the tools to check each call.
        get_tool_input_schema=lambda _: None,
    )
    server.middleware = [_log_request]
    return server


@functools.cache
def tool_definitions() -> dict[str, types.Tool]:
    return {
        tool.name: types.Tool(
            name=tool.name,
            title=tool.title,
            description=tool.description,
            input_schema=flat_schema(tool.arguments),
            output_schema=output_schema(tool.result),
            annotations=types.ToolAnnotations(
                read_only_hint=True, idempotent_hint=True, open_world_hint=True
            ),
        )
        for tool in TOOLS
    }


async def _list_tools(ctx: Context, _: types.RequestParams | None) -> types.ListToolsResult:
    return types.ListToolsResult(tools=list(tool_definitions().values()))


async def _run(tool: Tool[Any], call: Call, arguments: dict[str, Any]) -> types.CallToolResult:
    started = time.monotonic()
    outcome = "cancelled"
    warnings = unknown_arguments(arguments, tool.arguments.model_fields)
    try:
        answer = await tool.run(call, tool.arguments.parse(arguments))
        result = results.success(tool.name, answer, warnings)
        outcome = "ok"
    except RefdeskError as error:
        outcome = error.code
        level = logging.WARNING if error.code is Code.UNAVAILABLE else logging.DEBUG
        fields = {"tool": tool.name, "code": error.code, "error": error.message}
        _log.log(level, "tool call failed", extra=fields)
        result = results.failure(tool.name, error, warnings)
    except Exception:
        outcome = "internal_error"
        _log.exception("tool call crashed", extra={"tool": tool.name})
        message = f"refdesk hit an internal error; its log has the details of {request_id.get()}."
        result = results.failure(tool.name, RefdeskError(Code.UNAVAILABLE, message))
    finally:
        call.backends.metrics.record_call(tool.name, outcome, time.monotonic() - started)
    return result


async def _log_request(ctx: Context, call_next: CallNext) -> HandlerResult:
    if ctx.request_id is None:
        return await call_next(ctx)
    token = request_id.set(f"req-{next(_request_numbers):06d}")
    started = time.monotonic()
    try:
        return await call_next(ctx)
    finally:
        elapsed_ms = round((time.monotonic() - started) * 1000)
        _log.debug("completed request", extra={"method": ctx.method, "elapsed_ms": elapsed_ms})
        request_id.reset(token)
