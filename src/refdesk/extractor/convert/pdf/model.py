"""What is drawn on a page. Lengths are in points, x grows along the text and y grows downwards."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

# A wider gap than this is a space.
SPACE_EMS = 0.15


@dataclass(slots=True)
class Word:
    """Glyphs in one style with no space between them, which may be only a part of a word."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    # The width of a character in a monospaced font, and 0 in any other.
    pitch: float = 0
    is_bold: bool = False
    follows_space: bool = False
    link: str = ""


class Rule(NamedTuple):
    """A horizontal or vertical line."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Run:
    """Words on one line with no wide gap between them. `order` is its place in drawing order."""

    words: list[Word]
    order: int
    baseline: float
    size: float
    # The x of each vertical rule that crosses the line.
    walls: list[float] = field(default_factory=list)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


class Row:
    """The runs that share a baseline, from left to right."""

    def __init__(self, runs: list[Run]) -> None:
        self.runs = sorted(runs, key=lambda run: run.left)
        widest = max(runs, key=lambda run: run.right - run.left)
        self.baseline, self.size, self.walls = widest.baseline, widest.size, widest.walls
        self.left, self.right = self.runs[0].left, self.runs[-1].right
        self.words = [word for run in self.runs for word in run.words]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def distance(self, above: "Row") -> float:
        """In ems. The lines of a paragraph are about 1.2 apart."""
        return (self.baseline - above.baseline) / max(self.size, above.size)
