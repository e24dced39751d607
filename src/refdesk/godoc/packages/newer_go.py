"""Whether code asks for a later Go than the installed one, which then cannot have the last word."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class NewerGo:
    asker: str
    minor: int
    installed_minor: int

    def __str__(self) -> str:
        return (
            f"{self.asker} asks for Go 1.{self.minor}, "
            f"and refdesk has only Go 1.{self.installed_minor}"
        )


def newer_go(installed_minor: int, asked: Mapping[str, int]) -> NewerGo | None:
    """`asked` maps each thing that names a Go version, such as "go_mod", to its minor version."""
    asker = max(asked, key=asked.__getitem__, default="")
    if asked.get(asker, 0) <= installed_minor:
        return None
    return NewerGo(asker, asked[asker], installed_minor)
