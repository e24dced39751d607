"""The MCP prompts that walk an agent through a language's tools."""

from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext

_STEPS = """\
Work in this loop, because {language} and its libraries have changed since your training.

1. Look up. Call {tool} for each package or symbol that you are not sure of. Use `query` when you
   know the purpose but not the name, and `since` with the last version you know to catch up.
2. Write the code, using only the signatures that you have seen.
3. Review. Call code_review with the `path` of each package that you changed, or `./...`. If the
   server cannot see your files, send all of the package's, and {manifest}, as `files`. For text
   that is not saved yet, give `file_content` with its `filename`.
4. Apply. Fix every `error`, weigh each `warning` and `style` finding, and read `warnings` for what
   was not checked. Review again until no error is left."""
_LANGUAGES = {
    "write_go": {"language": "Go", "tool": "godoc", "manifest": "go.mod"},
    "write_python": {"language": "Python", "tool": "pydoc", "manifest": "pyproject.toml"},
}

PROMPTS = tuple(
    types.Prompt(
        name=name,
        title=f"Write {words['language']} against real APIs",
        description="Look up the APIs, write the code, review it, and apply the findings.",
        arguments=[types.PromptArgument(name="task", description="What to write or change")],
    )
    for name, words in _LANGUAGES.items()
)


async def list_prompts(
    ctx: ServerRequestContext[Any, Any], params: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=list(PROMPTS))


async def get_prompt(
    ctx: ServerRequestContext[Any, Any], params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    if params.name not in _LANGUAGES:
        message = f"Unknown prompt: {params.name[:200]}. The prompts are {', '.join(_LANGUAGES)}."
        raise MCPError(code=types.INVALID_PARAMS, message=message)
    task = (params.arguments or {}).get("task", "").strip()
    steps = _STEPS.format_map(_LANGUAGES[params.name])
    text = f"{steps}\n\nThe task: {task}" if task else steps
    content = types.TextContent(type="text", text=text)
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])
