"""The `godoc` tool."""

from pydantic import BaseModel, Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import DocRequest
from refdesk.gateway.mcp.arguments import MAX_QUERY_CHARS, Arguments, Text, WholeNumber
from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS, piece_end
from refdesk.gateway.tools.base import Answer, Call, Tool


class GodocArguments(Arguments):
    package_path: Text = Field(
        description="Import path, optionally @version. std: the whole standard library"
    )
    symbol_name: Text = Field("", description="Such as Get or Client.Do")
    query: Text = Field("", max_length=MAX_QUERY_CHARS, description="Find symbols by purpose")
    since: Text = Field("", description="List API changes after this version: v1.2.0, go1.22")
    source: bool = Field(False, description="Add the symbol's source code")
    offset: WholeNumber = Field(0, ge=0, description="Read on from a next_offset")
    max_content_chars: WholeNumber = Field(DEFAULT_BUDGET_CHARS, ge=0)


class GodocResult(BaseModel):
    package: str
    version: str
    text: str
    signature: str | None = None
    added_in: str | None = None
    deprecated: str | None = None
    truncated: bool | None = None
    total_chars: int | None = None
    next_offset: int | None = None
    warnings: list[str] | None = None


async def _run(call: Call, arguments: GodocArguments) -> Answer:
    request = DocRequest.model_validate(arguments, from_attributes=True)
    async with call.heartbeat("Reading Go source; a first call builds tools and downloads"):
        doc = await call.backends.go.document(request)
    total_chars = len(doc.text)
    if arguments.offset > total_chars:
        message = f"'offset' is past the end of the answer, which has {total_chars} characters"
        raise RefdeskError(Code.TOOL_ERROR, message)
    end = piece_end(doc.text, arguments.offset, arguments.max_content_chars)
    result = GodocResult.model_validate(doc, from_attributes=True)
    result.text = doc.text[arguments.offset : end]
    if end == total_chars:
        return Answer(result, [result.text])
    result.truncated, result.total_chars, result.next_offset = True, total_chars, end
    # Some agents see only the content, so it too must say how to go on.
    return Answer(result, [result.text, f"Cut at {end} of {total_chars}. Go on with offset={end}."])


TOOL = Tool(
    name="godoc",
    title="Look up Go documentation",
    description=(
        "Real documentation for any Go package or symbol, standard or third-party, at any version. "
        "Use it before writing against an API: it may have changed since your training."
    ),
    arguments=GodocArguments,
    result=GodocResult,
    run=_run,
    aliases=("go-doc",),
)
