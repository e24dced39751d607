"""Checks a review request against its limits, and makes its files and their names regular."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError, refusal
from refdesk.common.language_service import (
    MAX_REVIEW_BYTES,
    MAX_REVIEW_FILES,
    ReviewRequest,
    SourceFile,
)

UNNAMED = ""
MAX_FILE_BYTES = 500 * 1024
MAX_NAME_BYTES = 250
_MAX_HINT_CHARS = 2000
_MODEL_NAME = re.compile(r"(models/)?\w[\w.-]{0,100}", re.ASCII)
_FENCED = re.compile(r"(\s*)```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class CodeFiles:
    """The text of each file by its name. Unless `is_whole`, there is one, to be read alone."""

    reviewed: dict[str, str]
    # Neighbours in the same folders, and files that are there only to be imported.
    others: dict[str, str] = field(default_factory=dict)
    is_whole: bool = False
    # The folder that the names start from, when the code was read from the project.
    root: Path | None = None
    # What to call a file in the answer, where that is not its name here.
    shown: dict[str, str] = field(default_factory=dict)
    # Files that should have been reviewed and were not read, each with the reason.
    unread: dict[str, str] = field(default_factory=dict)

    def show(self, name: str) -> str:
        return self.shown.get(name, name)

    def unread_warnings(self) -> list[str]:
        first = list(self.unread.items())[:5]
        return [f"{self.show(name)} was not read: {reason}." for name, reason in first]


def check_request(request: ReviewRequest, *long_fields: str) -> ReviewRequest:
    """Tidies `hint` and `model_name`. Each of `long_fields` may be as large as a file."""
    for name in ("file_content", *long_fields):
        if len(getattr(request, name).encode(errors="replace")) > MAX_FILE_BYTES:
            raise RefdeskError(Code.TOO_LARGE, f"'{name}' is over the limit of 500 KB.")
    if len(request.hint) > _MAX_HINT_CHARS:
        raise refusal(f"'hint' is longer than the limit of {_MAX_HINT_CHARS:,} characters.")
    model_name = request.model_name.strip().lower()
    if model_name and not _MODEL_NAME.fullmatch(model_name):
        raise refusal("'model_name' must be the name of a Gemini model.")
    return request.model_copy(update={"hint": request.hint.strip(), "model_name": model_name})


def check_size(sizes: Sequence[int], called: str) -> None:
    if len(sizes) > MAX_REVIEW_FILES or sum(sizes) > MAX_REVIEW_BYTES:
        raise RefdeskError(
            Code.TOO_LARGE,
            f"{called} has {len(sizes):,} files and {sum(sizes) / 2**20:.1f} MB, and the limit is "
            f"{MAX_REVIEW_FILES} files and {MAX_REVIEW_BYTES // 2**20} MB. Review fewer at a time.",
        )


def regular(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def line_count(text: str) -> int:
    return text.removesuffix("\n").count("\n") + 1


def sent_text(text: str, called: str) -> str:
    if "\0" in text:
        raise refusal(f"{called} has NUL characters. If the file is UTF-16, send it as UTF-8.")
    text = regular(text)
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def lone_text(file_content: str, language: str, suffix: str) -> str:
    text = sent_text(file_content, "'file_content'")
    if not text.strip():
        raise refusal(f"'file_content' is empty. Send the text of a {language} file or fragment.")
    if re.fullmatch(rf"\s*\S*[\w-]{re.escape(suffix)}\s*", text):
        raise refusal("'file_content' is a file's name. Send the file's text, or give 'path'.")
    return text


def tidy_name(name: str, *suffixes: str) -> str:
    """With forward slashes, no needless dots, and any of the suffixes in lower case."""
    name = name.strip().strip("\"'`").replace("\\", "/")
    if not name.isprintable():
        raise refusal(f"{name[:200]!r} is not a file's name.")
    name = posixpath.normpath(name)
    for suffix in suffixes:
        if name[-len(suffix) :].lower() == suffix:
            return name[: -len(suffix)] + suffix
    return name


def named_files(
    files: Sequence[SourceFile], top: str, *suffixes: str
) -> Iterator[tuple[str, SourceFile]]:
    """Each with a tidy name that stays below the root. `top` is what the language calls that."""
    check_size([len(file.content.encode(errors="replace")) for file in files], "'files'")
    seen = set()
    for file in files:
        name = tidy_name(file.path, *suffixes)
        if re.match(r"/|\.\.(/|$)|[A-Za-z]:", name):
            raise refusal(f"Give each path in 'files' from the {top}'s root, not as {name[:200]}.")
        if name.lower() in seen:
            raise refusal(f"'files' has {name[:200]} twice.")
        seen.add(name.lower())
        yield name, file
