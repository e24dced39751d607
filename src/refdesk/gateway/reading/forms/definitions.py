"""A function, a class or `Type.Method` in source code."""

import re
from collections.abc import Sequence
from dataclasses import replace

from refdesk.common.document import Document, Heading, unpack_headings
from refdesk.common.threads import checkpoint
from refdesk.gateway.reading.forms.paths import (
    Path,
    ending_with,
    named_headings,
    nearest,
    paths_of,
    split_ordinal,
    unquoted,
)
from refdesk.gateway.reading.sections import SUGGESTIONS, Section, no_section
from refdesk.gateway.reading.signatures import declared_path

_SEPARATOR = re.compile(r"\s*(?:\.prototype\.|::|->|\.|(?<=\w)#| > )\s*")
_GO_RECEIVER = re.compile(r"^(?:func )?\((?:\w+ )?\*?(\w+)(?:\[.*?\])?\)[. ]?|^\*")
_KEYWORDS = re.compile(
    r"^(?:(?:export|default|pub|public|static|async|def|fn|func|function|class|struct|union|enum"
    r"|trait|interface|type|const|var|let|mod) +)+"
)


def definition_section(document: Document, name: str) -> Section:
    """Overloads that follow each other come together. Raises `not_found` with near names."""
    headings = unpack_headings(document.structure) if document.structure else document.headings
    paths = list(paths_of(headings))
    named = named_headings(paths, document.syntax)
    asked, ordinal = split_ordinal(unquoted(name))
    spelled = f"{asked} #{ordinal}" if ordinal > 1 else asked
    numbers = [number for number, heading in enumerate(named) if heading.text == spelled]
    if not ordinal:
        numbers = list(dict.fromkeys(numbers + _matches(paths, asked, fold=False)))
        numbers = numbers or _matches(paths, asked, fold=True)
    if not numbers:
        is_path = bool(_SEPARATOR.search(asked))
        choices = {x.text: (x if is_path else y).text for x, y in zip(named, headings, strict=True)}
        raise no_section(name, nearest(asked, choices))
    first = named[numbers[0]]
    end = _end_of_overloads(headings, numbers)
    others = [named[x] for x in numbers if not first.offset <= named[x].offset < end]
    heading = replace(first, end=end)
    return Section(heading, first.offset, end, tuple(others[: SUGGESTIONS * 2]))


def _matches(paths: Sequence[Path], name: str, fold: bool) -> list[int]:
    """The outermost first. A Rust type comes before its `impl` blocks."""
    numbers = ending_with(paths, name, fold)
    parts = [part.casefold() if fold else part for part in _parts(name)]
    for number, path in enumerate(paths):
        if parts and _answers_to(path, parts, fold):
            numbers.append(number)
        checkpoint()
    return sorted(set(numbers), key=lambda x: (len(paths[x]), _is_impl(paths[x][-1]), x))


def _parts(name: str) -> list[str]:
    name = _KEYWORDS.sub("", _GO_RECEIVER.sub(lambda x: f"{x[1]}." if x[1] else "", name))
    if "(" in name and "operator" not in name:
        return declared_path(name)
    return _SEPARATOR.split(re.sub(r"(?<=\w)(?:<[\w, ]+>|!$)", "", name))


def _answers_to(path: Path, parts: list[str], fold: bool) -> bool:
    """Whether the innermost headings of `path` spell `parts`, each by any of its names."""
    if not path:
        return False
    for name in (path[-1].text, *path[-1].anchors):
        name = name.casefold() if fold else name
        if not name.endswith(parts[-1]):
            continue
        own = _SEPARATOR.split(name)
        if own[-len(parts) :] == parts:
            return True
        if parts[-len(own) :] == own and _answers_to(path[:-1], parts[: -len(own)], fold):
            return True
    return False


def _is_impl(heading: Heading) -> bool:
    return heading.text.startswith("impl ")


def _end_of_overloads(headings: Sequence[Heading], numbers: list[int]) -> int:
    first, wanted = headings[numbers[0]], set(numbers)
    end = first.end or 0
    for number in range(numbers[0] + 1, len(headings)):
        heading = headings[number]
        if heading.level > first.level:
            continue
        if number not in wanted or (heading.text, heading.level) != (first.text, first.level):
            break
        end = heading.end or end
    return end
