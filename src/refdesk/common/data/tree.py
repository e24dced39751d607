"""What the trees of JSON and YAML have in common."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from refdesk.common.threads import checkpoint

SCALAR, MAPPING, SEQUENCE, ALIAS = range(4)
_MERGE_KEY = "<<"


class Node(NamedTuple):
    """A member of a mapping or a sequence. The text from `start` to `end` includes its key.

    `handle` is how its tree finds the value.
    """

    key: str
    kind: int
    start: int
    end: int
    handle: int


class Tree(Protocol):
    root: Node
    # Whether the root stands for a stream of several YAML documents.
    is_stream: bool

    def children(self, node: Node) -> Iterator[Node]:
        """The members as they are written, so none for an alias."""

    def string(self, node: Node) -> str:
        """The value of a string that names something. It may be empty for any other."""

    def target(self, node: Node) -> Node:
        """The node that an alias stands for. Any other node stands for itself."""

    def references(self, node: Node) -> Iterator[str]:
        """What the `$ref`s, discriminators and aliases inside a node point to, as URIs."""


def members(tree: Tree, node: Node) -> Iterator[Node]:
    """The members that a loader would see: through an alias, and with those that `<<` merges in."""
    pending, visited = [node], set()
    hidden: set[str] = set()
    while pending:
        mapping = tree.target(pending.pop())
        if mapping.handle in visited:
            continue
        visited.add(mapping.handle)
        merged: list[Node] = []
        for child in tree.children(mapping):
            checkpoint()
            if child.key == _MERGE_KEY and child.kind != SCALAR:
                merged += tree.children(child) if child.kind == SEQUENCE else [child]
            if child.key not in hidden:
                yield child
        pending += reversed(merged)
        if pending:
            hidden.update(x.key for x in tree.children(mapping))


def pointer_to(keys: Iterable[str]) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def keys_of(pointer: str) -> list[str]:
    return [key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]
