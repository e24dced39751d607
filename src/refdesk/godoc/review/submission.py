"""A review request, checked and made regular."""

import re
from dataclasses import dataclass

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import ReviewRequest
from refdesk.godoc.packages.gomod import GoMod, go_minor, parse_go_mod

MAX_FILE_BYTES = 500 * 1024
_MAX_HINT_CHARS = 2000
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)
_MODEL_NAME = re.compile(r"(models/)?\w[\w.-]{0,100}", re.ASCII)


@dataclass(frozen=True)
class Submission:
    """`minor` is the Go version to judge by, and `is_explicit` says that go_version gave it."""

    source: str
    hint: str
    model_name: str
    go_mod: GoMod
    minor: int
    is_explicit: bool

    @property
    def lines(self) -> list[str]:
        return self.source.removesuffix("\n").split("\n")


def read_submission(request: ReviewRequest, toolchain_minor: int) -> Submission:
    for name, text in (("file_content", request.file_content), ("go_mod", request.go_mod)):
        if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
            raise RefdeskError(Code.TOO_LARGE, f"'{name}' is over the limit of 500 KB.")
    if len(request.hint) > _MAX_HINT_CHARS:
        raise _refusal(f"'hint' is longer than the limit of {_MAX_HINT_CHARS:,} characters.")
    if "\0" in request.file_content:
        raise _refusal(
            "'file_content' has NUL characters. If the file is UTF-16, send it as UTF-8."
        )
    source = re.sub(r"\r\n?", "\n", request.file_content.removeprefix("\ufeff"))
    if fenced := _FENCED.fullmatch(source):
        source = fenced[1] + fenced[2]
    if not source.strip():
        raise _refusal("'file_content' is empty. Send the text of a Go file or fragment.")
    if re.fullmatch(r"\s*\S*[\w-]\.go\s*", source):
        raise _refusal("'file_content' is a file's name. Send the file's text.")
    model_name = request.model_name.strip().lower()
    if model_name and not _MODEL_NAME.fullmatch(model_name):
        raise _refusal("'model_name' must be the name of a Gemini model.")

    go_mod = parse_go_mod(request.go_mod)
    if request.go_mod.strip() and go_mod == GoMod():
        raise _refusal("'go_mod' must be the text of a go.mod file, with go or require lines.")
    version = request.go_version.strip() or go_mod.go
    minor = go_minor(version) if version else toolchain_minor
    if minor is None:
        raise _refusal(f"The Go version must look like 1.22, not {version[:50]!r}.")
    is_explicit = bool(request.go_version.strip())
    return Submission(source, request.hint.strip(), model_name, go_mod, minor, is_explicit)


def _refusal(message: str) -> RefdeskError:
    return RefdeskError(Code.TOOL_ERROR, message)
