"""Find the sections of a document that is laid out as plain text, such as an RFC."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from turbohtml import Element, Text

from refdesk.extractor.convert.numbered_sections import numbered_titles, section_anchor
from refdesk.extractor.convert.tags import CODE_LANGUAGE

_SHORTEST_DOCUMENT_CHARS = 1000
_LEAST_SHARE = 0.6
_GAP = "\n\n"
_TITLE_END = re.compile(r"\n(?![ \xa0]{4,20}\S.*\n\n)|\Z")


def split_numbered_sections(body: Element) -> None:
    """Make a heading of each numbered title, and leave the text between them as it is."""
    blocks = [block for block in body.iter_elements("pre") if not block.attr(CODE_LANGUAGE)]
    texts = [block.text for block in blocks]
    whole = _GAP.join(texts)
    if len(whole) < _SHORTEST_DOCUMENT_CHARS or not (titles := list(numbered_titles(whole))):
        return
    if len(whole) < _LEAST_SHARE * sum(map(len, body.stripped_strings)):
        return
    # Such anchors were brought out of the blocks, and no longer stand at their titles.
    anchors = {section_anchor(title) for *_, title in titles}
    for anchor in body.select("a[id]:empty"):
        if anchor.attr("id") in anchors:
            anchor.extract()
    starts = [0, *accumulate(len(text) + len(_GAP) for text in texts)]
    by_block = defaultdict(list)
    for offset, level, title in titles:
        number = bisect_right(starts, offset) - 1
        by_block[number].append((offset - starts[number], level, title))
    for number, own in by_block.items():
        blocks[number].replace_with(*_split(texts[number], own))


def _split(text: str, titles: list[tuple[int, int, str]]) -> list[Element]:
    parts = []
    position = 0
    for offset, level, title in titles:
        heading = Element(f"h{min(level + 1, 6)}", {"id": section_anchor(title)}, [Text(title)])
        parts += [Element("pre", None, [Text(text[position:offset])]), heading]
        end = _TITLE_END.search(text, offset)
        position = end.start() if end else len(text)
    return [*parts, Element("pre", None, [Text(text[position:])])]
