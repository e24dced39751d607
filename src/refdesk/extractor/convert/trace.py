"""Shows which step of conversion removed which text from a saved page, and why.

For maintainers: `python -m refdesk.extractor.convert.trace FILE [URL]`.
"""

import argparse
import inspect
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from turbohtml import Element, Text

from refdesk.common.document import Style
from refdesk.common.errors import RefdeskError
from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.cues import BIT
from refdesk.extractor.convert.content.layout import Layout
from refdesk.extractor.convert.page import convert_page
from refdesk.extractor.convert.parsing import parse_page
from refdesk.extractor.media import Format, Media

_NEVER_SHOWN = ("script", "style")


class Removal(NamedTuple):
    """`rule` is the first line of the step's docstring, and `evidence` what it had to go on."""

    step: str
    rule: str
    text: str
    evidence: str


class _Piece(NamedTuple):
    node: Text
    block: int
    place: str


class _Trace:
    """Compares the page after each step with the page before it, so no step has to report."""

    def __init__(self, body: Element) -> None:
        self._pieces = _pieces_of(body)
        self.edited_out: list[Removal] = []
        # By block. A later step may keep what an earlier one dropped.
        self.not_chosen: dict[int, Removal] = {}

    def after_step(self, step: Any, state: Element | Choice) -> None:
        name, rule = step.__name__, (inspect.getdoc(step) or "").partition("\n")[0]
        if isinstance(state, Element):
            self._compare_tree(name, rule, state)
            return
        for number, block in enumerate(state.layout.blocks):
            if state.keep[number]:
                self.not_chosen.pop(number, None)
            elif number not in self.not_chosen:
                self.not_chosen[number] = Removal(name, rule, block.text, _evidence(state, number))

    def _compare_tree(self, name: str, rule: str, body: Element) -> None:
        before, self._pieces = self._pieces, _pieces_of(body)
        old, new = ({piece.node for piece in pieces} for pieces in (before, self._pieces))
        # Some steps rebuild an element, and its text then lives on in new nodes.
        rebuilt = "".join(_unspaced(piece.node) for piece in self._pieces if piece.node not in old)
        lost = [x for x in before if x.node not in new and _unspaced(x.node) not in rebuilt]
        for _, group in groupby(lost, lambda piece: piece.block):
            pieces = list(group)
            text = " ".join(word for piece in pieces for word in piece.node.data.split())
            self.edited_out.append(Removal(name, rule, text, f"in {pieces[0].place}"))


def removals(html: bytes, url: str) -> list[Removal]:
    page = parse_page(Media(html, "text/html"))
    trace = _Trace(page.select_one("body") or Element("body"))
    convert_page(page, url, Style(), after_step=trace.after_step)
    return [*trace.edited_out, *trace.not_chosen.values()]


def _pieces_of(body: Element) -> list[_Piece]:
    return [
        _Piece(node, number, _place(node))
        for number, block in enumerate(Layout(body).blocks)
        for node in block.nodes
        if isinstance(node.parent, Element) and node.parent.tag not in _NEVER_SHOWN
    ]


def _unspaced(node: Text) -> str:
    return "".join(node.data.split())


def _place(node: Text) -> str:
    """The nearest elements around `node`, as a selector."""
    around = [each for each in node.ancestors if isinstance(each, Element)][:4]
    names = ([each.tag, *(each.attr("class") or "").split()[:3]] for each in reversed(around))
    return " > ".join(map(".".join, names))


def _evidence(choice: Choice, number: int) -> str:
    block = choice.layout.blocks[number]
    cues, box = block.cues, block.box
    while box:
        cues, box = cues | choice.layout.boxes[box].cues, choice.layout.boxes[box].parent
    named = ", ".join(cue for cue, bit in BIT.items() if cues & bit) or "none"
    score = f"probability {choice.probability[number]:.2f}"
    return f"in {_place(block.nodes[0])}; {score}; class names suggest: {named}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("url", nargs="?", default="", help="its address, which can sway the choice")
    arguments = parser.parse_args()
    try:
        html = arguments.file.read_bytes()
        if (kind := Media(html, "text/html").format()) is not Format.HTML:
            parser.error(f"only HTML can be traced, and this is a {kind.name} file")
    except (OSError, RefdeskError) as error:
        parser.error(str(error))
    found = removals(html, arguments.url)
    for (step, rule), group in groupby(found, lambda removal: removal[:2]):
        print(f"{step}: {rule}")
        for removal in group:
            print(f"  {removal.text[:200]!r}\n      {repr(removal.evidence)[1:-1]}")


if __name__ == "__main__":
    main()
