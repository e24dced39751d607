"""What can stand between a caller and the page that it asked for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    # Only a browser gets further.
    "challenge",
    "shell",
    # A browser may get further, and without one the text is still worth having.
    "possible shell",
    # The content is at `location`.
    "forward",
    "frame",
    "specification",
    # The text is passed on with a warning.
    "framed part",
    "missing",
    "login",
    "consent",
    "paywall",
]


@dataclass(frozen=True)
class Obstacle:
    """`note` is for the caller: what was found, and what to try."""

    kind: Kind
    note: str = ""
    location: str = ""
