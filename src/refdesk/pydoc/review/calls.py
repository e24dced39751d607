"""Judges calls whose keywords or numbers of arguments the function does not take."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tree_sitter import Node

from refdesk.apis.review.findings import some
from refdesk.apis.suggestions import alike, nearest
from refdesk.pydoc.reader.expressions import one_line
from refdesk.pydoc.review.checker import Diagnostic
from refdesk.pydoc.review.claims import Fault, Inquiry
from refdesk.pydoc.review.definitions import Definition, quotes
from refdesk.pydoc.review.syntax import child, decorators_of, field, last_name, text_of

CALL_RULES = (
    "missing-argument",
    "no-matching-overload",
    "parameter-already-assigned",
    "positional-only-parameter-as-kwarg",
    "too-many-positional-arguments",
    "unknown-argument",
)
_PLAIN_DECORATOR = re.compile(
    r"@(?:\w+\.)*(?:overload|final|override|staticmethod|classmethod|abstractmethod|set_module"
    r"|deprecated|contextmanager|asynccontextmanager|dataclass|doc|Appender|Substitution)\b"
)
_RENAMING_DECORATOR = re.compile(r"(?i)@[\w.]*(?:deprecat|renam|alias|compat|legacy|kwarg|param)")
_MAX_PARAMETERS_NAMED = 12
_MAX_HEADING_CHARS = 300


class CallChecks:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry

    async def unknown_keyword(self, call: Node, keyword: Node, is_reported: bool) -> None:
        """ty itself passes over one that no overload takes, or that a typed `**kwargs` lacks."""
        inquiry, name = self._inquiry, text_of(keyword)
        overloads = await inquiry.checker.parameters(inquiry.file.locate(keyword))
        labels = [label for overload in overloads for label in overload]
        names = list(dict.fromkeys(re.split(r"[:=]", label)[0].strip() for label in labels))
        rest = [label for label in labels if label.startswith("**")]
        # This is how ty writes what is left of a `**kwargs: Unpack[Options]`.
        is_closed = all(label.endswith(": object") for label in rest)
        if not is_reported and (name in names or not labels or not is_closed):
            return
        functions = await self._called(call)
        if is_reported and functions and functions[0].is_class and _takes_any(functions[-1]):
            functions = functions[:1]
        doubt = await self._doubt(call, functions, name)
        if rest and not is_reported:
            if not any("Unpack[" in field(each.node, "parameters") for each in functions):
                return
            if _takes_any(functions[-1]):
                doubt = doubt or "the function's `**` parameter may take more than it declares"
        real = [each for each in names if each.isidentifier() and each not in ("self", "cls")]
        offers = alike(name, real) or nearest(name, real, 3)
        fault = Fault(
            "unknown-argument",
            f"`{_callee(call)}` has no parameter `{name}`",
            name=name,
            offers=offers,
            advice=f"It takes {some(real, _MAX_PARAMETERS_NAMED)}." if real else "",
        )
        self._claim(call, keyword, fault, functions, doubt)

    async def wrong_count(self, call: Node, diagnostic: Diagnostic) -> None:
        functions = await self._called(call)
        fault = Fault(diagnostic.rule, diagnostic.message)
        # ty names no function if it has made one up from a class's fields.
        if functions and functions[0].is_class and not diagnostic.related:
            functions = functions[:1]
        doubt = await self._doubt(call, functions, "")
        if diagnostic.rule == "no-matching-overload":
            # Any other mismatch is one of types, which may run well enough.
            arguments = child(call, "arguments").named_children
            others = ("keyword_argument", "comment", "list_splat", "dictionary_splat")
            given = sum(each.type not in others for each in arguments)
            overloads = [each for each in functions if not each.is_class]
            is_plain = child(call, "arguments").type == "argument_list"
            if not (is_plain and overloads) or any(given <= _room(each) for each in overloads):
                return
            comment = f"`{_callee(call)}` does not take {given} positional arguments"
            fault = Fault("too-many-positional-arguments", comment)
        if functions and not functions[-1].is_class:
            heading = one_line(field(functions[-1].node, "parameters"), _MAX_HEADING_CHARS)
            fault = replace(fault, advice=f"It takes {heading}.")
        self._claim(call, self._inquiry.file.at(diagnostic.start), fault, functions, doubt)

    def _claim(
        self, call: Node, at: Node, fault: Fault, functions: Sequence[Definition], doubt: str
    ) -> None:
        # What `super()` reaches depends on the class that the mixin ends up in.
        if field(call, "function").startswith("super(") and not functions:
            return
        module = functions[0].module if functions else ""
        self._inquiry.claim(call, "TypeError", replace(fault, module=module, doubt=doubt), at)

    async def _called(self, call: Node) -> list[Definition]:
        """The function with its overloads, or the class and then its constructor."""
        inquiry = self._inquiry
        name = last_name(child(call, "function"))
        places = await inquiry.checker.definitions(inquiry.file.locate(name)) if name else []
        found = [each for place in places if (each := await inquiry.definitions.at(place))]
        if len(found) != 1 or not found[0].is_class:
            return [each for each in found if (each.module, each.name) != ("builtins", "__init__")]
        for owner in await inquiry.definitions.lineage(places[0]):
            if constructor := owner.method("__init__") or owner.method("__new__"):
                return [found[0], replace(owner, node=constructor)]
        return found

    async def _doubt(self, call: Node, functions: Sequence[Definition], keyword: str) -> str:
        if not functions:
            return "the value that is called may not be what its type says"
        first, last = functions[0], functions[-1]
        if first.is_class and len(functions) == 1 and field(first.node, "superclasses"):
            return "the class's constructor is made as the code runs"
        if first.is_class and first.module == "builtins":
            return ""
        decorators = [each for function in functions for each in decorators_of(function.node)]
        for decorator in decorators:
            # A wrapper seldom takes more keywords than its function, unless it is there for that.
            is_harmless = keyword and not first.is_class and not quotes(decorator, keyword)
            if not _PLAIN_DECORATOR.match(decorator) and (
                not is_harmless or not first.module or _RENAMING_DECORATOR.match(decorator)
            ):
                return "a decorator may change what it takes"
        if field(call, "function").startswith(("self.", "cls", "super(")) and not first.module:
            return "a subclass may take other arguments"
        if last.is_stub:
            source = (await self._inquiry.definitions.source_of(last.file.path)).text
            return _doubt_of_stub(source, first, keyword)
        return ""


def _callee(call: Node) -> str:
    function = child(call, "function")
    written = text_of(function)
    return written if re.fullmatch(r"[\w.]{1,80}", written) else text_of(last_name(function))


def _takes_any(function: Definition) -> bool:
    return "**" in field(function.node, "parameters")


def _room(function: Definition) -> float:
    """How many positional arguments it takes, besides `self`."""
    count = 0
    for parameter in child(function.node, "parameters").named_children:
        written = text_of(parameter)
        if written.startswith("*"):
            return count if written == "*" or written.startswith("**") else float("inf")
        count += not re.match(r"(?:self|cls)\b|[/#]", written)
    return count


def _doubt_of_stub(source: str, function: Definition, keyword: str) -> str:
    """A stub may leave out a parameter, or require one that the source does not."""
    if not keyword:
        return "" if not source else "the library's stub may be too strict"
    start = re.search(rf"^class {function.name}\b", source, re.MULTILINE)
    name = "__(?:init|new)__" if function.is_class else function.name
    for heading in re.finditer(rf"def {name}\((?s:.{{0,4000}}?)\)[^()\n]*:\s", source):
        if function.is_class and not (start and heading.start() > start.start()):
            continue
        if re.search(rf"\*\*|\b{keyword}\b", heading[0]):
            return "the function's source may take more than its stub declares"
        if function.is_class:
            break
    return ""
