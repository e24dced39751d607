"""What conversion makes of a response body.

Plain dataclasses, so that conversion workers start without importing pydantic.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

# A page with more has these and one further heading, which stands for the rest of its text.
MOST_HEADINGS = 20_000


@dataclass(frozen=True)
class Style:
    """The caller's choices that change a page's text."""

    main_content_only: bool = True
    links: bool = True
    raw_html: bool = False


@dataclass(frozen=True)
class Metadata:
    """Each field is empty when the page does not say. `url` is the canonical address."""

    title: str = ""
    author: str = ""
    date: str = ""
    language: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class Heading:
    """A place that can be asked for by name. Offsets count characters of `Document.text`."""

    text: str
    level: int
    offset: int
    anchors: tuple[str, ...] = ()
    # Set for an API entry (a definition term with an id), a definition in source and a node of
    # data. Any other section runs to the next heading of the same or a higher rank.
    end: int | None = None


@dataclass(frozen=True)
class Document:
    text: str
    metadata: Metadata = field(default_factory=Metadata)
    headings: tuple[Heading, ...] = ()
    raw_html: str | None = None
    warnings: tuple[str, ...] = ()
    # The start and end of what each anchor marks, unless that is just a heading's section.
    places: dict[str, tuple[int, int]] = field(default_factory=dict)
    # The language of a source or data file, such as "go" or "json". Empty for Markdown and prose.
    syntax: str = ""
    # Whether `text` is the file itself, so that its lines have the file's numbers.
    is_verbatim: bool = False
    # What the parser found beyond `headings`, packed. For JSON and YAML, `common.data` reads it.
    # Source has it only if there are too many definitions to list, and it then holds them all.
    structure: str = ""


def pack_headings(headings: Iterable[Heading]) -> str:
    return json.dumps([(x.text, x.level, x.offset, x.anchors, x.end) for x in headings])


def unpack_headings(packed: str) -> list[Heading]:
    rows = json.loads(packed)
    return [Heading(text, level, start, tuple(x), end) for text, level, start, x, end in rows]
