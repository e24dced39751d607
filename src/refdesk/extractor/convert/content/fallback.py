"""Ask readability-lxml about the pages on which the classifier is lost."""

import copy

import turbohtml

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.content.layout import Layout

# Chosen by cross-validation: `python -m benchmarks.extraction fallback` prints the grid.
UNSURE_BELOW_F1 = 0.4
ALMOST_NOTHING_CHARS = 800
# Readability's time grows faster than the page.
_MOST_BOXES = 1500
_LEAST_PROSE_LEFT_OUT = 500
_SCORED_ATTRIBUTES = frozenset({"class", "id", "itemprop"})


def fall_back_if_unsure(choice: Choice) -> None:
    if is_unsure(choice, UNSURE_BELOW_F1, ALMOST_NOTHING_CHARS):
        add_readability_blocks(choice)


def is_unsure(choice: Choice, below_f1: float, below_chars: int) -> bool:
    return (
        (choice.expected_f1 < below_f1 or choice.kept_size() < below_chars)
        and choice.geometry.prose[~choice.keep].sum() > _LEAST_PROSE_LEFT_OUT
        and len(choice.layout.boxes) <= _MOST_BOXES
    )


def add_readability_blocks(choice: Choice) -> None:
    """Its answer only picks among our own blocks, so the markup is still written faithfully."""
    from readability.readability import Document, Unparseable  # noqa: PLC0415 - rarely needed.

    try:
        summary = Document(_bare_html(choice.layout.boxes[0].element)).summary(html_partial=True)
    except Unparseable:
        return
    texts = {block.text for block in Layout(turbohtml.parse_fragment(summary)).blocks}
    choice.keep[[block.text in texts for block in choice.layout.blocks]] = True


def _bare_html(body: turbohtml.Element) -> str:
    """Readability would spend half of its time on making addresses and styles safe."""
    bare = copy.deepcopy(body)
    for element in bare.iter_elements():
        attributes = element.attrs
        for name in set(attributes) - _SCORED_ATTRIBUTES:
            del attributes[name]
    return bare.html
