"""Makes headings of the definitions in source code."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, pairwise

from refdesk.common.document import MOST_HEADINGS, Document, Heading, pack_headings
from refdesk.extractor.convert.structure.definitions import Definition, find_definitions
from refdesk.extractor.convert.structure.syntax_tree import TooComplex

_DEEPEST = 24
_TOO_COMPLEX = (
    "The file is too complex to parse, so it has no outline. Use 'query', or lines as 'section'."
)


def convert_code(text: str, syntax: str) -> Document:
    source = text.encode(errors="replace")
    try:
        definitions = find_definitions(source, syntax)
    except TooComplex:
        return Document(text, warnings=(_TOO_COMPLEX,), syntax=syntax)
    defined = {x.names[0] for x in definitions if not x.is_prototype}
    # In C++ a function of the same name may be another overload.
    kept = [
        x for x in definitions if not (syntax == "c" and x.is_prototype and x.names[0] in defined)
    ]
    headings = _in_characters(list(_nested(kept)), source)
    if len(headings) <= MOST_HEADINGS:
        return Document(text, headings=tuple(headings), syntax=syntax)
    # A definition is longer than those inside it, so the longest ones still nest.
    longest = nlargest(MOST_HEADINGS, headings, key=lambda x: (x.end or 0) - x.offset)
    listed = tuple(sorted(longest, key=lambda x: (x.offset, x.level)))
    return Document(text, headings=listed, syntax=syntax, structure=pack_headings(headings))


def _nested(definitions: list[Definition]) -> Iterator[tuple[Definition, int]]:
    """Each with its level. Lines that two of them claim go to the first."""
    ends: list[int] = []
    for definition in sorted(definitions, key=lambda x: (x.start, -x.end)):
        start, end = definition.start, definition.end
        while ends and end > ends[-1]:
            start = max(start, ends.pop())
        if len(ends) < _DEEPEST:
            ends.append(end)
            yield Definition(start, *definition[1:]), len(ends)


def _in_characters(nested: Sequence[tuple[Definition, int]], source: bytes) -> list[Heading]:
    offsets = sorted({0, *(x.start for x, _ in nested), *(x.end for x, _ in nested)})
    lengths = (len(source[start:end].decode(errors="ignore")) for start, end in pairwise(offsets))
    chars = dict(zip(offsets, accumulate(lengths, initial=0), strict=True))
    return [
        Heading(x.names[0], level, chars[x.start], tuple(x.names[1:]), chars[x.end])
        for x, level in nested
    ]
