"""Keep what a page makes the gateway hold, and what reaches a reply, in proportion."""

from dataclasses import replace
from itertools import islice

from refdesk.common.document import MOST_HEADINGS, Document, Heading, Metadata
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.urls import MAX_URL_CHARS

# Absolute links and the indentation of deep lists can make a small page a very long text.
_LONGEST_TEXT_CHARS = 30_000_000
_LONGEST_NAME_CHARS = 500
_LONGEST_LANGUAGE_CHARS = 35
_MOST_ANCHORS = 32
_MOST_PLACES = 20_000
_REST_OF_PAGE = "Rest of the page"


def within_limits(document: Document) -> Document:
    """The text is never cut. Raises `too_large` if it is too long to pass on."""
    chars = max(len(document.text), len(document.raw_html or ""))
    if chars > _LONGEST_TEXT_CHARS:
        raise RefdeskError(
            Code.TOO_LARGE,
            f"The page converts to {chars:,} characters, over the limit of "
            f"{_LONGEST_TEXT_CHARS:,}. Try preserve_links: false, or use another source.",
        )
    headings = tuple(map(_bounded_heading, document.headings[:MOST_HEADINGS]))
    warnings = document.warnings
    if len(document.headings) > MOST_HEADINGS:
        offset = document.headings[MOST_HEADINGS].offset
        # Without it, all the later text would seem to stand under the last heading that is kept.
        headings += (Heading(_REST_OF_PAGE, 1, offset),)
        warnings += (
            f"Only the page's first {MOST_HEADINGS:,} headings are sections, and these stop at "
            f"offset {offset}. Read what follows with 'query', 'offset' or the section "
            f'"{_REST_OF_PAGE}".',
        )
    metadata = bounded_metadata(document.metadata)
    named = (x for x in document.places.items() if len(x[0]) <= _LONGEST_NAME_CHARS)
    places = dict(islice(named, _MOST_PLACES))
    return replace(document, metadata=metadata, headings=headings, warnings=warnings, places=places)


def bounded_metadata(metadata: Metadata) -> Metadata:
    """Part of a name is still of use, but part of an address or of a language tag would mislead."""
    return replace(
        metadata,
        title=_shortened(metadata.title),
        author=_shortened(metadata.author),
        language=metadata.language if len(metadata.language) <= _LONGEST_LANGUAGE_CHARS else "",
        url=metadata.url if len(metadata.url) <= MAX_URL_CHARS else "",
    )


def _bounded_heading(heading: Heading) -> Heading:
    anchors = [name for name in heading.anchors if len(name) <= _LONGEST_NAME_CHARS]
    kept = tuple(anchors[:_MOST_ANCHORS])
    return Heading(_shortened(heading.text), heading.level, heading.offset, kept, heading.end)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME_CHARS else name[: _LONGEST_NAME_CHARS - 1] + "…"
