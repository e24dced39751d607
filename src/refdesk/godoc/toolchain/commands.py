"""Runs Go's programs, and reads what they print."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from refdesk.apis.processes import CommandResult, Processes

_EXHAUSTED = re.compile(
    r"^fatal error: (runtime: )?(out of memory|cannot allocate memory|stack overflow)", re.MULTILINE
)
_URL = re.compile(r"\b(?:https?|file)://\S+?(?=:?(?:\s|$))")


class GoResult(CommandResult):
    @classmethod
    def of(cls, result: CommandResult) -> Self:
        return cls(result.status, result.stdout, result.stderr)

    def objects(self) -> Iterator[Any]:
        """The JSON values that Go's tools print one after another."""
        text, decoder = self.stdout.decode(errors="replace"), json.JSONDecoder()
        for start in re.finditer(r"^\{", text, re.MULTILINE):
            yield decoder.raw_decode(text, start.start())[0]

    @property
    def ran_out_of_memory(self) -> bool:
        return bool(self.status and _EXHAUSTED.search(self.stderr))

    @property
    def complaint(self) -> str:
        lines = self.stderr.splitlines()
        said = [line for line in lines if not line.startswith(("#", "go: downloading"))]
        return tidy(" ".join(said[:3])) or f"exit status {self.status}"


def tidy(message: str) -> str:
    """A tool's words on one line, without the proxy's address, which may hold a credential."""
    return " ".join(_URL.sub("the module proxy", message).split())[:400]


def go_processes() -> Processes:
    return Processes("Too many Go commands are waiting. Try again in a minute.", ["GOTMPDIR"])
