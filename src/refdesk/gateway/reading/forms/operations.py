"""`POST /pets/{id}` or an operationId in OpenAPI, with all that the operation refers to."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from refdesk.common.data.openapi import METHODS, PATH_GROUPS, is_openapi, operation_name
from refdesk.common.data.tree import Node, Tree, pointer_to
from refdesk.gateway.reading.forms.references import References
from refdesk.gateway.reading.sections import Section, named_span

_REQUEST = re.compile(rf"({'|'.join(METHODS)})(?:\s+|(?=/))(\S.*)", re.I)
_PARAMETER = re.compile(r"\{[^{}/]*\}|(?<=/):\w+")
# What a path says for all of its operations.
_SHARED = ("parameters", "servers")


class _Operation(NamedTuple):
    name: str
    identifier: str
    node: Node
    shared: tuple[str, ...]


class Specification:
    """Has no operations if the tree is not OpenAPI."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._references = References(tree)

    def sections(self, name: str, fold: bool) -> list[Section]:
        """Only the first has its references. `fold` ignores case and the names of parameters."""
        name = name.removeprefix("paths > ").removeprefix("#")
        request = _REQUEST.fullmatch(name)
        names = {name, operation_name(request[1], request[2]) if request else name}
        spell = _loosely if fold else str
        wanted = set(map(spell, names)) - {""}
        found = [x for x in self._operations if wanted & {spell(x.name), spell(x.identifier)}]
        sections = [named_span(x.name, x.node.start, x.node.end) for x in found]
        if found:
            sections[0] = self._references.added_to(sections[0], found[0].node, found[0].shared)
        return sections

    def names(self) -> dict[str, str]:
        return {name: name for x in self._operations for name in (x.name, x.identifier) if name}

    @cached_property
    def _operations(self) -> list[_Operation]:
        if not is_openapi(self._tree):
            return []
        members = self._references.members
        groups = [node for key, node in members(self._tree.root).items() if key in PATH_GROUPS]
        items = [(group, item) for group in groups for item in members(group).values()]
        return [operation for group, item in items for operation in self._under(group, item)]

    def _under(self, group: Node, item: Node) -> Iterator[_Operation]:
        members = self._references.members
        pointer, fields = "#" + quote(pointer_to((group.key, item.key))), members(item)
        places = [(pointer, fields)]
        if "$ref" in fields:
            reference = self._tree.string(fields["$ref"])
            target = self._references.resolve(reference)
            places += [(reference, members(target))] if target else []
        shared = tuple(f"{at}/{key}" for at, keys in places for key in _SHARED if key in keys)
        for node in (x for _, keys in places for x in keys.values() if x.key in METHODS):
            identifier = members(node).get("operationId")
            name = operation_name(node.key, item.key)
            yield _Operation(
                name, self._tree.string(identifier) if identifier else "", node, shared
            )


def _loosely(name: str) -> str:
    return _PARAMETER.sub("{}", name.casefold()).replace(" /", " ").rstrip("/")
