"""The MCP prompt that walks an agent through the Go tools."""

from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext

_WRITE_GO = types.Prompt(
    name="write_go",
    title="Write Go against real APIs",
    description="Look up the APIs, write the code, review it, and apply the findings.",
    arguments=[types.PromptArgument(name="task", description="What to write or change")],
)
_STEPS = """\
Work in this loop, because Go and its libraries have changed since your training.

1. Look up. Call godoc for each package or symbol that you are not sure of. Use `query` when you
   know the purpose but not the name, and `since` with the last version you know to catch up.
2. Write the code, using only the signatures that you have seen.
3. Review. Call code_review with the `path` of each package that you changed, or `./...`. If the
   server cannot see your files, send all of the package's, and go.mod, as `files`. For text that
   is not saved yet, give `file_content` with its `filename`.
4. Apply. Fix every `error`, weigh each `warning` and `style` finding, and read `warnings` for what
   was not checked. Review again until no error is left."""

PROMPTS = (_WRITE_GO,)


async def list_prompts(
    ctx: ServerRequestContext[Any, Any], params: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=list(PROMPTS))


async def get_prompt(
    ctx: ServerRequestContext[Any, Any], params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    if params.name != _WRITE_GO.name:
        message = f"Unknown prompt: {params.name[:200]}. The only prompt is {_WRITE_GO.name}."
        raise MCPError(code=types.INVALID_PARAMS, message=message)
    task = (params.arguments or {}).get("task", "").strip()
    text = f"{_STEPS}\n\nThe task: {task}" if task else _STEPS
    content = types.TextContent(type="text", text=text)
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])
