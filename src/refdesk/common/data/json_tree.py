"""Walks JSON that is known to be valid, reading only the parts that it is asked about."""

import json
import re
from collections.abc import Iterator
from itertools import count

from refdesk.common.data.tree import MAPPING, SCALAR, SEQUENCE, Node

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TO_BRACKET = re.compile(rf'[^"\[\]{{}}]*+(?:{_STRING}[^"\[\]{{}}]*+)*+.')
_MEMBER = re.compile(rf"[\s,]*+((?:({_STRING})\s*+:\s*+)?([\[{{]|{_STRING}|[^\s,\]}}]++))")
_REFERENCE = re.compile(
    rf'(?:"\$ref"\s*+:\s*+|:\s*+(?="#\\?/(?:components|definitions)))({_STRING})'
)
_KINDS = {"{": MAPPING, "[": SEQUENCE}
# Skipping any value takes a scan of at most this much text.
_LONGEST_SCAN_CHARS = 250


def index_json(text: str) -> str:
    """Where the large containers end. Raises `ValueError` or `RecursionError` for invalid JSON."""
    # The hooks keep the values from being built, and let a number have any length.
    json.loads(text, object_pairs_hook=bool, parse_int=bool, strict=False)
    ends: list[tuple[int, int]] = []
    # The start of each open container, and how much of it the index lets a scan skip.
    starts, skipped = [0], [0]
    position = 0
    while bracket := _TO_BRACKET.match(text, position):
        position = bracket.end()
        if text[position - 1] in "[{":
            starts.append(position - 1)
            skipped.append(0)
            continue
        start, inside = starts.pop(), skipped.pop()
        if position - start - inside > _LONGEST_SCAN_CHARS:
            ends.append((start, position))
            inside = position - start
        skipped[-1] += inside
    return json.dumps(ends, separators=(",", ":"))


class JsonTree:
    """A node's handle is the offset of its value."""

    is_stream = False

    def __init__(self, text: str, index: str) -> None:
        self._text = text
        self._ends: dict[int, int] = dict(json.loads(index))
        start = len(text) - len(text.lstrip())
        self.root = Node("", _KINDS.get(text[start], SCALAR), 0, len(text), start)

    def children(self, node: Node) -> Iterator[Node]:
        position = node.handle + 1
        for number in count():
            if node.kind == SCALAR or not (member := _MEMBER.match(self._text, position)):
                return
            kind, value = _KINDS.get(member[3], SCALAR), member.start(3)
            position = member.end() if kind == SCALAR else self._end_of(value)
            key = _decoded(member[2]) if member[2] else str(number)
            yield Node(key, kind, member.start(1), position, value)

    def string(self, node: Node) -> str:
        is_string = self._text[node.handle] == '"'
        return _decoded(self._text[node.handle : node.end]) if is_string else ""

    def target(self, node: Node) -> Node:
        return node

    def references(self, node: Node) -> Iterator[str]:
        return (_decoded(x[1]) for x in _REFERENCE.finditer(self._text, node.start, node.end))

    def _end_of(self, position: int) -> int:
        depth = 0
        while bracket := _TO_BRACKET.match(self._text, position):
            position = bracket.end()
            if position - 1 in self._ends:
                position = self._ends[position - 1]
            else:
                depth += 1 if self._text[position - 1] in "[{" else -1
            if not depth:
                break
        return position


def _decoded(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    # An escape may be half of a surrogate pair, which no reply can hold.
    return str(json.loads(string, strict=False)).encode(errors="replace").decode()
