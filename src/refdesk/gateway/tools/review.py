"""The `code_review` tool."""

from typing import Self

from pydantic import BaseModel, Field, model_validator
from pydantic_core import to_json

from refdesk.common.golang import Finding, ReviewRequest
from refdesk.gateway.mcp.arguments import Arguments, Text
from refdesk.gateway.tools.base import Answer, Call, Tool


class _File(Arguments):
    path: str = Field(description="From the module's root")
    content: str
    context: bool = Field(False, description="Only to compile against")


class ReviewArguments(Arguments):
    path: Text = Field("", description="A file, folder or folder/... of the project (stdio only)")
    files: list[_File] = Field([], description="Whole packages, with go.mod")
    file_content: str = Field("", description="The text of one Go file or fragment")
    filename: Text = Field("", description="Where file_content belongs in the project")
    hint: Text = Field("", description="What the model review should focus on")
    model_name: Text = Field("", description="Gemini model")
    go_mod: str = Field("", description="The text of go.mod, for Go and module versions")
    go_version: Text = Field("", description="Such as 1.22")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        given = [name for name in ("file_content", "files", "path") if getattr(self, name)]
        if not given:
            raise ValueError("'file_content' parameter is required, or else 'files' or 'path'")
        if len(given) > 1:
            raise ValueError(
                "Give only one of 'file_content', 'files' and 'path'. "
                "To name the text in 'file_content', use 'filename'."
            )
        if self.filename and not self.file_content:
            raise ValueError(f"'filename' names the text in 'file_content', not '{given[0]}'")
        return self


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
    return Answer(result, [to_json(review.findings, exclude_none=True).decode(), *warnings])


TOOL = Tool(
    name="code_review",
    title="Review Go code",
    description=(
        "Check Go against the real compiler and modules: invented, removed or too-new APIs with "
        "the real alternative, bugs (vet, staticcheck, errcheck, gosec and more), and an AI review "
        "if configured. Use it after writing Go. Give whole packages, by path or files: a lone "
        "file hides errors. The code is never run."
    ),
    arguments=ReviewArguments,
    result=ReviewResult,
    run=_run,
)
