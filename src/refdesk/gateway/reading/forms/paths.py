"""Names each heading of source or data by its whole path, and finds one by such a name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from refdesk.common.data.openapi import METHODS, PATH_GROUPS, SCHEMA_GROUPS
from refdesk.common.document import Document, Heading
from refdesk.common.threads import checkpoint
from refdesk.gateway.reading.outline import PathHeading
from refdesk.gateway.reading.sections import SUGGESTIONS
from refdesk.text.headings import ELLIPSIS, PATH_SEPARATOR, shortened

Path = tuple[Heading, ...]

_IDENTIFIER = re.compile(r"[\w$.]+")
_ORDINAL = re.compile(r"(.+) #([1-9]\d{0,5})", re.S)
_LONGEST_NAME_CHARS = 600
_OPERATIONS_THAT_FIT = 50
_OPERATION = re.compile(rf"(?:{'|'.join(METHODS).upper()}) \S")


def paths_of(headings: Iterable[Heading]) -> Iterator[Path]:
    """Each heading, after those that it is under."""
    path: Path = ()
    for heading in headings:
        path = (*path[: heading.level - 1], heading)
        checkpoint()
        yield path


def is_operation(path: Path) -> bool:
    return len(path) == 2 and path[0].text in PATH_GROUPS and bool(_OPERATION.match(path[1].text))


def _name_of(path: Path, syntax: str) -> str:
    """As in `Kettle.boil`, `POST /pets` and `components > schemas > Pet`."""
    if is_operation(path):
        return path[-1].text
    if is_operation(path[:2]):
        path = path[1:]
    texts = [shortened(heading.text) for heading in path]
    is_dotted = syntax not in ("json", "yaml") and all(map(_IDENTIFIER.fullmatch, texts))
    return ("." if is_dotted else PATH_SEPARATOR).join(texts)


def named_headings(paths: Iterable[Path], syntax: str) -> list[Heading]:
    """The last heading of each path, with a text that selects it alone."""
    seen: Counter[str] = Counter()
    named: list[Heading] = []
    for path in paths:
        checkpoint()
        name = _name_of(path, syntax)
        seen[name] += 1
        text = f"{name} #{seen[name]}" if seen[name] > 1 else name
        named.append(PathHeading(text, path[-1].level, path[-1].offset, (), path[-1].end))
    return named


def outline_headings(document: Document, start: int, end: int) -> list[Heading]:
    """Those from `start` to `end`. In OpenAPI, operations and schemas outrank other nodes."""
    paths = list(paths_of(document.headings))
    named = named_headings(paths, document.syntax)
    operations = sum(map(is_operation, paths)) if document.syntax in ("json", "yaml") else 0
    # Schemas share the room with the operations only if those cannot all be shown anyway.
    schema_level = 2 if operations > _OPERATIONS_THAT_FIT else 3
    within = []
    for heading, path in zip(named, paths, strict=True):
        if not start <= heading.offset < end or len(heading.text) > _LONGEST_NAME_CHARS:
            continue
        if operations and len(path) > 1:
            is_schema = tuple(x.text for x in path[:-1]) in SCHEMA_GROUPS
            level = 2 if is_operation(path) else schema_level if is_schema else len(path) + 2
            heading = replace(heading, level=level)
        within.append(heading)
    return within


def unquoted(name: str) -> str:
    return re.sub(r"^`([^`]+)`$", r"\1", name.strip())


def split_ordinal(name: str) -> tuple[str, int]:
    """`init #2` is the second `init`. The number is 0 if there is none."""
    found = _ORDINAL.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, 0)


def ending_with(paths: Sequence[Path], name: str, fold: bool = False) -> list[int]:
    """The numbers of the paths that end as `name`, such as `Pet > properties`, spells them."""
    wanted = name.casefold() if fold else name
    count, is_shortened = name.count(PATH_SEPARATOR) + 1, ELLIPSIS in name
    numbers = []
    for number, path in enumerate(paths):
        texts = [shortened(x.text) if is_shortened else x.text for x in path[-count:]]
        spelled = PATH_SEPARATOR.join(texts)
        spelled = spelled.casefold() if fold else spelled
        # A key may itself contain the separator.
        if spelled == wanted or spelled.endswith(PATH_SEPARATOR + wanted):
            numbers.append(number)
        checkpoint()
    return numbers


def nearest(name: str, choices: dict[str, str]) -> list[str]:
    """The keys of `choices` whose values are most like `name`."""
    from rapidfuzz import fuzz, process, utils  # noqa: PLC0415 - it would delay `tools/list`.

    found = process.extract(
        name[:_LONGEST_NAME_CHARS],
        choices,
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=SUGGESTIONS,
    )
    return [key for _, _, key in found]
