"""The `code_review` tool."""

import asyncio
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import to_json

from refdesk.common.language_service import Finding, ReviewRequest
from refdesk.gateway.mcp.arguments import Arguments, Text
from refdesk.gateway.tools.base import Answer, Call, Tool
from refdesk.gateway.tools.review_language import choose_language


def _lines(value: object) -> object:
    is_list = isinstance(value, list) and all(isinstance(line, str) for line in value)
    return "\n".join(value) if isinstance(value, list) and is_list else value


def _version(value: object) -> object:
    """As a JSON number, 3.10 arrives as 3.1."""
    return ("3.10" if value == 3.1 else str(value)) if isinstance(value, float) else value


class _File(Arguments):
    path: str = Field(description="From the project's root")
    content: str
    context: bool = Field(False, description="Only to compile against")


class ReviewArguments(Arguments):
    path: Text = Field("", description="A file, folder or folder/... of the project (stdio only)")
    files: list[_File] = Field([], description="Whole packages, with go.mod or pyproject.toml")
    file_content: str = Field("", description="The text of one file or fragment")
    filename: Text = Field("", description="Where file_content belongs. Needed for Python: a.py")
    hint: Text = Field("", description="What the model review should focus on")
    model_name: Text = Field("", description="Gemini model")
    go_mod: str = Field("", description="The text of go.mod, for Go and module versions")
    go_version: Text = Field("", description="Such as 1.22")
    requirements: Annotated[Text, BeforeValidator(_lines)] = Field(
        "", description="Python: lines such as pandas==2.2.3"
    )
    python_version: Annotated[Text, BeforeValidator(_version)] = Field(
        "", description="Such as 3.12"
    )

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
    backends = call.backends
    async with call.heartbeat("Reviewing; a first call builds tools and downloads imports"):
        choice = await asyncio.to_thread(choose_language, request, backends.project_dir)
        review = await (backends.go if choice.language == "Go" else backends.python).review(request)
    warnings = (*choice.warnings, *review.warnings)
    result = ReviewResult(findings=review.findings, model=review.model, warnings=warnings or None)
    notes = ["\n".join(warnings)] if warnings else []
    return Answer(result, [to_json(review.findings, exclude_none=True).decode(), *notes])


TOOL = Tool(
    name="code_review",
    title="Review Go or Python code",
    description=(
        "Check Go or Python against the real packages: invented, removed or too-new APIs with the "
        "real alternative, bugs (vet, staticcheck, gosec, ty, ruff), and an AI review if "
        "configured. Use it after writing code. Give whole packages, by path or files: a lone "
        "file hides errors. The code is never run."
    ),
    arguments=ReviewArguments,
    result=ReviewResult,
    run=_run,
)
