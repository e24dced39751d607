"""Judges attributes that a class lacks, including those that its `__getattr__` hides from ty."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from refdesk.apis.suggestions import alike, misspelt
from refdesk.pydoc.review.claims import Fault, Inquiry
from refdesk.pydoc.review.definitions import Definition, binds, methods, quotes
from refdesk.pydoc.review.keywords import documents
from refdesk.pydoc.review.syntax import (
    Location,
    child,
    decorators_of,
    enclosing,
    field,
    is_called,
    last_name,
    text_of,
)

# A value of one of these is nearly always of another class when the code runs.
_VAGUE = (
    *("builtins.object", "builtins.type", "builtins.function", "builtins.property"),
    *("builtins.super", "types.FunctionType", "types.MethodType", "types.ModuleType"),
    *("types.NoneType", "typing.Any"),
    # The stubs say so of every comparison, also of arrays.
    "builtins.bool",
)
_LITERALS = ("string", "concatenated_string", "integer", "float", "list", "dictionary", "set")
_SETS_BY_NAME = re.compile(r"setattr\(|__setattr__\(|__dict__|vars\(self|def __getattr")
_METACLASS = re.compile(r"metaclass\s*=\s*(?!(?:abc\.)?ABCMeta|Enum)")
_PLAIN_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:dataclass|define|frozen|final|total_ordering|set_module|disjoint_base|unique)\b"
)
_ABSTRACT = re.compile(r"^(?:Base[A-Z]|Abstract|\w*Base |AST )|[(, .](?:ABC|ABCMeta|Protocol)[,)]")
_ABOUT_FORMER_NAMES = re.compile(r"(?i)removed|deprecat|renamed")
_SUBCLASS = "the value may be of a subclass"
_SELF = ("self", "cls", "super()")
_MAX_STEPS = 3


class MemberChecks:
    def __init__(self, inquiry: Inquiry, defined_names: frozenset[str]) -> None:
        self._inquiry = inquiry
        self._defined_names = defined_names

    async def is_exact(self, value: Node) -> bool:
        """Whether a value is surely of the class that ty infers, and not of a subclass."""
        file, checker = self._inquiry.file, self._inquiry.checker
        for _ in range(_MAX_STEPS):
            if value.type in _LITERALS:
                return True
            name = last_name(child(value, "function"))
            found = await checker.definitions(file.locate(name)) if name else []
            if len(found) != 1:
                return False
            if definition := await self._inquiry.definitions.at(found[0]):
                return definition.is_class and text_of(name) == definition.name
            if value.type != "identifier" or found[0].path != file.path:
                return False
            binding = enclosing(file.at(found[0]), "assignment", "as_pattern", "block")
            if binding and binding.type == "as_pattern":
                value = binding.named_children[0]
            elif binding and file.at(found[0]) == binding.child_by_field_name("left"):
                value = child(binding, "right")
            else:
                return False
        return False

    async def missing(
        self,
        node: Node,
        types: Sequence[Location],
        is_reported: bool = False,
        is_exact: bool = False,
        is_inferred: bool = False,
    ) -> None:
        """`types` are the classes that the value before the dot may have, by ty unless inferred."""
        definitions = self._inquiry.definitions
        if field(node, "object") in _SELF and (owner := enclosing(node, "class_definition")):
            types = [self._inquiry.file.locate(child(owner, "name"))]
        lineages = [await definitions.lineage(each) for each in types]
        lineages = [each for each in lineages if each and _full_name(each[0]) not in _VAGUE]
        if not lineages or any(each[0].module.startswith("ty_extensions") for each in lineages):
            return
        name, lineage = field(node, "attribute"), lineages[0]
        classes = [each for lineage in lineages for each in lineage]
        members = {member for each in classes for member in each.members}
        if name in members and not is_reported:
            return
        public = [member for member in members if not member.startswith("_") and member != name]
        library = next((each for each in lineage if each.module not in ("", "typing", "abc")), None)
        # What is only read from one of the code's own classes is nearly always a field of its own.
        may_be_api = library is lineage[0] or is_called(node)
        fault = Fault(
            "missing-attribute",
            f"`{lineage[0].name}` has no attribute `{name}`",
            name=name,
            offers=alike(name, public),
            module=library.module if library else "",
            dotted=f"{_full_name(library)}.{name}" if library and may_be_api else "",
        )
        is_slip = len(name) > 4 and bool(misspelt(name, public, most_edits=1))
        judged: Fault | None
        if is_reported or (is_inferred and _is_plainly_absent(node, classes, is_slip)):
            judged = await self._reported(fault, node, classes, is_exact, is_slip)
        else:
            judged = self._hidden(fault, node, classes, is_slip)
        if judged:
            self._inquiry.claim(node, "AttributeError", judged, at=child(node, "attribute"))

    async def _reported(
        self, fault: Fault, node: Node, classes: list[Definition], is_exact: bool, is_slip: bool
    ) -> Fault:
        definitions, name = self._inquiry.definitions, fault.name
        paths = {each.file.path for each in classes if each.module}
        sources = [(await definitions.source_of(path)).text for path in paths]
        stubbed = [await definitions.source_of(each.file.path) for each in classes if each.is_stub]
        if any(binds(source, name, [each.name for each in classes]) for source in stubbed):
            return replace(fault, doubt="only the library's stub may lack it", is_faint=True)
        has_metaclass = any(_METACLASS.search(field(each.node, "superclasses")) for each in classes)
        is_dynamic = any(_is_dynamic(each) for each in classes)
        is_own = not classes[0].module
        may_be_made = has_metaclass and (is_own or not definitions.is_typed(fault.module))
        if may_be_made and not is_called(node) and any(quotes(each, name) for each in sources):
            return replace(fault, dotted="", is_faint=True)
        if any(documents(text_of(each.node), name) for each in classes[:1] if is_dynamic):
            return replace(fault, doubt="the class's docstring lists it", is_faint=True)
        if has_metaclass and is_own and not definitions.is_typed(fault.module):
            doubt = "the class's metaclass may add it"
            return replace(fault, doubt=doubt, is_faint=not is_slip)
        if field(node, "object") in _SELF:
            # A mixin uses what its subclasses have.
            is_faint = not is_slip and not (fault.module and is_called(node))
            return replace(fault, doubt="a subclass may have it", is_faint=is_faint)
        if name in self._defined_names and not is_exact:
            doubt = "the value may be of one of your classes that has it"
            return replace(fault, doubt=doubt, is_faint=is_own and not is_slip)
        heading = f"{classes[0].name} {field(classes[0].node, 'superclasses')}"
        if _ABSTRACT.search(heading) and not (is_exact or is_slip or is_own):
            return replace(fault, doubt=_SUBCLASS, is_faint=True)
        if has_metaclass or is_dynamic:
            return replace(fault, doubt="it may be added as the code runs")
        if not is_exact:
            return replace(fault, doubt=_SUBCLASS)
        # Any code can give an object a field, as a plugin does, or a class a method by its name.
        is_likely_given = not is_called(node) or name in self._inquiry.file.given_names
        is_sure = is_slip or classes[0].module == "builtins" or not is_likely_given
        return fault if is_sure else replace(fault, doubt="other code may give it to the object")

    def _hidden(
        self, fault: Fault, node: Node, classes: list[Definition], is_slip: bool
    ) -> Fault | None:
        """A `__getattr__` that only looks up data, such as a column, provides no method."""
        if not fault.module:
            return None
        hook = next((each.node for each in methods(classes, "__getattr__")), None)
        if hook is None:
            # ty lets any name pass if a base is compiled.
            doubt = "a base class that cannot be read may have it"
            return replace(fault, doubt=doubt, is_faint=not is_slip) if classes[0].module else None
        if not (_looks_up_data(hook) or (is_called(node) and _refuses_calls(classes))):
            doubt = "the class's `__getattr__` may provide it"
            if _ABOUT_FORMER_NAMES.search(text_of(hook)):
                return replace(fault, doubt=doubt, is_faint=not is_called(node))
            if not is_called(node) or fault.module.startswith("unittest"):
                return None
            # A proxy or a builder has any method, but seldom one that is so like one of its own.
            if fault.offers and "AttributeError" in text_of(hook):
                return replace(fault, doubt=doubt)
            return replace(fault, dotted="", doubt=doubt, is_faint=True)
        if is_called(node):
            return replace(fault, doubt="its `__getattr__` looks the name up in the object's data")
        if fault.name in self._inquiry.file.given_names:
            return None
        doubt = "it may be a column or key, which the class's `__getattr__` looks up"
        return replace(fault, doubt=doubt, lasting_doubt=doubt, is_faint=not is_slip)


def _full_name(definition: Definition) -> str:
    return f"{definition.module}.{definition.name}"


def _is_dynamic(definition: Definition) -> bool:
    if definition.is_stub:
        return False
    is_decorated = not all(map(_PLAIN_DECORATOR.match, decorators_of(definition.node)))
    return is_decorated or bool(_SETS_BY_NAME.search(text_of(definition.node)))


def _is_plainly_absent(node: Node, classes: Sequence[Definition], is_slip: bool) -> bool:
    """Whether inferred classes that lack a name are as good as ty's report of that."""
    if methods(classes, "__getattr__"):
        return False
    return is_slip or is_called(node) or not any(map(_is_dynamic, classes))


def _refuses_calls(classes: Sequence[Definition]) -> bool:
    """Such a `__call__` is there to explain that what `__getattr__` gave is no method."""
    results = (field(each.node, "return_type") for each in methods(classes, "__call__"))
    return any(each.endswith(("NoReturn", "Never")) for each in results)


def _looks_up_data(hook: Node) -> bool:
    """False for a proxy, a mock or a builder, which has any name that one asks for."""
    parameters = child(hook, "parameters").named_children
    key = re.match(r"\w*", text_of(parameters[-1]) if parameters else "")
    body = field(hook, "body")
    fails = "AttributeError" in body or "__getattribute__" in body
    return bool(key) and f"[{key and key[0]}]" in body and fails and "getattr(" not in body
