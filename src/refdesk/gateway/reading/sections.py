"""Finds the part of a page that a heading or a URL's fragment names."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz

from refdesk.common.document import MOST_HEADINGS, Document, Heading
from refdesk.common.errors import Code, RefdeskError
from refdesk.gateway.reading.accents import unaccented
from refdesk.gateway.reading.outline import ELLIPSIS, shortened
from refdesk.gateway.reading.pace import Pace

PATH_SEPARATOR = " > "
_SUGGESTIONS = 5
_LONGEST_NAME_CHARS = 300
_NUMBERING = re.compile(r"^\W*+(?:[A-Z]\.|\d++[.)]?)(?:\d++\.?)*+\s+")
_VERSION_MARK = re.compile(r"\bv(?=\d+\.\d)")
# The name in a signature: `mkdir` in `os.mkdir(path)` and in `func (f *File) mkdir(path)`.
_CALLED_NAME = re.compile(r"(?<![\w$])(?<![\w$]\.)(?<![\w$]::)([\w$]++(?:(?:\.|::)[\w$]++)*+)\(")


class Section(NamedTuple):
    """`heading` is None for the whole page. `namesakes` also answer to the name asked for."""

    heading: Heading | None
    start: int
    end: int
    namesakes: tuple[Heading, ...] = ()


def whole_page(document: Document) -> Section:
    return Section(None, 0, len(document.text))


def encloses(outer: Heading, inner: Heading) -> bool:
    """Whether `inner` is under `outer`, given that no heading between them has ended `outer`."""
    if outer.end is not None:
        return inner.offset < outer.end and inner.end != outer.end
    return outer.level < inner.level or inner.end is not None


async def section_at_fragment(document: Document, fragment: str) -> Section:
    """The whole page, unless `fragment` is a heading's anchor or spells its text."""
    anchor = unquote(fragment).partition(":~:")[0]
    folded = _folded(anchor)
    # Single-page sites keep their route in the fragment.
    if not folded or anchor.startswith(("/", "!")):
        return whole_page(document)
    tests: list[Callable[[Heading], bool]] = [
        lambda heading: anchor in heading.anchors or fragment in heading.anchors,
        lambda heading: any(
            _folded(name.removeprefix("user-content-")) == folded for name in heading.anchors
        ),
        *_text_tests(anchor),
    ]
    numbers = await _first_to_match(document.headings, range(len(document.headings)), tests)
    return _section(document, numbers[:1]) if numbers else whole_page(document)


async def section_named(document: Document, name: str) -> Section:
    """`name` may be a path, as in "Options > timeout". Raises `not_found` with near names."""
    headings = document.headings
    everywhere = range(len(headings))
    numbers = await _first_to_match(headings, everywhere, _tests_for(name))
    if not numbers and PATH_SEPARATOR in name:
        numbers = await _follow_path(document, name.split(PATH_SEPARATOR))
    if not numbers:
        raise await _miss(headings, name)
    return _section(document, numbers)


async def _follow_path(document: Document, names: list[str]) -> list[int]:
    headings = document.headings
    candidates: Sequence[int] = range(len(headings))
    numbers: list[int] = []
    for name in names:
        numbers = await _first_to_match(headings, candidates, _tests_for(name))
        if not numbers:
            break
        candidates = [
            inner for outer in numbers[:_SUGGESTIONS] for inner in _numbers_under(headings, outer)
        ]
    return numbers


def _tests_for(name: str) -> list[Callable[[Heading], bool]]:
    """From the strictest to the most forgiving."""
    lower, folded = name.casefold(), _folded(name)
    tests: list[Callable[[Heading], bool]] = [
        lambda heading: heading.text == name,
        lambda heading: heading.text.casefold() == lower,
        lambda heading: name.removeprefix("#") in heading.anchors and not folded.isalpha(),
    ]
    if not folded:
        return tests
    words = _words(name)
    return [
        *tests,
        *_text_tests(name),
        lambda heading: folded in map(_folded, _called_names(heading.text)[:1]),
        lambda heading: folded in map(_folded, heading.anchors),
        lambda heading: folded in map(_folded, _called_names(heading.text)[1:]),
        lambda heading: name.endswith(ELLIPSIS) and _folded(heading.text).startswith(folded),
        lambda heading: _words(heading.text)[: len(words)] == words,
        lambda heading: _words(_NUMBERING.sub("", heading.text))[: len(words)] == words,
    ]


def _text_tests(name: str) -> list[Callable[[Heading], bool]]:
    """Words come before bare letters, by which "Version 12" would be "Version 1.2"."""
    words, folded = _words(name), _folded(name)
    return [
        lambda heading: _words(heading.text) == words,
        lambda heading: _folded(heading.text) == folded,
        lambda heading: _folded(_NUMBERING.sub("", heading.text)) == folded,
    ]


async def _first_to_match(
    headings: Sequence[Heading], numbers: Sequence[int], tests: list[Callable[[Heading], bool]]
) -> list[int]:
    """The headings that pass the first test that any passes."""
    pace = Pace()
    for test in tests:
        passed = []
        for number in numbers:
            if test(headings[number]):
                passed.append(number)
            if pace.is_due():
                await pace.pause()
        if passed:
            return passed
    return []


def _section(document: Document, numbers: list[int]) -> Section:
    headings = document.headings
    heading = headings[numbers[0]]
    after = _numbers_under(headings, numbers[0]).stop
    end = headings[after].offset if after < len(headings) else len(document.text)
    namesakes = tuple(headings[number] for number in numbers[1:_SUGGESTIONS])
    return Section(heading, heading.offset, heading.end or end, namesakes)


def _numbers_under(headings: Sequence[Heading], outer: int) -> range:
    for number, heading in enumerate(islice(headings, outer + 1, None), outer + 1):
        if not encloses(headings[outer], heading):
            return range(outer + 1, number)
    return range(outer + 1, len(headings))


async def _miss(headings: Sequence[Heading], name: str) -> RefdeskError:
    if not headings:
        message = "The page has no headings. Use 'query' to find a part of it."
        return RefdeskError(Code.NOT_FOUND, message)
    pace, wanted = Pace(), " ".join(_words(name))
    likeness: dict[str, float] = {}
    for heading in headings:
        words = " ".join(_words(heading.text))
        called = [fuzz.ratio(wanted, " ".join(_words(x))) for x in _called_names(heading.text)]
        whole = max([fuzz.ratio(wanted, words), *called])
        likeness[shortened(heading.text)] = whole + fuzz.partial_ratio(wanted, words) / 2
        if pace.is_due():
            await pace.pause()
    nearest = sorted(likeness, key=likeness.__getitem__, reverse=True)[:_SUGGESTIONS]
    listed = ", ".join(f'"{text}"' for text in nearest)
    message = (
        f"No section is named \"{shortened(name)}\". The nearest are {listed}. Or use 'query'."
    )
    if len(headings) > MOST_HEADINGS:
        message += f" Only the page's first {MOST_HEADINGS:,} headings can be named."
    return RefdeskError(Code.NOT_FOUND, message, {"suggestions": nearest})


def _called_names(text: str) -> list[str]:
    """The full name in a signature, and its last part."""
    called = _CALLED_NAME.search(text[:_LONGEST_NAME_CHARS])
    return [called[1], re.split(r"\.|::", called[1])[-1]] if called else []


def _words(text: str) -> list[str]:
    plain = unaccented(unicodedata.normalize("NFKC", text[:_LONGEST_NAME_CHARS]).casefold())
    return re.findall(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0eff])+", _VERSION_MARK.sub("", plain))


def _folded(text: str) -> str:
    return "".join(_words(text))
