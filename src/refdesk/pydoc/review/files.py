"""Prepares the files of a review for the checks, and makes a fragment fit to be checked."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from refdesk.apis.review.request import CodeFiles, line_count
from refdesk.pydoc.review.syntax import ParsedFile, TooComplex, child, enclosing, is_label, text_of

# Under its own name, a lone file could hide a module that it imports.
_LONE_NAME = "reviewed_code"
_STANDARD = "asyncio collections functools hashlib itertools json logging math os pathlib re shutil"
_USUAL_IMPORTS = {
    **{name: name for name in (*_STANDARD.split(), "subprocess", "sys", "typing")},
    **{name: name for name in ("httpx", "numpy", "pandas", "pytest", "requests")},
    "np": "numpy",
    "nx": "networkx",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
}
_INDENTATION = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)
_TOP_LEVEL = re.compile(r"^(?:import|from|def|class) ", re.MULTILINE)


@dataclass(frozen=True)
class Place:
    file: str
    line: int


class ReviewedFile(ParsedFile):
    """Its `path` starts from the files' root, until it is known where that lies."""

    def __init__(self, name: str, path: Path, text: str, assumed: dict[str, str] | None = None):
        self.name = name
        self.last_line = line_count(text)
        # The module that each name is taken for, though the code does not import it.
        self.assumed = assumed or {}
        self.is_fragment = False
        imports = "; ".join(f"import {module} as {alias}" for alias, module in self.assumed.items())
        super().__init__(path, f"{imports}\n{text}" if imports else text)

    def rewritten(self, text: str) -> "ReviewedFile":
        """`text` has the same lines as this one's, that of the assumed imports among them."""
        other = ReviewedFile(self.name, self.path, text)
        other.last_line, other.assumed = self.last_line, self.assumed
        other.is_fragment = self.is_fragment
        return other

    def place(self, row: int) -> Place:
        """The line of the caller's text, for a row of the text that is checked."""
        return Place(self.name, min(max(1, row + 1 - bool(self.assumed)), self.last_line))


def prepare_files(code: CodeFiles, may_be_fragment: bool) -> list[ReviewedFile]:
    """A file that cannot be parsed in time is added to `code.unread`."""
    files = []
    for name, text in code.reviewed.items():
        is_placed = code.is_whole or code.root
        suffix = ".pyi" if name.endswith(".pyi") else ".py"
        path = Path(name if is_placed else _LONE_NAME + suffix)
        try:
            file = ReviewedFile(name, path, text)
            if may_be_fragment:
                file = _as_fragment(file, code.is_whole)
            _ = file.imports, file.assigned_attributes
        except TooComplex:
            code.unread[name] = "it is too broken or too complex to parse"
        else:
            files.append(file)
    return files


def is_test(name: str) -> bool:
    folder, base = posixpath.split(name)
    is_named_so = base.startswith(("test_", "conftest.", "tests.")) or base.endswith("_test.py")
    return is_named_so or not {"test", "tests"}.isdisjoint(folder.split("/"))


def _as_fragment(file: ReviewedFile, stands_for_whole: bool) -> ReviewedFile:
    name, path, text = file.name, file.path, file.text
    first = _INDENTATION.search(text)
    indentation = first[1] if first and not _TOP_LEVEL.search(text) else ""
    if indentation:
        text = re.sub(f"(?m)^{indentation}", "", text)
        file = ReviewedFile(name, path, text)
    elif stands_for_whole:
        return file
    is_fragment = bool(indentation) or not file.imports or _is_function_body(file)
    if assumed := _assumed_imports(file):
        file = ReviewedFile(name, path, text, assumed)
    file.is_fragment = is_fragment or bool(assumed)
    return file


def _is_function_body(file: ParsedFile) -> bool:
    inner = file.nodes["await"] + file.nodes["return_statement"] + file.nodes["yield"]
    return any(not enclosing(node, "function_definition", "lambda") for node in inner)


def _assumed_imports(file: ParsedFile) -> dict[str, str]:
    """The usual names of modules that the code uses only before a dot, and so never binds."""
    if file.nodes["future_import_statement"] or file.nodes["wildcard_import"]:
        return {}
    receivers = {child(node, "object") for node in file.nodes["attribute"]}
    used = {text_of(node) for node in receivers if node.type == "identifier"}
    if not (usual := used & _USUAL_IMPORTS.keys()):
        return {}
    usual -= {
        text_of(node)
        for node in file.nodes["identifier"]
        if text_of(node) in usual and node not in receivers and not is_label(node)
    }
    return {name: _USUAL_IMPORTS[name] for name in sorted(usual)}
