"""Asks ty about the files of one review: what is wrong, and what each name stands for."""

import functools
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from refdesk.pydoc.review.syntax import Location, ParsedFile
from refdesk.pydoc.review.ty_server import TyFailure, TyServer

# ty has nothing to say about a file that it skips, so each file gets one sure complaint.
CANARY_RULE = "unknown-rule-in-ignore-comment"
_CANARY = "\n# ty: ignore[refdesk-canary]\n"
# A script's inline metadata may hold settings for ty.
_SCRIPT_BLOCK = re.compile(r"^# /// script", re.MULTILINE)
_TAKES_ANYTHING = re.compile(r"^(?:\[.*?\])?\((?:[^()]*, )?\.\.\.\)")
_CLASS_KIND = 5


@dataclass(frozen=True)
class Diagnostic:
    rule: str
    message: str
    start: Location
    end: Location
    # For a call, the function that it is judged by.
    related: tuple[Location, ...]


class Checker:
    def __init__(self, server: TyServer) -> None:
        self._server = server
        self._versions = itertools.count()
        self._open: set[Path] = set()

    def show(self, file: ParsedFile) -> None:
        """From now on, ty takes this text for the file at that path."""
        text = _SCRIPT_BLOCK.sub("# --- script", file.text) + _CANARY
        document = {"uri": _uri(file.path), "version": next(self._versions)}
        if file.path in self._open:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self._server.notify("textDocument/didChange", change)
        else:
            opened = {**document, "languageId": "python", "text": text}
            self._server.notify("textDocument/didOpen", {"textDocument": opened})
            self._open.add(file.path)

    def close_files(self) -> None:
        while self._open:
            self._server.notify("textDocument/didClose", _document(self._open.pop()))

    async def diagnostics(self, file: ParsedFile) -> list[Diagnostic]:
        report = await self._server.request("textDocument/diagnostic", _document(file.path))
        found = [
            Diagnostic(
                rule=item.get("code") or "",
                message=item["message"].partition("\n")[0],
                start=_position(file.path, item["range"]["start"]),
                end=_position(file.path, item["range"]["end"]),
                related=tuple(
                    _location(each["location"]) for each in item.get("relatedInformation") or ()
                ),
            )
            for item in report["items"]
        ]
        rules = {each.rule for each in found}
        if "panic" in rules or not rules & {CANARY_RULE, "invalid-syntax"}:
            raise TyFailure("it crashed or passed over the file")
        return [each for each in found if each.rule != CANARY_RULE]

    async def definitions(self, name: Location) -> list[Location]:
        return [_location(each) for each in await self._ask("definition", name) or ()]

    async def types(self, name: Location) -> list[Location]:
        """Where the class of its value is defined, or each class of a union. A module is at 0:0."""
        return [_location(each) for each in await self._ask("typeDefinition", name) or ()]

    async def describe(self, name: Location) -> str:
        """Its type as ty writes it, such as <module 'os'>."""
        hover = await self._ask("hover", name)
        return hover["contents"]["value"].partition("\n")[0] if hover else ""

    async def parameters(self, argument: Location) -> list[list[str]]:
        """For each overload of what is being called, each parameter as it is written."""
        found = await self._ask("signatureHelp", argument) or {"signatures": []}
        return [
            [parameter["label"] for parameter in signature.get("parameters") or ()]
            + (["**kwargs"] if _TAKES_ANYTHING.search(signature["label"]) else [])
            for signature in found["signatures"]
        ]

    async def bases(self, class_name: Location) -> list[Location]:
        place = {"line": class_name.row, "character": class_name.column}
        span = {"start": place, "end": place}
        item = {"name": "", "kind": _CLASS_KIND, "uri": _uri(class_name.path)}
        item |= {"range": span, "selectionRange": span}
        found = await self._server.request("typeHierarchy/supertypes", {"item": item})
        return [_location(each, "selectionRange") for each in found or ()]

    async def _ask(self, what: str, at: Location) -> Any:
        position = {"line": at.row, "character": at.column}
        parameters = {**_document(at.path), "position": position}
        return await self._server.request(f"textDocument/{what}", parameters)


def is_unknown(types: Iterable[Location]) -> bool:
    """Whether ty gave, among a value's types, the one that stands for any."""
    return any("ty_extensions" in each.path.parts for each in types)


@functools.lru_cache(maxsize=1024)
def _uri(path: Path) -> str:
    return path.as_uri()


@functools.lru_cache(maxsize=1024)
def _path(uri: str) -> Path:
    return Path(url2pathname(urlsplit(uri).path))


def _document(path: Path) -> dict[str, Any]:
    return {"textDocument": {"uri": _uri(path)}}


def _position(path: Path, position: dict[str, int]) -> Location:
    return Location(path, position["line"], position["character"])


def _location(found: dict[str, Any], span: str = "range") -> Location:
    return _position(_path(found["uri"]), found[span]["start"])
