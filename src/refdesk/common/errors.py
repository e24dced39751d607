"""The one error that crosses service boundaries and reaches agents."""

from enum import StrEnum
from typing import Any, Self


class Code(StrEnum):
    TOOL_ERROR = "tool_error"
    UNKNOWN_TOOL = "unknown_tool"
    NOT_FOUND = "not_found"
    HTTP_ERROR = "http_error"
    BLOCKED = "blocked"
    TIMEOUT = "timeout"
    TOO_LARGE = "too_large"
    UNSUPPORTED_CONTENT = "unsupported_content"
    ADDRESS_REFUSED = "address_refused"
    UNREACHABLE = "unreachable"
    UNAVAILABLE = "unavailable"
    CHANGED = "changed"
    SKIPPED = "skipped"


class RefdeskError(Exception):
    """A failure to show the caller. The message names the cause and the next step."""

    def __init__(self, code: Code, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def to_json(self) -> dict[str, Any]:
        details = {"details": self.details} if self.details else {}
        return {"code": self.code.value, "message": self.message, **details}

    @classmethod
    def from_json(cls, error: dict[str, Any]) -> Self:
        return cls(Code(error["code"]), error["message"], error.get("details"))


def refusal(message: str) -> RefdeskError:
    """For arguments that the caller must change."""
    return RefdeskError(Code.TOOL_ERROR, message)


def describe(error: Exception) -> str:
    """Some errors of the network have no message."""
    return str(error).rstrip(".") or type(error).__name__
