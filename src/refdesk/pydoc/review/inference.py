"""Infers the classes of results and parameters, which ty takes only from annotations."""

from tree_sitter import Node

from refdesk.pydoc.review.checker import is_unknown
from refdesk.pydoc.review.claims import Inquiry
from refdesk.pydoc.review.definitions import Definition, methods
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.syntax import (
    Location,
    ParsedFile,
    child,
    decorators_of,
    descendants,
    enclosing,
    field,
    is_called,
    is_label,
    last_name,
    text_of,
)

_MAX_STEPS = 8
_MAX_CALLS = 10
_NOT_POSITIONAL = ("keyword_argument", "list_splat", "dictionary_splat", "comment", "for_in_clause")
_SCOPES = ("function_definition", "class_definition", "lambda")
_HARMLESS_DECORATORS = ("@staticmethod", "@classmethod", "@property")


class Inference:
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
        if not (name := last_name(value)):
            return []
        types = await self._checker.types(file.locate(name))
        if types and not is_unknown(types):
            return types
        if value.type == "attribute":
            return await self._result_of(file, value, steps, is_property=True)
        places = await self._checker.definitions(file.locate(value))
        if any(each.path != file.path for each in places):
            return []
        values = [await self._values_of(file, file.at(each), steps) for each in places]
        classes = [await self.classes_of(file, each, steps) for group in values for each in group]
        return _union(classes) if all(values) else []

    async def _values_of(self, file: ParsedFile, name: Node, steps: int) -> list[Node]:
        item = enclosing(name, "with_item", "block")
        if not (item and item.type == "with_item"):
            return _values_bound_to(file, name)
        manager = child(item, "value").named_children[0]
        enter = await self._method(file, manager, "__enter__", steps)
        is_whole = name.parent and name.parent.type == "as_pattern_target"
        return [manager] if is_whole and enter and _returns_self(enter[0]) else []

    async def _method(
        self, file: ParsedFile, value: Node, name: str, steps: int
    ) -> list[Definition]:
        classes = await self.classes_of(file, value, steps)
        lineage = await self._definitions.lineage(classes[0]) if len(classes) == 1 else []
        return methods(lineage, name)[:1]

    async def _result_of(
        self, file: ParsedFile, called: Node, steps: int, is_property: bool = False
    ) -> list[Location]:
        name = last_name(called)
        found = await self._definitions.called(file.locate(name)) if name else []
        if not found and called.type == "attribute":
            found = await self._method(file, child(called, "object"), text_of(name), steps)
        if found and is_property != ("@property" in decorators_of(found[0].node)):
            return []
        if found and found[0].is_class:
            is_plain = not any(each.name == "__new__" for each in found)
            return [found[0].location] if is_plain else []
        if len(found) != 1 or found[0].is_stub:
            return []
        function = found[0]
        # A decorator may wrap any other result, but it keeps methods fit for chaining.
        if _returns_self(function):
            receiver = child(called, "object")
            return await self.classes_of(file, receiver, steps) if receiver != called else []
        decorators = decorators_of(function.node)
        if field(function.node, "return_type") or set(decorators) - set(_HARMLESS_DECORATORS):
            return []
        returned = _returned_by(function)
        return _union([await self.classes_of(function.file, each, steps) for each in returned])


def _values_bound_to(file: ParsedFile, name: Node) -> list[Node]:
    """What an assignment gives a name, or what each call in the file gives a parameter."""
    binding = name.parent
    if binding and binding.type == "assignment":
        return [] if field(binding, "type") else [child(binding, "right")]
    function = binding.parent if binding and binding.type == "parameters" else None
    # Any other function may well be called from elsewhere.
    if not (
        binding and function and function.parent == file.root and isinstance(file, ReviewedFile)
    ):
        return []
    own_name, position = child(function, "name"), binding.named_children.index(name)
    namesakes = file.identifiers[text_of(own_name)]
    uses = [each for each in namesakes if each != own_name and not is_label(each)]
    given = [_argument(each, position, text_of(name)) for each in uses[:_MAX_CALLS]]
    is_known = all(given) and len(uses) <= _MAX_CALLS and "*" not in text_of(binding)
    return list(filter(None, given)) if is_known else []


def _argument(called: Node, position: int, keyword: str) -> Node | None:
    if not (called.parent and is_called(called)):
        return None
    arguments = child(called.parent, "arguments").named_children
    named = [each for each in arguments if field(each, "name") == keyword]
    if named:
        return child(named[0], "value")
    leading = arguments[: position + 1]
    is_plain = all(each.type not in _NOT_POSITIONAL for each in leading)
    return leading[position] if is_plain and position < len(leading) else None


def _returns_self(method: Definition) -> bool:
    return set(map(text_of, _returned_by(method))) == {"self"}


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
