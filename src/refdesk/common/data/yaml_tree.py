"""Walks YAML by a table of its nodes, so that only the workers need a parser."""

import json
import zlib
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator

from refdesk.common.data.tree import ALIAS, SCALAR, SEQUENCE, Node, pointer_to

# The columns of a row. Rows are in the order of the text, and a row's handle is its first cell.
# AFTER is the handle that follows the node's descendants. KEY is the number of a string, or an
# item's index. VALUE is the number of a string, or the handle of an alias's target.
KIND, START, END, PARENT, AFTER, KEY, VALUE, WIDTH = range(8)
_REFERENCE_STARTS = ("#/components", "#/definitions")


def is_reference(key: str, value: str) -> bool:
    return key == "$ref" or value.startswith(_REFERENCE_STARTS)


def pack_table(cells: "array[int]", strings: Iterable[str], root: int) -> str:
    head = json.dumps([root, list(strings)]).encode()
    return b64encode(zlib.compress(head + b"\n" + cells.tobytes(), 1)).decode()


class YamlTree:
    def __init__(self, packed: str) -> None:
        head, _, cells = zlib.decompress(b64decode(packed)).partition(b"\n")
        self._strings: list[str]
        root, self._strings = json.loads(head)
        self._cells = memoryview(cells).cast("i")
        self.root = self._node(root)
        self.is_stream = root == 0

    def children(self, node: Node) -> Iterator[Node]:
        row = node.handle + WIDTH
        while row < self._cells[node.handle + AFTER]:
            yield self._node(row)
            row = self._cells[row + AFTER]

    def string(self, node: Node) -> str:
        node = self.target(node)
        return self._strings[self._cells[node.handle + VALUE]] if node.kind == SCALAR else ""

    def target(self, node: Node) -> Node:
        return self._node(self._cells[node.handle + VALUE]) if node.kind == ALIAS else node

    def references(self, node: Node) -> Iterator[str]:
        for row in range(node.handle, self._cells[node.handle + AFTER], WIDTH):
            if self._cells[row + VALUE]:
                inner = self._node(row)
                if inner.kind == ALIAS:
                    yield "#" + self._pointer(self._cells[row + VALUE]).replace("%", "%25")
                elif is_reference(inner.key, self.string(inner)):
                    yield self.string(inner)

    def _node(self, row: int) -> Node:
        kind, start, end, parent, _, key, _ = self._cells[row : row + WIDTH]
        is_item = self._cells[parent + KIND] == SEQUENCE
        return Node(str(key) if is_item else self._strings[key], kind, start, end, row)

    def _pointer(self, row: int) -> str:
        keys = []
        while row > self.root.handle:
            keys.append(self._node(row).key)
            row = self._cells[row + PARENT]
        return pointer_to(reversed(keys))
