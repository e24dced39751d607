"""Judges calls whose keywords or numbers of arguments the function does not take."""

import math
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
from refdesk.pydoc.review.keywords import documents, keywords_of
from refdesk.pydoc.review.syntax import child, decorators_of, enclosing, field, last_name, text_of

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
_OWN_FIELD = re.compile(r"self\.\w+")
_DECORATED = "a decorator may change what it takes"
_PASSED_ON = "it passes its arguments on to another function"
_STRICT_STUB = "the library's stub may be too strict"
_MAX_PARAMETERS_NAMED = 12
_MAX_HEADING_CHARS = 300
_LEAST_LIKENESS = 55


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
        if name in names or not (is_reported or labels):
            return
        functions = await self._called(call)
        if not (is_reported or is_closed):
            await self._hidden_keyword(call, keyword, functions)
            return
        is_union = len(_owners(functions)) > 1
        if any(name in each.keywords for each in functions if is_union or not each.is_stub):
            return
        doubt = await self._doubt(call, functions, name)
        if doubt == _DECORATED and not labels:
            return
        is_unpacked = any("Unpack[" in field(each.node, "parameters") for each in functions)
        if rest and not (is_reported or is_unpacked):
            return
        if functions and functions[-1].takes_any:
            doubt = doubt or "its `**` parameter may take more than it declares"
        self._claim_keyword(call, keyword, names, functions, doubt)

    async def _hidden_keyword(
        self, call: Node, keyword: Node, functions: Sequence[Definition]
    ) -> None:
        """One that ty lets pass, since a decorator or a `**kwargs` hides what is taken."""
        if not functions or len(_owners(functions)) > 1 or not functions[-1].module:
            return
        inquiry = self._inquiry
        receiver = last_name(child(child(call, "function"), "object"))
        types = []
        if receiver and not functions[0].is_class and _owners(functions) != {None}:
            types = await inquiry.checker.types(inquiry.file.locate(receiver))
        if len(types) == 1:
            lineage = await inquiry.definitions.lineage(types[0])
        else:
            lineage = await inquiry.definitions.lineage_around(functions)
        taken = await keywords_of(inquiry, functions[-1], lineage)
        is_documented = documents(text_of(functions[0].node), text_of(keyword))
        if taken and not (taken.may_take(text_of(keyword)) or is_documented):
            doubt = _PASSED_ON if len(taken.functions) > 1 else _DECORATED
            self._claim_keyword(call, keyword, list(dict.fromkeys(taken.names)), functions, doubt)

    def _claim_keyword(
        self,
        call: Node,
        keyword: Node,
        names: Sequence[str],
        functions: Sequence[Definition],
        doubt: str,
    ) -> None:
        name = text_of(keyword)
        real = [each for each in names if each.isidentifier() and each not in ("self", "cls")]
        offers = alike(name, real) or nearest(name, real, 3, _LEAST_LIKENESS)
        fault = Fault(
            "unknown-argument",
            f"`{_callee(call)}` has no parameter `{name}`",
            name=name,
            offers=offers,
            advice=f"It takes {some(real, _MAX_PARAMETERS_NAMED)}." if real else "",
        )
        self._claim(call, keyword, fault, functions, doubt)

    async def wrong_count(self, call: Node, diagnostic: Diagnostic, complaints: int) -> None:
        """`complaints` is how many ty has about the call: one for each class that refuses it."""
        functions = await self._called(call)
        if complaints < len(_owners(functions)):
            return
        fault = Fault(diagnostic.rule, diagnostic.message)
        # ty names no function if it has made one up from a class's fields.
        if functions and functions[0].is_class and not diagnostic.related:
            functions = functions[:1]
        elif diagnostic.message.startswith("Too many positional arguments:"):
            # It was judged by the type of a variable, and not by a function.
            return
        doubt = await self._doubt(call, functions, "")
        if not functions or (doubt == _DECORATED and not functions[0].module):
            return
        is_by_stub = any(each.path.suffix == ".pyi" for each in diagnostic.related)
        if is_by_stub and not functions[-1].is_stub:
            doubt = doubt or _STRICT_STUB
        elif functions[-1].takes_any and _room(functions[-1]) == math.inf:
            doubt = doubt or _PASSED_ON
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
        module = functions[0].module if functions else ""
        if field(call, "function").startswith("super(") and (not functions or module == "builtins"):
            return
        if module and re.search(r"(?:^|\.)_[^_]", _callee(call)):
            return
        self._inquiry.claim(call, "TypeError", replace(fault, module=module, doubt=doubt), at)

    async def _called(self, call: Node) -> list[Definition]:
        name, inquiry = last_name(child(call, "function")), self._inquiry
        return await inquiry.definitions.called(inquiry.file.locate(name)) if name else []

    async def _doubt(self, call: Node, functions: Sequence[Definition], keyword: str) -> str:
        if not functions:
            return "the value that is called may not be what its type says"
        if len(_owners(functions)) > 1:
            return "the value may be of any of several classes"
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
                return _DECORATED
        if await self._may_be_overridden(child(call, "function"), first):
            return "a subclass may take other arguments"
        if re.search(rf"^[ \t]*+{last.name} = ", last.file.text, re.MULTILINE):
            return "its name is given another value after its definition"
        if last.is_stub:
            source = (await self._inquiry.definitions.source_of(last.file.path)).text
            is_compiled = (
                f"def {last.name}(" not in source
                and not self._inquiry.definitions.is_standard(last.file.path)
            )
            if (
                keyword
                and is_compiled
                and any("/" in field(f.node, "parameters") for f in functions)
            ):
                return "compiled code may also take its positional parameters by name"
            return _doubt_of_stub(source, first, keyword)
        return ""

    async def _may_be_overridden(self, called: Node, function: Definition) -> bool:
        """Whether it is a method of a value that the caller chooses."""
        file, receiver = self._inquiry.file, child(called, "object")
        if text_of(receiver) in ("self", "cls", "super()"):
            is_alias = text_of(last_name(called)) != function.name
            return is_alias or not function.module
        # A subclass may put an object of another class in one of its fields.
        is_homely = function.module in ("", "builtins", "typing")
        if receiver.type != "identifier":
            return is_homely and bool(_OWN_FIELD.fullmatch(text_of(receiver)))
        places = await self._inquiry.checker.definitions(file.locate(receiver))
        origins = [file.at(at) for at in places if at.path == file.path]
        values = (field(each.parent, "right") for each in origins if each.parent and is_homely)
        return any(enclosing(each, "parameters") for each in origins) or any(
            map(_OWN_FIELD.fullmatch, values)
        )


def _callee(call: Node) -> str:
    function = child(call, "function")
    written = text_of(function)
    return written if re.fullmatch(r"[\w.]{1,80}", written) else text_of(last_name(function))


def _owners(functions: Sequence[Definition]) -> set[Node | None]:
    """The classes whose methods they are, which are several if the object may be of several."""
    if classes := {each.node for each in functions if each.is_class}:
        return {*classes}
    return {enclosing(each.node, "class_definition") for each in functions}


def _room(function: Definition) -> float:
    """How many positional arguments it takes, besides `self`."""
    count = 0
    for parameter in child(function.node, "parameters").named_children:
        written = text_of(parameter)
        if written.startswith("*"):
            return count if written == "*" or written.startswith("**") else math.inf
        count += not re.match(r"(?:self|cls)\b|[/#]", written)
    return count


def _doubt_of_stub(source: str, function: Definition, keyword: str) -> str:
    """A stub may leave out a parameter, or require one that the source does not."""
    if not keyword:
        return "" if not source else _STRICT_STUB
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
