"""Everything that commands print: styled on a terminal, plain in a pipe, and never an escape
sequence that came from a page."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from markdown_it import MarkdownIt
from mcp.shared.dispatcher import ProgressFnT
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.segment import Segment
from rich.table import Column
from rich.text import Text

from refdesk.common.health import Health

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LABELS = {"ok": ("ok    ", "green"), "down": ("FAILED", "bold red"), "unset": ("note  ", "dim")}

Part = str | tuple[str, str]
"""Text, or text and its style."""


def line(*parts: Part) -> None:
    _write(sys.stdout, parts)


def remark(text: str) -> None:
    """On stderr, so that a pipe gets the answer alone."""
    _write(sys.stderr, [(text, "yellow")])


def failure(text: str) -> None:
    _write(sys.stderr, [("error: ", "bold red"), text])


def health(name: str, state: Health) -> None:
    line(_LABELS[state.status], (f"  {name:<9}  ", "bold"), state.detail)


def markdown(text: str) -> None:
    if sys.stdout.isatty():
        Console().print(_PageMarkdown(text))
    else:
        line(text.removesuffix("\n"))


def as_json(value: object) -> None:
    """In a pipe each value is one line."""
    text = json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    print(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


@contextmanager
def progress(label: str) -> Iterator[ProgressFnT]:
    """A bar on a terminal's stderr, and the MCP progress callback that moves it."""
    one_line = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    with Progress(
        BarColumn(bar_width=20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=one_line),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        expand=True,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(_printable(label), total=None)

        async def update(progress: float, total: float | None, message: str | None) -> None:
            description = _printable(message or label)
            bar.update(task, completed=progress, total=total, description=description)

        yield update


class _PageMarkdown(Markdown):
    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False, code_theme="ansi_dark")
        # rich's own parser takes `vector<int>` for HTML, and drops it.
        parser = MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"])
        self.parsed = parser.parse(_printable(text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # Parsing can make new control characters, as from `%1B` in a link.
        for part in super().__rich_console__(console, options):
            for segment in [part] if isinstance(part, Segment) else console.render(part, options):
                yield Segment(_printable(segment.text), segment.style)


def _write(stream: TextIO, parts: Sequence[Part]) -> None:
    spans = [(part, "") if isinstance(part, str) else part for part in parts]
    spans = [(_printable(text), style) for text, style in spans]
    if stream.isatty():
        Console(file=stream).print(Text.assemble(*spans), soft_wrap=True)
    else:
        print("".join(text for text, _ in spans), file=stream)


def _printable(text: str) -> str:
    return _CONTROL.sub("", text)
