"""How headings nest, and how they are written in a reply."""

from collections.abc import Iterable

from refdesk.common.document import Heading

ELLIPSIS = "…"
PATH_SEPARATOR = " > "
_LONGEST_HEADING_CHARS = 80


def encloses(outer: Heading, inner: Heading) -> bool:
    """Whether `inner` is under `outer`, given that no heading between them has ended `outer`."""
    if outer.end is not None:
        is_stacked = inner.end == outer.end and inner.level <= outer.level
        return inner.offset < outer.end and not is_stacked
    return outer.level < inner.level or inner.end is not None


def shortened(text: str) -> str:
    """`section` accepts the result in place of the full heading."""
    if len(text) <= _LONGEST_HEADING_CHARS:
        return text
    return text[: _LONGEST_HEADING_CHARS - 1].rstrip() + ELLIPSIS


def path_text(path: Iterable[Heading]) -> str:
    return PATH_SEPARATOR.join(shortened(heading.text) for heading in path)
