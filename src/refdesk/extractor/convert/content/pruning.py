"""Remove from the tree what was not chosen."""

from turbohtml import Element

from refdesk.extractor.convert.content.choice import Choice
from refdesk.extractor.convert.tags import BLOCKS


def prune(choice: Choice) -> None:
    layout, keep = choice.layout, choice.keep.tolist()
    is_kept = (choice.geometry.per_box(choice.keep) > 0).tolist()
    for filler, box, following in layout.fillers:
        # An image or anchor goes with the text after it, or at a box's end, with that before.
        is_dropped = is_kept[box] and not keep[min(following, layout.boxes[box].end - 1)]
        if is_dropped and filler.tag not in ("td", "th", "br"):
            filler.extract()
    for block, is_chosen in zip(layout.blocks, keep, strict=True):
        if not is_chosen and is_kept[block.box]:
            for node in block.nodes:
                node.extract()
    for inner, has_content in zip(layout.boxes[1:], is_kept[1:], strict=True):
        if not has_content and is_kept[inner.parent]:
            _remove(inner.element)


def _remove(box: Element) -> None:
    """An empty box stays where a cell holds its column, or text on both sides would join."""
    before = box.previous_sibling
    if box.tag in ("td", "th"):
        box.clear()
    elif before is None or (isinstance(before, Element) and before.tag in BLOCKS):
        box.extract()
    else:
        box.replace_with(Element("div"))
