"""Read from a page's HTML what its Markdown must hold."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import lxml.html
from lxml.html import HtmlElement

from benchmarks.manuals.markup import HEADINGS, Generator, Markup, select
from benchmarks.manuals.text import HtmlText, trimmed

_LANDMARK_CHARS = 60
_PARSER = lxml.html.HTMLParser(remove_comments=True, remove_pis=True, encoding="utf-8")
_SPACES = re.compile(r"[ \t\r\n]+")
_LINE_BREAK = "\ue000"


class Kind(StrEnum):
    SIGNATURE = "signature"
    DEPRECATION = "deprecation"
    VERSION = "version"
    ANCHOR = "anchor"
    CODE = "code"


@dataclass(frozen=True, eq=False)
class Entry:
    """An entry, or a mere heading. Its text is squeezed, and spans count in the page's text."""

    span: range
    name: str
    signature: str
    # The start and the end of its description.
    description: tuple[str, ...]
    description_start: int
    anchors: tuple[str, ...]
    # How much text may come before its name: a label, or the terms that share its description.
    lead_chars: int
    shown: str


class Note(NamedTuple):
    """A deprecation note or a version label. `entry` numbers the last one to start before it."""

    kind: Kind
    pieces: tuple[str, ...]
    entry: int
    is_inside: bool
    precedes_description: bool
    shown: str


class Code(NamedTuple):
    text: str
    in_cell: bool


class Expected(NamedTuple):
    entries: list[Entry]
    notes: list[Note]
    code: list[Code]
    text: str
    prose: str


def read_page(html: str, generator: Generator) -> Expected:
    root = lxml.html.document_fromstring(html.encode(), parser=_PARSER)
    controls = select(root, f"script, style, button, {generator.controls}".rstrip(", "))
    for control in controls:
        control.text, control[:] = None, []
    bodies = _outermost(select(root, generator.body))
    markups = [markup for body in bodies for markup in generator.entries(body)]
    kinds = {
        element: kind
        for kind, selector in (
            (Kind.VERSION, generator.versions),
            (Kind.DEPRECATION, generator.deprecations),
        )
        for body in bodies
        for element in _outermost(select(body, selector))
    }
    text = HtmlText(root, {*controls, *kinds, *select(root, generator.lines)})
    noted = {element: text.span(_with_value(element)) for element in kinds}
    in_notes = {position for span in noted.values() for position in span}
    entries = [
        entry
        for markup in (*markups, *_other_headings(bodies, markups))
        if (entry := _entry(markup, text, in_notes))
    ]
    entries.sort(key=lambda entry: entry.span.start)
    starts = [entry.span.start for entry in entries]
    notes = []
    for element, span in noted.items():
        number = bisect_right(starts, span.start) - 1
        if pieces := tuple(map(text.of, text.pieces(span))):
            is_inside = number >= 0 and span.start in entries[number].span
            is_early = is_inside and span.stop <= entries[number].description_start
            shown = _shown(_with_value(element))
            notes.append(Note(kinds[element], pieces, number, is_inside, is_early, shown))
    signatures = {element for markup in markups for element in markup.signature}
    prose = " ".join(part for body in bodies for part in body.itertext())
    blocks = _outermost([block for body in bodies for block in select(body, generator.code)])
    code = [found for block in blocks if block not in signatures and (found := _code(block))]
    return Expected(entries, notes, code, text.text, prose)


def _outermost(elements: list[HtmlElement]) -> list[HtmlElement]:
    chosen = set(elements)
    return [element for element in elements if chosen.isdisjoint(element.iterancestors())]


def _with_value(label: HtmlElement) -> list[HtmlElement]:
    return [label, label.getnext()] if label.tag == "dt" else [label]


def _shown(elements: list[HtmlElement]) -> str:
    return " ".join(" ".join(element.text_content() for element in elements).split())


def _other_headings(bodies: list[HtmlElement], markups: list[Markup]) -> Iterator[Markup]:
    """Headings between entries also tell what a note belongs to."""
    taken = {part for markup in markups for part in markup.parts}
    for body in bodies:
        for heading in body.iter(*HEADINGS):
            if taken.isdisjoint([heading, *heading.iterancestors()]):
                first_block = heading.getnext()
                yield Markup([heading, heading if first_block is None else first_block], [heading])


def _entry(markup: Markup, text: HtmlText, in_notes: set[int]) -> Entry | None:
    span = text.span([*markup.parts])
    names = text.pieces(text.span([*markup.name])) if markup.name else []
    heads = [*names[:1], *(text.spans[element] for element in markup.signature)]
    if not any(heads):
        return None
    after_head = heads[-1].stop if markup.last_term is None else text.spans[markup.last_term].stop
    pieces = [
        piece
        for piece in text.pieces(range(after_head, span.stop))
        if piece.start not in in_notes and _is_landmark(text.of(piece))
    ]
    description = [text.of(piece)[:_LANDMARK_CHARS] for piece in pieces[:1]]
    description += [text.of(piece)[-_LANDMARK_CHARS:] for piece in pieces[1:][-1:]]
    if len(pieces) == 1 and len(pieces[0]) > _LANDMARK_CHARS:
        description.append(text.of(pieces[0])[_LANDMARK_CHARS:][-_LANDMARK_CHARS:])
    first = span if markup.first_term is None else text.spans[markup.first_term]
    return Entry(
        span,
        name=text.of(names[0])[:_LANDMARK_CHARS] if names else "",
        signature="".join(text.of(text.spans[element]) for element in markup.signature),
        description=tuple(description),
        description_start=pieces[0].start if pieces else 0,
        # An id that a page repeats leads to its first use.
        anchors=tuple(x for x in dict.fromkeys(markup.anchors) if text.targets[x] >= span.start),
        lead_chars=heads[0].start - first.start,
        shown=_shown([*(markup.signature or markup.name)]),
    )


def _is_landmark(piece: str) -> bool:
    """Words will do, but not TeX, whose delimiters Markdown may write differently."""
    return sum(map(str.isalpha, piece[:30])) > 3 and "\\" not in piece


def _code(block: HtmlElement) -> Code | None:
    for line_break in block.iter("br"):
        line_break.text = _LINE_BREAK
    if block.tag == "pre" or block.getparent().tag == "pre":
        text = block.text_content().replace(_LINE_BREAK, "\n")
    elif lines := select(block, "div.line"):
        text = "\n".join(line.text_content() for line in lines)
    elif block.getparent().text_content().strip() != block.text_content().strip():
        return None
    elif select(block, ".indent"):
        # Only the style sheet knows how deep these lines are indented.
        return None
    else:
        flowing = _SPACES.sub(" ", block.text_content())
        text = "\n".join(line.strip(" ") for line in flowing.split(_LINE_BREAK))
    in_cell = next(block.iterancestors("td", "th"), None) is not None
    return Code(trimmed(text), in_cell) if text.strip() else None
