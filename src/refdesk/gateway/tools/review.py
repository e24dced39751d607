"""The `code_review` tool."""

from pydantic import BaseModel, Field
from pydantic_core import to_json

from refdesk.common.golang import Finding, ReviewRequest
from refdesk.gateway.mcp.arguments import Arguments, Text
from refdesk.gateway.tools.base import Answer, Call, Tool


class ReviewArguments(Arguments):
    file_content: str = Field(description="The text of one Go file or fragment")
    hint: Text = Field("", description="What the model review should focus on")
    model_name: Text = Field("", description="Gemini model")
    go_mod: str = Field("", description="The text of go.mod, for Go and module versions")
    go_version: Text = Field("", description="Such as 1.22")


class ReviewResult(BaseModel):
    findings: tuple[Finding, ...]
    model: str | None = None
    warnings: tuple[str, ...] | None = None


async def _run(call: Call, arguments: ReviewArguments) -> Answer:
    request = ReviewRequest.model_validate(arguments, from_attributes=True)
    async with call.heartbeat("Reviewing; a first call builds tools and compiles imports"):
        review = await call.backends.go.review(request)
    result = ReviewResult(
        findings=review.findings, model=review.model, warnings=review.warnings or None
    )
    warnings = ["\n".join(review.warnings)] if review.warnings else []
    return Answer(result, [to_json(review.findings).decode(), *warnings])


TOOL = Tool(
    name="code_review",
    title="Review Go code",
    description=(
        "Check Go code against the real compiler and modules: invented or too-new APIs with the "
        "real alternative, vet, staticcheck, modernizers, gofmt, and an AI review if configured. "
        "Use it after writing Go. The code is never run."
    ),
    arguments=ReviewArguments,
    result=ReviewResult,
    run=_run,
)
