"""Remove from the tree what was not chosen."""

from refdesk.extractor.convert.content.choice import Choice


def prune(choice: Choice) -> None:
    layout, keep = choice.layout, choice.keep.tolist()
    is_kept = (choice.geometry.per_box(choice.keep) > 0).tolist()
    for filler, box, following in layout.fillers:
        if is_kept[box] and filler.tag not in ("td", "th", "br"):
            # An image or anchor goes with the text after it, or at a box's end, with that before.
            if not keep[min(following, layout.boxes[box].end - 1)]:
                filler.extract()
    for block, is_chosen in zip(layout.blocks, keep, strict=True):
        if not is_chosen and is_kept[block.box]:
            for node in block.nodes:
                node.extract()
    for inner, has_content in zip(layout.boxes[1:], is_kept[1:], strict=True):
        if not has_content and is_kept[inner.parent]:
            # Emptied, not removed, so that the text on its two sides does not run together.
            inner.element.clear()
            inner.element.attrs.clear()
