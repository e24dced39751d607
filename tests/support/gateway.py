"""A real MCP client on a gateway in this process."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import jsonschema
import uvicorn
from mcp import Client

from refdesk.cli.wiring import open_backends
from refdesk.common.settings import Settings
from refdesk.extractor import app as extractor_app
from refdesk.gateway.mcp.server import create_server, tool_definitions
from refdesk.godoc import app as godoc_app
from refdesk.pydoc import app as pydoc_app
from tests.support.processes import NO_MODEL, eventually, free_port


@asynccontextmanager
async def serve_app(app, host="127.0.0.1", port=None):
    port = port or free_port()
    config = uvicorn.Config(app, host, port, log_config=None, ws="none", access_log=False)
    server = uvicorn.Server(config)
    serving = asyncio.create_task(server.serve())
    await eventually(lambda: server.started or serving.done())
    try:
        yield f"http://{host}:{port}"
    finally:
        server.should_exit = True
        await serving


@asynccontextmanager
async def open_gateway(mode="local", project_dir=None, **variables):
    """In "remote" mode the back-end services are behind their HTTP apps, on loopback."""
    variables = {name: str(value) for name, value in (NO_MODEL | variables).items()}
    async with AsyncExitStack() as stack:
        if mode == "remote":
            settings = Settings.from_environment(variables)
            apps = {"EXTRACTOR_URL": extractor_app, "GODOC_URL": godoc_app, "PYDOC_URL": pydoc_app}
            for name, module in apps.items():
                app = module.create_app(settings)
                variables[name] = await stack.enter_async_context(serve_app(app))
        settings = Settings.from_environment(variables)
        backends = await stack.enter_async_context(open_backends(settings, project_dir))

        async def get_backends():
            return backends

        yield await stack.enter_async_context(Client(create_server(get_backends)))


async def succeed(client, tool, **arguments):
    """The `structuredContent` of a call that must succeed."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


async def fail(client, tool, **arguments):
    """The error object of a call that must fail. The client checks only successes' schemas."""
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.structured_content
    jsonschema.validate(result.structured_content, tool_definitions()[tool].output_schema)
    error = result.structured_content["error"]
    assert result.content[0].text == error["message"]
    return error
