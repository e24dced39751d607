"""Infers the class of what a library's function returns, which ty takes only from annotations."""

from tree_sitter import Node

from refdesk.pydoc.review.claims import Inquiry
from refdesk.pydoc.review.definitions import Definition
from refdesk.pydoc.review.syntax import (
    Location,
    ParsedFile,
    child,
    decorators_of,
    descendants,
    enclosing,
    field,
    last_name,
    text_of,
)

_MAX_STEPS = 6
_SCOPES = ("function_definition", "class_definition", "lambda")
_HARMLESS_DECORATORS = ("@staticmethod", "@classmethod")


class Results:
    def __init__(self, inquiry: Inquiry) -> None:
        self._checker = inquiry.checker
        self._definitions = inquiry.definitions
        self._known: dict[Node, list[Location]] = {}

    async def classes_of(self, file: ParsedFile, value: Node, steps: int = 0) -> list[Location]:
        """Where each class that the value may have is defined. Empty unless all are known."""
        if value not in self._known and steps < _MAX_STEPS:
            self._known[value] = []
            self._known[value] = await self._classes_of(file, value, steps + 1)
        return self._known.get(value, [])

    async def _classes_of(self, file: ParsedFile, value: Node, steps: int) -> list[Location]:
        if value.type == "call":
            return await self._result_of(file, child(value, "function"), steps)
        if value.type != "identifier":
            return []
        places = await self._checker.definitions(file.locate(value))
        names = [file.at(each) for each in places if each.path == file.path]
        bindings = [each.parent for each in names if each.parent]
        if len(names) != len(places) or any(
            each.type != "assignment" or field(each, "type") for each in bindings
        ):
            return []
        values = [child(each, "right") for each in bindings]
        return _union([await self.classes_of(file, each, steps) for each in values])

    async def _result_of(self, file: ParsedFile, called: Node, steps: int) -> list[Location]:
        name = last_name(called)
        found = await self._definitions.called(file.locate(name)) if name else []
        if found and found[0].is_class:
            is_plain = not any(each.name == "__new__" for each in found)
            return [found[0].location] if is_plain else []
        if len(found) != 1 or not found[0].module or found[0].is_stub:
            return []
        function = found[0]
        returned = _returned_by(function)
        # A decorator may wrap any other result, but it keeps methods fit for chaining.
        if returned and all(text_of(each) == "self" for each in returned):
            receiver = child(called, "object")
            return await self.classes_of(file, receiver, steps) if receiver != called else []
        decorators = decorators_of(function.node)
        if field(function.node, "return_type") or set(decorators) - set(_HARMLESS_DECORATORS):
            return []
        return _union([await self.classes_of(function.file, each, steps) for each in returned])


def _returned_by(function: Definition) -> list[Node]:
    """The values that a plain function returns, besides None."""
    if text_of(function.node).startswith("async"):
        return []
    own = [
        node
        for node in descendants(child(function.node, "body"))
        if node.type in ("return_statement", "yield") and enclosing(node, *_SCOPES) == function.node
    ]
    if any(each.type == "yield" for each in own):
        return []
    return [value for each in own for value in each.named_children[:1] if value.type != "none"]


def _union(groups: list[list[Location]]) -> list[Location]:
    return list(dict.fromkeys(each for group in groups for each in group)) if all(groups) else []
