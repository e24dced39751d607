"""Gathers what a node refers to, and what that refers to in turn."""

from collections import deque
from urllib.parse import unquote

from refdesk.common.data.tree import Node, Tree, keys_of, members
from refdesk.common.threads import checkpoint
from refdesk.gateway.reading.sections import Excerpt, Section
from refdesk.text.headings import shortened

_MOST_NAMED = 10


class References:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._members: dict[int, dict[str, Node]] = {}

    def members(self, node: Node) -> dict[str, Node]:
        if node.handle not in self._members:
            self._members[node.handle] = {x.key: x for x in members(self._tree, node)}
        return self._members[node.handle]

    def resolve(self, reference: str) -> Node | None:
        """None if it is in another file, or nowhere."""
        node = self._tree.root if reference.startswith("#/") else None
        for key in keys_of(unquote(reference)):
            node = self.members(node).get(key) if node else None
        return node

    def added_to(self, section: Section, node: Node, also: tuple[str, ...] = ()) -> Section:
        """`section`, which is `node`, with the nearest references first, and before them `also`."""
        pending = deque(dict.fromkeys((*also, *self._tree.references(node))))
        seen = set(pending)
        excerpts, absent = [], []
        while pending:
            checkpoint()
            reference = pending.popleft()
            target = self.resolve(reference)
            # Neither one that holds the section nor one at offset 0 could be told by next_offset.
            if not target or not target.start or target.start < node.start < target.end:
                absent.append(reference)
                continue
            excerpts.append(Excerpt(unquote(reference), target.start, target.end, has_label=True))
            further = [x for x in dict.fromkeys(self._tree.references(target)) if x not in seen]
            seen.update(further)
            pending += further
        # Examples are long, and should not take the room of schemas.
        excerpts.sort(key=lambda excerpt: excerpt.name.startswith("#/components/examples/"))
        warnings = (_absence(absent),) if absent else ()
        return section._replace(excerpts=_outermost(excerpts, section), warnings=warnings)


def _outermost(excerpts: list[Excerpt], section: Section) -> tuple[Excerpt, ...]:
    """Without those that the section or another of them already holds."""
    kept, reach = set(), 0
    for excerpt in sorted(excerpts, key=lambda x: (x.start, -x.end)):
        if excerpt.end > reach and not section.start <= excerpt.start < section.end:
            kept.add(excerpt)
            reach = excerpt.end
    return tuple(excerpt for excerpt in excerpts if excerpt in kept)


def _absence(references: list[str]) -> str:
    listed = ", ".join(map(shortened, references[:_MOST_NAMED]))
    more = f" and {len(references) - _MOST_NAMED} more" if len(references) > _MOST_NAMED else ""
    return f"Not included, as they are in other files or could not be followed: {listed}{more}."
