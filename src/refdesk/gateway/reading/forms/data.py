"""A JSON Pointer, a dotted path or a path of headings in JSON or YAML."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from refdesk.common.data.json_tree import JsonTree
from refdesk.common.data.openapi import is_openapi
from refdesk.common.data.tree import ALIAS, SEQUENCE, Node, Tree, keys_of, members, pointer_to
from refdesk.common.data.yaml_tree import YamlTree
from refdesk.common.document import Document
from refdesk.gateway.reading.forms import paths
from refdesk.gateway.reading.forms.operations import Specification
from refdesk.gateway.reading.forms.references import References
from refdesk.gateway.reading.sections import SUGGESTIONS, Section, named_span, no_section
from refdesk.text.headings import PATH_SEPARATOR

_DOTTED_KEY = re.compile(
    r"""\[(?:"(.*?)"|'(.*?)'|(\d+))\]|"(.*?)"|((?:\\.|\[(?![\d"'])|[^.\[])+)"""
)
_MOST_PIECES_OF_KEY = 40
_MOST_KEYS_COMPARED = 20_000


class _Place(NamedTuple):
    node: Node
    keys: tuple[str, ...] = ()
    # How many pieces of the name it took to get here.
    used: int = 0


def data_section(document: Document, name: str) -> Section:
    """Raises `not_found` with near names."""
    is_json = document.syntax == "json"
    tree = JsonTree(document.text, document.structure) if is_json else YamlTree(document.structure)
    specification = Specification(tree)
    walk = _Walk(tree, paths.unquoted(name))
    for fold in (False, True):
        found = [_section_at(tree, place) for place in walk.places(fold)]
        # An operationId may be spelled like a key at the top.
        if not found or walk.name.isidentifier():
            found += specification.sections(walk.name, fold)
        if found := found or _by_headings(document, walk.name, fold):
            others = (section.heading for section in found[1:SUGGESTIONS])
            return found[0]._replace(namesakes=tuple(filter(None, others)))
    near = walk.near_names() or paths.nearest(name, _names(document, name) | specification.names())
    raise no_section(name, near)


class _Walk:
    """Follows a name from the root. A key may contain the sign that separates the name's pieces."""

    def __init__(self, tree: Tree, name: str) -> None:
        self.name = name
        self._tree = tree
        # Where the walk got furthest, and the piece that it could not follow.
        self._furthest = _Place(tree.root), ""

    def places(self, fold: bool) -> list[_Place]:
        root = _Place(self._tree.root)
        # A path in a stream of YAML may leave out its document's number.
        documents = self._tree.children(root.node) if self._tree.is_stream else ()
        for starts in [root], [_Place(node, (node.key,)) for node in documents]:
            for pieces, separator in self._readings():
                if found := list(islice(self._follow(starts, pieces, separator, fold), 5)):
                    return found
        return []

    def near_names(self) -> list[str]:
        place, piece = self._furthest
        if not place.used:
            return []
        inside = islice(members(self._tree, place.node), _MOST_KEYS_COMPARED)
        choices = {pointer_to((*place.keys, node.key)): node.key for node in inside}
        if place.node.kind == SEQUENCE and len(choices) < _MOST_KEYS_COMPARED:
            return list(choices)[-SUGGESTIONS:] or [pointer_to(place.keys)]
        return paths.nearest(piece, choices) or [pointer_to(place.keys)]

    def _readings(self) -> Iterator[tuple[list[str], str]]:
        name = self.name.removeprefix("#")
        if name.startswith("/"):
            for spelled in dict.fromkeys((name, unquote(name), name.rstrip("/") or name)):
                yield keys_of(spelled), "/"
        yield self.name.split(PATH_SEPARATOR), PATH_SEPARATOR
        keys = _DOTTED_KEY.finditer(re.sub(r"^\$(?=[.\[])", "", name))
        yield [key[key.lastindex or 0].strip().replace("\\.", ".") for key in keys], "."
        yield name.split("."), "."
        yield keys_of(f"/{name}"), "/"
        if name.startswith("/") and is_openapi(self._tree):
            yield ["paths", *name.split(PATH_SEPARATOR)], PATH_SEPARATOR

    def _follow(
        self, starts: list[_Place], pieces: list[str], separator: str, fold: bool
    ) -> Iterator[_Place]:
        pending, visited = starts[::-1], set()
        while pieces and pending:
            place = pending.pop()
            if place.used == len(pieces):
                yield place
            elif (place.node.handle, place.used) not in visited:
                visited.add((place.node.handle, place.used))
                if len(place.keys) > len(self._furthest[0].keys):
                    self._furthest = place, pieces[place.used]
                pending += reversed(self._steps(place, pieces, separator, fold))

    def _steps(self, place: _Place, pieces: list[str], separator: str, fold: bool) -> list[_Place]:
        stops = range(place.used + 1, min(len(pieces), place.used + _MOST_PIECES_OF_KEY) + 1)
        keys = {separator.join(pieces[place.used : stop]): stop for stop in stops}
        keys = {key.casefold(): stop for key, stop in keys.items()} if fold else keys
        is_sequence = place.node.kind == SEQUENCE
        if is_sequence and not pieces[place.used].isdigit():
            return []
        steps = []
        for node in members(self._tree, place.node):
            if stop := keys.get(node.key.casefold() if fold else node.key):
                steps.append(_Place(node, (*place.keys, node.key), stop))
                if is_sequence:
                    break
        # Of two members with one key, loaders keep the later.
        return sorted(steps, key=lambda step: (step.used, -step.node.start))


def _section_at(tree: Tree, place: _Place) -> Section:
    section = named_span(pointer_to(place.keys), place.node.start, place.node.end)
    return References(tree).added_to(section, place.node) if place.node.kind == ALIAS else section


def _by_headings(document: Document, name: str, fold: bool) -> list[Section]:
    """For an outline's entry, a passage's label or a key alone. The outermost comes first."""
    every = list(paths.paths_of(document.headings))
    named = paths.named_headings(every, document.syntax)
    numbers = [number for number, heading in enumerate(named) if heading.text == name]
    numbers = numbers or paths.ending_with(every, name, fold)
    found = sorted((named[number] for number in numbers), key=lambda heading: heading.level)
    return [Section(x, x.offset, x.end or x.offset) for x in found[:SUGGESTIONS]]


def _names(document: Document, name: str) -> dict[str, str]:
    is_path = bool(re.search(r"[./>]", name))
    named = paths.named_headings(paths.paths_of(document.headings), document.syntax)
    pairs = zip(named, document.headings, strict=True)
    by_level = sorted(pairs, key=lambda pair: pair[0].level)
    return {whole.text: (whole if is_path else own).text for whole, own in by_level}
