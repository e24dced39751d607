"""The least that a server on the MCP SDK can be: one empty tool, on stdio or on a given port."""

import sys

import anyio
import mcp_types as types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(ctx, params):
    return types.ListToolsResult(tools=[types.Tool(name="empty", input_schema={"type": "object"})])


async def call_tool(ctx, params):
    return types.CallToolResult(content=[])


async def serve_stdio():
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


server = Server("bare", on_list_tools=list_tools, on_call_tool=call_tool)

if len(sys.argv) > 1:
    import uvicorn

    app = server.streamable_http_app(stateless_http=True)
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error")
else:
    anyio.run(serve_stdio)
