"""Finds the part of a page that a heading, an anchor or a signature names."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from refdesk.common.document import MOST_HEADINGS, Document, Heading
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.threads import checkpoint
from refdesk.gateway.reading.names import (
    Test,
    exact_tests,
    letters_of,
    name_tests,
    opening_tests,
    text_tests,
    words_of,
)
from refdesk.gateway.reading.outline import PathHeading
from refdesk.gateway.reading.signatures import anchored_path, declared_path, split_path
from refdesk.text.headings import PATH_SEPARATOR, encloses, shortened

SUGGESTIONS = 5
_BELOW_ALL = 7
_DEEPEST_OWNER = 8
_IDENTIFIER = re.compile(r"[\w$]+")


class Excerpt(NamedTuple):
    """A stretch of the page. With `has_label`, its name is written above it."""

    name: str
    start: int
    end: int
    has_label: bool = False


class Section(NamedTuple):
    """`heading` is None for the whole page. `namesakes` also answer to the name asked for.

    `excerpts` are further parts of the section from elsewhere in the page. None of them overlap.
    """

    heading: Heading | None
    start: int
    end: int
    namesakes: tuple[Heading, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    warnings: tuple[str, ...] = ()


def whole_page(document: Document) -> Section:
    return Section(None, 0, len(document.text))


def named_span(name: str, start: int, end: int) -> Section:
    """A section that has no heading in the page."""
    return Section(PathHeading(name, _BELOW_ALL, start, (), end), start, end)


def section_at_fragment(document: Document, fragment: str) -> Section:
    """The whole page, unless `fragment` is an anchor or spells a heading's text."""
    anchor = unquote(fragment).partition(":~:")[0]
    folded = letters_of(anchor)
    # Single-page sites keep their route in the fragment.
    if not folded or anchor.startswith(("/", "!")):
        return whole_page(document)
    if place := _place(document, [anchor, fragment, f"user-content-{anchor}"]):
        return place
    tests: list[Test] = [
        lambda heading: anchor in heading.anchors or fragment in heading.anchors,
        lambda heading: anchor in map(unquote, heading.anchors),
        lambda heading: any(
            letters_of(name.removeprefix("user-content-")) == folded for name in heading.anchors
        ),
        *text_tests(anchor),
    ]
    numbers = _first_to_match(document.headings, range(len(document.headings)), tests)
    if numbers:
        return _section(document, numbers[:1])
    return _place_in_any_case(document, anchor) or whole_page(document)


def section_named(document: Document, name: str) -> Section:
    """`name` may be a path, as in "Options > timeout". Raises `not_found` with near names."""
    headings = document.headings
    everywhere = range(len(headings))
    anchor = name.removeprefix("#")
    numbers = _first_to_match(headings, everywhere, exact_tests(name))
    # A plain word is more often meant for a heading than for an id that happens to spell it.
    place = None if numbers else _place(document, [anchor]) or _place_in_any_case(document, anchor)
    if place and not name.isalpha():
        return place
    numbers = numbers or _first_to_match(headings, everywhere, name_tests(name))
    numbers = numbers or _members_named(document, name)
    if not numbers and (place := place or _place_of_member(document, name)):
        return place
    numbers = numbers or _first_to_match(headings, everywhere, opening_tests(name))
    if not numbers and PATH_SEPARATOR in name:
        numbers = _follow_path(document, name.split(PATH_SEPARATOR))
    if not numbers:
        raise _miss(headings, name)
    return _section(document, numbers)


def _place(document: Document, anchors: list[str]) -> Section | None:
    for anchor in anchors:
        if anchor in document.places:
            start, end = document.places[anchor]
            return Section(Heading(anchor, _BELOW_ALL, start, (anchor,), end), start, end)
    return None


def _place_in_any_case(document: Document, anchor: str) -> Section | None:
    """None if a heading has the anchor just as it is spelled, as `Map` may beside `map`."""
    lower = anchor.casefold()
    names = [name for name in document.places if name.casefold() == lower]
    if names and any(anchor in heading.anchors for heading in document.headings):
        return None
    return _place(document, names)


def _place_of_member(document: Document, name: str) -> Section | None:
    """For `boil` where only an anchor, `pkg.Kettle.boil`, names it, and no other could be meant."""
    path = split_path(name)
    named = [x for x in document.places if path and path[-1] in x]
    named = [x for x in named if anchored_path(x)[-len(path) :] == path]
    return _place(document, named) if len({document.places[x] for x in named}) == 1 else None


def _members_named(document: Document, name: str) -> list[int]:
    """For `Kettle.boil` where the signature says only `boil`, and a heading above it `Kettle`."""
    path = split_path(name)
    if len(path) < 2:
        return []
    owner, member = letters_of(path[-2]), path[-1].casefold()
    numbers: list[int] = []
    above: list[Heading] = []
    for number, heading in enumerate(document.headings):
        while above and not encloses(above[-1], heading):
            above.pop()
        if [part.casefold() for part in declared_path(heading.text)] == [member]:
            # An entry within another belongs to that one, whatever the page's title says.
            outer = above[-1:] if above and above[-1].end else above
            titles = [_own_name(each) for each in outer] or [document.metadata.title]
            if any(owner in map(letters_of, _IDENTIFIER.findall(title)) for title in titles):
                numbers.append(number)
        above = [*above[-_DEEPEST_OWNER:], heading]
        checkpoint()
    return numbers


def _own_name(heading: Heading) -> str:
    """A class's signature also names its module, its bases and the types of its parameters."""
    path = declared_path(heading.text) if heading.end else []
    return path[-1] if path else heading.text


def _follow_path(document: Document, names: list[str]) -> list[int]:
    headings = document.headings
    candidates: Sequence[int] = range(len(headings))
    numbers: list[int] = []
    for name in names:
        tests = exact_tests(name) + name_tests(name) + opening_tests(name)
        numbers = _first_to_match(headings, candidates, tests)
        if not numbers:
            break
        candidates = [
            inner for outer in numbers[:SUGGESTIONS] for inner in _numbers_under(headings, outer)
        ]
    return numbers


def _first_to_match(
    headings: Sequence[Heading], numbers: Sequence[int], tests: list[Test]
) -> list[int]:
    """The headings that pass the first test that any passes."""
    for test in tests:
        passed = []
        for number in numbers:
            if test(headings[number]):
                passed.append(number)
            checkpoint()
        if passed:
            return passed
    return []


def _section(document: Document, numbers: list[int]) -> Section:
    headings = document.headings
    heading = headings[numbers[0]]
    after = _numbers_under(headings, numbers[0]).stop
    end = headings[after].offset if after < len(headings) else len(document.text)
    # Stacked signatures share one description, which the heading's own anchor reaches.
    start, reach = document.places.get("".join(heading.anchors[:1]), (0, 0))
    end = max(end, reach) if start == heading.offset else end
    namesakes = tuple(headings[number] for number in numbers[1:SUGGESTIONS])
    return Section(heading, heading.offset, heading.end or end, namesakes)


def _numbers_under(headings: Sequence[Heading], outer: int) -> range:
    for number, heading in enumerate(islice(headings, outer + 1, None), outer + 1):
        if not encloses(headings[outer], heading):
            return range(outer + 1, number)
    return range(outer + 1, len(headings))


def _miss(headings: Sequence[Heading], name: str) -> RefdeskError:
    if not headings:
        message = "The page has no headings. Use 'query' to find a part of it."
        return RefdeskError(Code.NOT_FOUND, message)
    from rapidfuzz import fuzz  # noqa: PLC0415 - it would delay `tools/list`.

    wanted = " ".join(words_of(name))
    likeness: dict[str, float] = {}
    for heading in headings:
        words = " ".join(words_of(heading.text))
        path = declared_path(heading.text)
        called = [fuzz.ratio(wanted, " ".join(words_of(".".join(x)))) for x in (path, path[-1:])]
        whole = max([fuzz.ratio(wanted, words), *called])
        likeness[shortened(heading.text)] = whole + fuzz.partial_ratio(wanted, words) / 2
        checkpoint()
    nearest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:SUGGESTIONS]
    limit = f" Only the page's first {MOST_HEADINGS:,} headings can be named."
    return no_section(name, nearest, limit if len(headings) > MOST_HEADINGS else "")


def no_section(name: str, suggestions: list[str], note: str = "") -> RefdeskError:
    listed = ", ".join(f'"{text}"' for text in suggestions)
    near = f"The nearest are {listed}. Or use" if suggestions else "Use"
    message = f"No section is named \"{shortened(name)}\". {near} 'query'.{note}"
    return RefdeskError(Code.NOT_FOUND, message, {"suggestions": suggestions})
