"""Chooses the nodes of JSON or YAML that become headings."""

from collections.abc import Iterator
from itertools import count, islice

from refdesk.common.data.json_tree import JsonTree, index_json
from refdesk.common.data.openapi import (
    METHODS,
    PATH_GROUPS,
    SCHEMA_GROUPS,
    is_openapi,
    operation_name,
)
from refdesk.common.data.tree import MAPPING, SEQUENCE, Node, Tree
from refdesk.common.data.yaml_tree import YamlTree
from refdesk.common.document import MOST_HEADINGS, Document, Heading
from refdesk.extractor.convert.structure.yaml_table import NAMING_KEYS, index_yaml

_LEAF_CHARS = 1000
_SHORTEST_SCALAR_CHARS = 200
_DEEPEST = 24
_MOST_TOP_SCALARS = 50
_KEYS_SEARCHED_FOR_NAME = 5
_LONGEST_NAME_CHARS = 40
# Beyond this, even a specification's operations and schemas are too many to list.
_COARSEST_SPECIFICATION_CHARS = 16_000


def convert_data(text: str, syntax: str) -> Document:
    try:
        structure = index_json(text) if syntax == "json" else index_yaml(text)
    except (ValueError, RecursionError):
        return Document(text, syntax=syntax)
    tree = JsonTree(text, structure) if syntax == "json" else YamlTree(structure)
    for step in count():
        least_chars = step and _SHORTEST_SCALAR_CHARS * 2 ** (step - 1)
        headings = tuple(islice(_Listing(tree, least_chars).under(tree.root), MOST_HEADINGS + 1))
        if len(headings) <= MOST_HEADINGS:
            break
    return Document(text, headings=headings, syntax=syntax, structure=structure)


class _Listing:
    """A member shorter than `least_chars` has no heading. A long run of such members shares one."""

    def __init__(self, tree: Tree, least_chars: int) -> None:
        self._tree = tree
        self._least_chars = least_chars
        self._least_scalar_chars = max(least_chars, _SHORTEST_SCALAR_CHARS)
        self._leaf_chars = max(least_chars, _LEAF_CHARS)
        self._is_openapi = least_chars < _COARSEST_SPECIFICATION_CHARS and is_openapi(tree)

    def under(self, parent: Node, path: tuple[str, ...] = (), level: int = 1) -> Iterator[Heading]:
        first: Node | None = None
        last, is_long_run = parent, False
        for number, node in enumerate(self._tree.children(parent)):
            chars = node.end - node.start
            is_collection = node.kind in (MAPPING, SEQUENCE)
            is_landmark = self._is_openapi and is_collection and _is_landmark((*path, node.key))
            is_listed = (
                chars >= (self._least_chars if is_collection else self._least_scalar_chars)
                or is_landmark
                or (not path and parent.kind == MAPPING and number < _MOST_TOP_SCALARS)
            )
            if first and (is_listed or node.end - first.start > self._leaf_chars):
                is_long_run = is_long_run or not is_listed
                if is_long_run:
                    yield _run(first, last, level)
                first = None
            if not is_listed:
                first, last = first or node, node
                continue
            is_long_run = False
            if is_landmark and len(path) == 1 and path[0] in PATH_GROUPS:
                # An operation's heading says its path already.
                yield from self.under(node, (*path, node.key), level)
                continue
            yield Heading(self._name(node, parent, path), level, node.start, (), node.end)
            leads_on = is_landmark and len(path) < 2 and path != ("definitions",)
            if (chars > self._leaf_chars or leads_on) and level < _DEEPEST:
                yield from self.under(node, (*path, node.key), level + 1)
        if first and is_long_run:
            yield _run(first, last, level)

    def _name(self, node: Node, parent: Node, path: tuple[str, ...]) -> str:
        if self._is_openapi and len(path) == 2 and path[0] in PATH_GROUPS:
            is_operation = node.key in METHODS
            return operation_name(node.key, path[1]) if is_operation else f"{path[1]} > {node.key}"
        if parent.kind == SEQUENCE and (name := self._name_of_item(node)):
            return f"{node.key} ({name})"
        return _spelled(node.key)

    def _name_of_item(self, item: Node, depth: int = 0) -> str:
        """An index alone tells nothing. Kubernetes keeps the name under `metadata`."""
        names = []
        for node in islice(self._tree.children(item), _KEYS_SEARCHED_FOR_NAME):
            if node.key in NAMING_KEYS:
                names.append(self._tree.string(node))
            elif node.key == "metadata" and not depth:
                names.append(self._name_of_item(node, 1))
        return " ".join(" ".join(names).split())[:_LONGEST_NAME_CHARS].rstrip()


def _is_landmark(path: tuple[str, ...]) -> bool:
    """Whether this is an operation or a schema, or on the way to them."""
    if path[0] in PATH_GROUPS:
        return len(path) < 3 or (len(path) == 3 and path[2] in METHODS)
    return any(group[: len(path)] == path or group == path[:-1] for group in SCHEMA_GROUPS)


def _run(first: Node, last: Node, level: int) -> Heading:
    text = _spelled(first.key) if first is last else f"{first.key}..{last.key}"
    return Heading(text, level, first.start, (), last.end)


def _spelled(key: str) -> str:
    return key if key.strip() else f'"{key}"'
