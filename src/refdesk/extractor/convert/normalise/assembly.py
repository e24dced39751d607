"""Put the parts of a page where a browser shows them."""

from itertools import islice

from turbohtml import Comment, Element, Node

from refdesk.extractor.convert.tags import has_text

_MOST_PLACEHOLDER_NODES = 200
# No designer nests this many in a row, each at the end of the last.
_UNCLOSED = " > ".join(["div:last-child"] * 48)


def assemble(body: Element) -> None:
    """Put streamed React segments and shadow trees in place, and close what was left open."""
    parts = body.select(f'template, [hidden][id*="S:"], {_UNCLOSED}')
    templates = [part for part in parts if part.tag == "template"]
    slots = {slot.attr("id"): slot for slot in templates}
    for part in parts:
        if part.attr("hidden") is not None and "S:" in (part.attr("id") or ""):
            _place_segment(part, slots)
        elif part.tag == "div" and has_text(part):
            _close_run(part)
    for template in reversed(templates):
        if template.attr("shadowrootmode") in ("open", "closed"):
            _flatten_shadow_tree(template)


def _place_segment(segment: Element, slots: dict[str | None, Element]) -> None:
    del segment.attrs["hidden"]
    name = segment.attr("id") or ""
    boundary = slots.pop(name.replace("S:", "B:"), None)
    slot = boundary or slots.pop(name.replace("S:", "P:"), None)
    if slot is None or slot.parent is None or segment in slot.ancestors:
        return
    if boundary:
        _remove_placeholder(boundary)
    slot.replace_with(*segment.children)


def _remove_placeholder(boundary: Element) -> None:
    """React shows the nodes up to the comment `/$` until the segment arrives."""
    placeholder = []
    for node in islice(boundary.next_siblings, _MOST_PLACEHOLDER_NODES):
        if isinstance(node, Comment) and node.data == "/$":
            break
        if isinstance(node, Element) and node.tag == "template":
            return
        placeholder.append(node)
    else:
        return
    for node in placeholder:
        node.extract()


def _close_run(last: Element) -> None:
    """Make siblings of <div>s that lack their end tags, and so would look unlike each other."""
    run = [last]
    for outer in last.ancestors:
        if not isinstance(outer, Element) or outer.tag != "div":
            break
        if any(isinstance(node, Element) for node in run[-1].next_siblings):
            break
        run.append(outer)
    for inner in run[:-1]:
        run[-1].insert_after(inner, *inner.next_siblings)


def _flatten_shadow_tree(template: Element) -> None:
    if template.parent is None or not len(template):
        return
    assigned: dict[str, list[Node]] = {}
    # Only a host's first template is its shadow tree, and it nearly always comes first.
    if not any(isinstance(node, Element) for node in template.previous_siblings):
        for node in template.next_siblings:
            name = node.attr("slot") if isinstance(node, Element) else ""
            assigned.setdefault(name or "", []).append(node)
    for slot in template.select("slot"):
        nodes = assigned.pop(slot.attr("name") or "", [])
        if any(isinstance(node, Element) or node.text.strip() for node in nodes):
            slot.replace_with(*nodes)
        else:
            slot.unwrap()
    template.replace_with(*template[0].children)
