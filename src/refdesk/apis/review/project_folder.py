"""Finds the files that a request names in the user's project, and nowhere else."""

# Unlike pathlib's, the tests of os.path take a name that is too long for an absent one.
# ruff: noqa: PTH110, PTH112
import os
import posixpath
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError, refusal


class ProjectFolder:
    def __init__(self, start: Path, *marked: Path | None) -> None:
        """`marked` are the roots around `start` that the language knows, the nearest first."""
        self.start = start
        roots = [root for root in marked if root]
        # Some agents start their servers in these, which are no project.
        is_somewhere = start not in (Path(start.anchor), Path.home())
        self.top = roots[-1] if roots else start if is_somewhere else None
        self._bases = [start, *roots]

    def locate(self, name: str) -> Path | None:
        """From the working directory, or else from a root, as the file's name may be known."""
        if self.top is None:
            return None
        path = min(
            (base / name for base in self._bases),
            key=lambda each: (not os.path.lexists(each), not os.path.isdir(each.parent)),
        )
        real = Path(os.path.realpath(path))
        # A linked file belongs to the package in which the link lies.
        place = real if os.path.isdir(real) else Path(os.path.realpath(path.parent), path.name)
        return place if real.is_relative_to(self.top) and place.is_relative_to(self.top) else None

    def existing(self, name: str) -> Path:
        """The file or folder that `path` names. For folder/... that is the folder."""
        found = self.locate(posixpath.dirname(name) if is_tree(name) else name)
        if found is None:
            raise refusal(
                f"'path' must be inside the project, {self.top or 'and refdesk runs in none'}. "
                "Send other code as 'files'."
            )
        if not os.path.exists(found):
            raise RefdeskError(Code.NOT_FOUND, f"{self.top} has no {name[:200]}.")
        return found


def is_tree(name: str) -> bool:
    return posixpath.basename(name) == "..."
