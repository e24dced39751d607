"""The `godoc` and `pydoc` tools, which differ only in their wording and their service."""

from pydantic import BaseModel, Field

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.language_service import DocRequest, LanguageService
from refdesk.gateway.mcp.arguments import MAX_QUERY_CHARS, Arguments, Text, WholeNumber
from refdesk.gateway.reading.cut import DEFAULT_BUDGET_CHARS, piece_end
from refdesk.gateway.tools.base import Answer, Call, Tool


class DocArguments(Arguments):
    package_path: Text
    symbol_name: Text = ""
    query: Text = Field("", max_length=MAX_QUERY_CHARS, description="Find symbols by purpose")
    since: Text = ""
    source: bool = Field(False, description="Add the symbol's source code")
    offset: WholeNumber = Field(0, ge=0, description="Read on from a next_offset")
    max_content_chars: WholeNumber = Field(DEFAULT_BUDGET_CHARS, ge=0)


class GodocArguments(DocArguments):
    package_path: Text = Field(
        description="Import path, optionally @version. std: the whole standard library"
    )
    symbol_name: Text = Field("", description="Such as Get or Client.Do")
    since: Text = Field("", description="List API changes after this version: v1.2.0, go1.22")


class PydocArguments(DocArguments):
    package_path: Text = Field(description="Module or distribution: os.path, pandas@2.2.3, std")
    symbol_name: Text = Field("", description="Such as DataFrame.merge")
    since: Text = Field("", description="List API changes after this version: 2.1.0, 3.11")


class DocResult(BaseModel):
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


async def _answer(service: LanguageService, arguments: DocArguments) -> Answer:
    doc = await service.document(DocRequest.model_validate(arguments, from_attributes=True))
    total_chars = len(doc.text)
    if arguments.offset > total_chars:
        message = f"'offset' is past the end of the answer, which has {total_chars} characters"
        raise RefdeskError(Code.TOOL_ERROR, message)
    end = piece_end(doc.text, arguments.offset, arguments.max_content_chars)
    result = DocResult.model_validate(doc, from_attributes=True)
    result.text = doc.text[arguments.offset : end]
    if end == total_chars:
        return Answer(result, [result.text])
    result.truncated, result.total_chars, result.next_offset = True, total_chars, end
    # Some agents see only the content, so it too must say how to go on.
    return Answer(result, [result.text, f"Cut at {end} of {total_chars}. Go on with offset={end}."])


async def _run_godoc(call: Call, arguments: GodocArguments) -> Answer:
    async with call.heartbeat("Reading Go source; a first call builds tools and downloads"):
        return await _answer(call.backends.go, arguments)


async def _run_pydoc(call: Call, arguments: PydocArguments) -> Answer:
    async with call.heartbeat("Reading Python source; a first call downloads the package"):
        return await _answer(call.backends.python, arguments)


GODOC = Tool(
    name="godoc",
    title="Look up Go documentation",
    description=(
        "Real documentation for any Go package or symbol, standard or third-party, at any version. "
        "Use it before writing against an API: it may have changed since your training."
    ),
    arguments=GodocArguments,
    result=DocResult,
    run=_run_godoc,
    aliases=("go-doc",),
)
PYDOC = Tool(
    name="pydoc",
    title="Look up Python documentation",
    description=(
        "Real documentation for any Python package or symbol, standard or third-party, at any "
        "version (default: the project's). Use it before writing against an API."
    ),
    arguments=PydocArguments,
    result=DocResult,
    run=_run_pydoc,
)
