"""Has ty check one file, and follows up what it reports and what it passes over."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from refdesk.apis.suggestions import misspelt
from refdesk.pydoc.review.calls import CALL_RULES, CallChecks
from refdesk.pydoc.review.checker import Diagnostic, is_unknown
from refdesk.pydoc.review.claims import Claim, Fault, Inquiry
from refdesk.pydoc.review.deprecations import note_if_suspected
from refdesk.pydoc.review.inference import Inference
from refdesk.pydoc.review.members import MemberChecks
from refdesk.pydoc.review.modules import ModuleChecks, is_private
from refdesk.pydoc.review.naming import name_values
from refdesk.pydoc.review.syntax import (
    Location,
    ParsedFile,
    child,
    enclosing,
    field,
    is_called,
    text_of,
)

_MODULE = re.compile(r"<module '([\w.]+)'>")
_OUTSIDE_FUNCTION = re.compile(r"outside of an? (?:async\w* )?function")
_MAKES_GLOBALS = re.compile(r"\b(?:globals|locals)\(\)|\bbuiltins\b|\bexec\(|import \*")
# Interactive shells, gettext and Sphinx put these among the built-in names.
_LENT_NAMES = ("_", "display", "get_ipython", "ngettext", "tags")
# The stubs call one way of annotating a context manager deprecated, which Python never minds.
_ABOUT_ANNOTATION = "deprecated: Annotating"
_MAX_UNDEFINED = 200
_BATCH = 200


class FileCheck:
    def __init__(
        self,
        inquiry: Inquiry,
        modules: ModuleChecks,
        members: MemberChecks,
        assigned: frozenset[str],
        is_whole: bool,
    ) -> None:
        """`assigned` are the attributes that any of the files sets."""
        self._inquiry = inquiry
        self._file = inquiry.file
        # What ty has in the file's place. Each of its other names is at the same offset.
        self._shown: ParsedFile = inquiry.file
        self._checker = inquiry.checker
        self._modules = modules
        self._members = members
        self._calls = CallChecks(inquiry)
        self._assigned = assigned
        self._is_whole = is_whole
        self._deprecated: set[Node] = set()

    async def run(self, diagnostics: list[Diagnostic]) -> None:
        file = self._file
        diagnostics = await self._past_failed_imports(diagnostics)
        nodes = [file.at(each.start, each.end) for each in diagnostics]
        reported = dict(zip(nodes, diagnostics, strict=True))
        self._deprecated = {node for node, each in reported.items() if each.rule == "deprecated"}
        undefined, calls = [], defaultdict(list)
        for node, diagnostic in zip(nodes, diagnostics, strict=True):
            if diagnostic.rule == "unresolved-reference":
                undefined.append(node)
            elif diagnostic.rule in CALL_RULES and diagnostic.rule != "unknown-argument":
                if call := _call_of(node, is_argument=diagnostic.rule not in CALL_RULES[:2]):
                    calls[call].append(diagnostic)
            else:
                await self._follow_up(node, diagnostic)
        for call, complaints in calls.items():
            for diagnostic in complaints:
                await self._calls.wrong_count(call, diagnostic, len(complaints))
        self._undefined(undefined)
        await self._keywords(reported)
        await self._imported_names(reported)
        await self._attributes(reported)

    async def _past_failed_imports(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """After an `import a.b` that fails, ty knows nothing of `a`, so it is shown `import a`."""
        file, checker = self._file, self._checker
        failed = [each for each in diagnostics if each.rule == "import-not-found"]
        source = bytearray(file.source)
        for each in failed:
            node = file.at(each.start, each.end)
            if node.parent and node.parent.type == "import_statement" and node.child_count > 1:
                start = node.children[1].start_byte
                source[start : node.end_byte] = re.sub(rb".", b" ", source[start : node.end_byte])
        if source == file.source:
            return diagnostics
        self._shown = ParsedFile(file.path, source.decode())
        checker.show(self._shown)
        again = await checker.diagnostics(file)
        return failed + [each for each in again if each.rule != "import-not-found"]

    async def _follow_up(self, node: Node, diagnostic: Diagnostic) -> None:
        rule, inquiry = diagnostic.rule, self._inquiry
        fault = Fault(rule, diagnostic.message)
        if rule == "invalid-syntax":
            is_loose = self._file.is_fragment and not enclosing(node, "function_definition")
            if is_loose and _OUTSIDE_FUNCTION.search(diagnostic.message):
                inquiry.evidence.is_function_body = True
            else:
                inquiry.evidence.claims.append(Claim(self._file.place(diagnostic.start.row), fault))
        elif rule == "import-not-found":
            if module := re.search(r"`(.+)`", diagnostic.message):
                await self._modules.unresolved(node, module[1])
        elif _ABOUT_ANNOTATION in diagnostic.message:
            return
        elif rule in ("deprecated", "unused-coroutine", "pydantic-discarded-extra-argument"):
            advice = "Await it, or make it a task." if rule == "unused-coroutine" else ""
            inquiry.claim(node, "Warning", replace(fault, advice=advice, is_warning=True))

    def _undefined(self, nodes: list[Node]) -> None:
        """Code that would fail on its first lines was taken out of something larger."""
        file, evidence = self._file, self._inquiry.evidence
        nodes = [node for node in nodes if not text_of(node).startswith("__")]
        if not nodes:
            return
        is_excerpt = not self._is_whole and any(
            not enclosing(node, "function_definition") for node in nodes
        )
        is_unsure = file.root.has_error or _MAKES_GLOBALS.search(file.text)
        if file.is_fragment or is_excerpt or is_unsure:
            evidence.undefined |= dict.fromkeys(map(text_of, nodes))
            return
        first = {text_of(node): node for node in reversed(nodes)}
        known = file.identifiers.keys() - first.keys()
        for name, node in list(first.items())[-_MAX_UNDEFINED:]:
            doubt = "" if self._is_whole else "the text may be part of a larger file"
            if name in _LENT_NAMES:
                doubt = "the program that runs the file may provide it"
            elif enclosing(node, "type", "string"):
                doubt = "an annotation may never be evaluated"
            if "noqa" not in file.lines[node.start_point[0]]:
                fault = Fault(
                    "unresolved-reference",
                    f"Name `{name}` is not defined",
                    offers=misspelt(name, known, most_edits=min(2, len(name) // 4)),
                    advice="Define or import it.",
                    lasting_doubt=doubt,
                )
                self._inquiry.claim(node, "NameError", fault)

    async def _keywords(self, reported: dict[Node, Diagnostic]) -> None:
        arguments = {child(each, "name"): each for each in self._file.nodes["keyword_argument"]}
        refused = _names_with(arguments, reported, "unknown-argument")
        for name in await self._missing(arguments, refused):
            if call := _call_of(name, is_argument=True):
                await self._calls.unknown_keyword(call, name, name in refused)

    async def _imported_names(self, reported: dict[Node, Diagnostic]) -> None:
        statements = {
            each.member.children[0]: each.statement
            for each in self._file.imports
            if each.member and each.member.children and self._is_checked(text_of(each.member))
        }
        items = {name: enclosing(name, "aliased_import") or name for name in statements}
        refused = _names_with(items, reported, "missing-module-member")
        refused |= _names_with({name: name for name in items}, reported, "missing-module-member")
        for name in await self._missing(statements, refused):
            origin = child(statements[name], "module_name")
            row, column = origin.end_point
            end = Location(self._file.path, row, column - 1)
            if module := _MODULE.match(await self._checker.describe(end)):
                path = _module_file(await self._checker.types(end))
                await self._modules.missing_member(origin, name, module[1], path, name in refused)

    async def _attributes(self, reported: dict[Node, Diagnostic]) -> None:
        file = self._file
        attributes = {
            child(node, "attribute"): node
            for node in file.nodes["attribute"]
            if self._is_checked(field(node, "attribute"))
        }
        refused = _names_with(attributes, reported, "missing-attribute")
        missing = [attributes[name] for name in await self._missing(attributes, refused)]
        exact = {
            node
            for node in missing
            if node in reported and await self._members.is_exact(child(node, "object"))
        }
        inference = Inference(self._inquiry)
        inferred = {
            node: await inference.classes_of(file, child(node, "object"))
            for node in missing
            if child(node, "attribute") not in refused
        }
        named, receivers = name_values(self._shown, [child(node, "object") for node in missing])
        if named.text != self._shown.text:
            self._checker.show(named)
        all_types = await asyncio.gather(*map(self._checker.types, receivers))
        for node, receiver, types in zip(missing, receivers, all_types, strict=True):
            is_reported = child(node, "attribute") in refused
            path = _module_file(types)
            if path and (module := _MODULE.fullmatch(await self._checker.describe(receiver))):
                name = child(node, "attribute")
                await self._modules.missing_member(node, name, module[1], path, is_reported)
            elif is_reported or not is_unknown(types):
                await self._members.missing(node, types, is_reported, node in exact)
            elif inferred[node]:
                await self._members.missing(node, inferred[node], is_inferred=True)

    def _is_checked(self, name: str) -> bool:
        return not is_private(name) and name not in self._assigned

    async def _missing(self, names: Iterable[Node], refused: set[Node]) -> list[Node]:
        """Those that ty refused or that lead nowhere. The rest show which libraries are meant."""
        inquiry, missing, pending = self._inquiry, [], list(names)
        for start in range(0, len(pending), _BATCH):
            batch = pending[start : start + _BATCH]
            asked = (self._checker.definitions(self._file.locate(name)) for name in batch)
            for name, found in zip(batch, await asyncio.gather(*asked), strict=True):
                # ty also leads to a definition that is there only for another version of Python.
                if found and name not in refused and not await self._is_only_call(name, found):
                    inquiry.evidence.confirmed.add(inquiry.definitions.module_of(found[0].path))
                    if name not in self._deprecated:
                        await note_if_suspected(inquiry, name, found[-1])
                else:
                    missing.append(name)
        return missing

    async def _is_only_call(self, name: Node, found: Sequence[Location]) -> bool:
        """For what a `__getattr__` gives and the code calls, ty leads to that one's `__call__`."""
        if not (len(found) == 1 and name.parent and is_called(name.parent)):
            return False
        lines = (await self._inquiry.definitions.read(found[0].path)).lines
        return "def __call__(" in "".join(lines[found[0].row : found[0].row + 1])


def _names_with(nodes: dict[Node, Node], reported: dict[Node, Diagnostic], rule: str) -> set[Node]:
    """The names whose nodes ty reported under a rule."""
    said = ((name, reported.get(node)) for name, node in nodes.items())
    return {name for name, diagnostic in said if diagnostic and diagnostic.rule == rule}


def _call_of(node: Node, is_argument: bool) -> Node | None:
    arguments = enclosing(node, "argument_list") if is_argument else None
    call = arguments.parent if arguments else node
    return call if call and call.type == "call" else None


def _module_file(types: Sequence[Location]) -> Path | None:
    is_module = len(types) == 1 and (types[0].row, types[0].column) == (0, 0)
    return types[0].path if is_module else None
