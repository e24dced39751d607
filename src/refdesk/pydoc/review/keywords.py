"""Works out the keywords of a library's function that ty sees as taking any.

That is so behind a decorator without annotations, and where `**kwargs` is passed on.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from refdesk.pydoc.review import syntax
from refdesk.pydoc.review.claims import Inquiry
from refdesk.pydoc.review.definitions import Definition, methods, quotes
from refdesk.pydoc.review.syntax import child, decorator_nodes, descendants, last_name, text_of

_MAX_FUNCTIONS = 12
_OWN_OBJECT = re.compile(r"self|cls|super\(.*\)")
_BY_KEY = re.compile(
    r"""\w+(?:\.(?:pop|get|setdefault)\(\s*|\[)["'](\w+)["']|["'](\w+)["'] (?:not )?in \w+$"""
)
_SHOWS_ALL_ARGUMENTS = re.compile(r"\b(?:locals|vars)\(\)")


@dataclass
class Keywords:
    names: list[str] = field(default_factory=list)
    functions: list[Definition] = field(default_factory=list)
    # Text in which a keyword would show if a decorator took it.
    decorators: list[str] = field(default_factory=list)

    def may_take(self, name: str) -> bool:
        texts = [text_of(each.node) for each in self.functions]
        given = re.compile(rf"\b{name} ?[=:]")
        return (
            name in self.names
            or any(quotes(each, name) or documents(each, name) for each in texts)
            or any(quotes(each, name) or given.search(each) for each in self.decorators)
        )


async def keywords_of(
    inquiry: Inquiry, function: Definition, lineage: Sequence[Definition]
) -> Keywords | None:
    """None if it may take any. `lineage` is that of the object whose method it is."""
    found, pending = Keywords(), [(function, lineage)]
    for each, classes in pending:
        if each in found.functions:
            continue
        found.functions.append(each)
        is_readable = each.module and not each.is_stub and not each.is_class
        if not is_readable or len(found.functions) > _MAX_FUNCTIONS:
            return None
        decorators = await _decorator_texts(inquiry, each)
        uses = _uses_of_rest(each)
        if decorators is None or uses is None:
            return None
        found.decorators += decorators
        found.names += [*each.keywords, *uses[0]]
        for call in uses[1]:
            if not (callees := await _callees(inquiry, each, call, classes)):
                return None
            pending += callees
    # Otherwise they only pass it among themselves, and to something that was not found.
    return found if not all(each.takes_any for each in found.functions) else None


def documents(text: str, name: str) -> bool:
    """Whether a docstring in the text lists the name, in one of the usual styles."""
    entry = rf"^[ \t]*+(?:[-*] |:\w+ (?:\S+ )?)?[`*]*{name}[`*]*(?: \(.*\))? ?:"
    return bool(re.search(entry, text, re.MULTILINE))


def _uses_of_rest(function: Definition) -> tuple[list[str], list[Node]] | None:
    """The keys that it reads from its `**` parameter, and the calls to which it passes that."""
    rest = re.search(r"\*\*(\w+)", syntax.field(function.node, "parameters"))
    body = child(function.node, "body")
    if not rest:
        return [], []
    keys: list[str] = []
    calls: list[Node] = []
    for node in descendants(body):
        if node.type != "identifier" or text_of(node) != rest[1] or not (use := node.parent):
            continue
        if use.type == "dictionary_splat" and use.parent and use.parent.type == "argument_list":
            calls += filter(None, [use.parent.parent])
        elif key := _BY_KEY.match(text_of(use.parent if use.type == "attribute" else use)):
            keys.append(key[1] or key[2])
        else:
            return None
    return (keys, calls) if calls and not _SHOWS_ALL_ARGUMENTS.search(text_of(body)) else None


async def _callees(
    inquiry: Inquiry, caller: Definition, call: Node, lineage: Sequence[Definition]
) -> list[tuple[Definition, Sequence[Definition]]]:
    called = child(call, "function")
    if not (name := last_name(called)):
        return []
    if _OWN_OBJECT.fullmatch(syntax.field(called, "object")):
        # Which one runs depends on the object's class, so they all count.
        return [(each, lineage) for each in methods(lineage, text_of(name))]
    found = await inquiry.definitions.called(caller.file.locate(name))
    return [(found[-1], await inquiry.definitions.lineage_around(found))] if found else []


async def _decorator_texts(inquiry: Inquiry, function: Definition) -> list[str] | None:
    """Each decorator as it is written, and the file that defines it. None if one is unknown."""
    texts = []
    for decorator in decorator_nodes(function.node):
        name = last_name(child(decorator.named_children[0], "function"))
        places = await inquiry.checker.definitions(function.file.locate(name)) if name else []
        if not places:
            return None
        texts += [text_of(decorator), (await inquiry.definitions.read(places[0].path)).text]
    return texts
