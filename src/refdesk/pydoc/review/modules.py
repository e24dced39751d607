"""Judges imports that ty could not resolve, and names that a module lacks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from tree_sitter import Node

from refdesk.apis.suggestions import alike
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.review.claims import Fault, Inquiry
from refdesk.pydoc.review.definitions import binds, quotes
from refdesk.pydoc.review.imports import Imports
from refdesk.pydoc.review.workspaces import Setup

_MAKES_MODULES = re.compile(
    r"sys\.modules(?:\[[^\n]+\] *=[^=]|\.setdefault|\.update)|meta_path|__path__ *(?:\+?=[^=]|\.)"
)
_MAKES_NAMES = re.compile(
    r"(?:globals|locals|vars)\(\)(?:\[|\.update|\.setdefault|\n)|sys\.modules\[__name__\]"
    r"|[(,] ?globals\(\)[,)]|\bexec\(|__dict__\.update|\bglobal_enum\b|\n@[\w.]*export"
)
_STAR_IMPORT = re.compile(r"^[ \t]*+from (\S+) import \*", re.MULTILINE)
_GENERATED = re.compile(r"_pb2(_grpc)?$|^version$")
_TOP_LEVEL_NAME = re.compile(r"^(?:(?:async )?def |class |(?=\w+ *[:=]))([^\W_]\w*)", re.MULTILINE)
# They are part of Python, and have no stubs.
_WITHOUT_STUBS = ("test", "idlelib", "turtledemo", "lib2to3", "pydoc_data", "encodings")
_COMPILED = (".so", ".pyd", ".pyx", ".pyc")


def is_private(dotted: str) -> bool:
    return any(part.startswith("_") for part in dotted.split("."))


class ModuleChecks:
    def __init__(
        self, inquiry: Inquiry, environment: Environment, imports: Imports, setup: Setup
    ) -> None:
        self._inquiry = inquiry
        self._environment = environment
        self._imports = imports
        # The modules whose import failed, and their packages.
        self._failed: set[str] = set()
        self._site = setup.site_packages
        self._is_on_disk = setup.root is not None

    async def unresolved(self, statement: Node, module: str) -> None:
        """An import is wrong only if all of the library that should have it is at hand."""
        inquiry = self._inquiry
        self._failed.update(accumulate(module.split("."), lambda head, part: f"{head}.{part}"))
        if reason := await self._why_unverified(module):
            inquiry.evidence.unresolved.setdefault(module, reason)
            return
        project = self._environment.project
        has_setuptools = "setuptools" in project.installed or "setuptools" in project.requirements
        is_lent = has_setuptools and module.partition(".")[0] == "distutils"
        fault = Fault(
            "import-not-found",
            f"There is no module `{module}`",
            module=module,
            dotted=module,
            lasting_doubt="setuptools brings its own distutils" if is_lent else "",
        )
        inquiry.claim(statement, "ImportError", fault)

    async def missing_member(
        self, node: Node, name_node: Node, module: str, path: Path | None, is_reported: bool
    ) -> None:
        """`path` is the module's file, which a namespace package lacks."""
        name = (name_node.text or b"").decode()
        is_import = node.type != "attribute"
        definitions, dotted = self._inquiry.definitions, f"{module}.{name}"
        if is_private(module) or (not is_import and dotted in self._failed):
            return
        if path is None or (path.stem == "__init__" and any(_files_of(path.parent, name))):
            if is_import and is_reported:
                reason = await self._why_unverified(dotted) or "its package has no __init__.py"
                self._inquiry.evidence.unresolved.setdefault(dotted, reason)
            return
        declared, source = await definitions.read(path), await definitions.source_of(path)
        is_own = not definitions.module_of(path)
        is_typed = is_reported and definitions.is_typed(module)
        fault = Fault(
            "missing-module-member" if is_import else "missing-attribute",
            f"Module `{module}` has no member `{name}`",
            name=name,
            offers=alike(name, set(_TOP_LEVEL_NAME.findall(declared.text)) - {name}),
            module="" if is_own else module,
            dotted="" if is_own else dotted,
            is_declared=is_typed and path.suffix == ".pyi",
            is_typed=is_typed,
        )
        if not is_reported or "__getattr__" in source.text:
            is_named = quotes(source.text, name) or binds(source, name)
            doubt = "the module's `__getattr__` may provide it"
            if is_named:
                fault = replace(fault, doubt=doubt, is_mentioned=True, is_faint=not is_reported)
            elif not is_reported:
                # A stub with a `__getattr__` says that it is incomplete.
                fault = replace(fault, doubt=doubt, is_faint=is_own or path.suffix == ".pyi")
        elif binds(source, name) or f"global {name}" in source.text:
            doubt = "the module's source seems to define it"
            fault = replace(fault, doubt=doubt, is_faint=True)
        elif path.suffix == ".py" and _MAKES_NAMES.search(source.text):
            is_faint = is_own or not definitions.is_typed(module)
            fault = replace(fault, doubt="the module makes names as it runs", is_faint=is_faint)
        elif not is_typed and _takes_compiled_names(path, source.text):
            fault = replace(fault, doubt="it may come from compiled code", is_faint=True)
        elif module.startswith("distutils") and not source.text:
            fault = replace(fault, doubt="its stubs are incomplete")
        elif is_own:
            fault = replace(fault, doubt=self._doubt_of_own(path, source.text, name))
        exception = "ImportError" if is_import else "AttributeError"
        self._inquiry.claim(name_node if is_import else node, exception, fault, at=name_node)

    def _doubt_of_own(self, path: Path, source: str, name: str) -> str:
        if _STAR_IMPORT.search(source):
            return "it may come from the module's `import *`"
        if path.stem == "__init__":
            if not self._is_on_disk:
                return "it may be a module that was not sent"
            if _GENERATED.search(name):
                return "it may be a module that a build generates"
        return ""

    async def _why_unverified(self, module: str) -> str:
        top = module.partition(".")[0]
        if not top or top in self._imports.own:
            return "taken for your own, and not at hand"
        if top in self._imports.standard:
            has_no_stub = is_private(module) or top in _WITHOUT_STUBS
            return "part of Python that has no stubs" if has_no_stub else ""
        provider = self._environment.provider(module)
        if provider is None:
            failures = self._environment.failures
            reasons = (why for name, why in failures.items() if name.partition(".")[0] == top)
            return failures.get(module) or next(reasons, "no distribution at hand provides it")
        parts = module.split(".")
        folders = [self._site.joinpath(*parts[:depth]) for depth in range(len(parts))]
        for folder, part in zip(folders, parts, strict=True):
            if any(each.suffix in _COMPILED for each in _files_of(folder, part)):
                return "compiled, with no stubs"
        if provider.is_unbuilt or provider.origin == "project":
            return f"{provider.name} was not built, and a build may add it"
        if is_private(module) or module in provider.modules:
            return f"{provider.name} {provider.version} has no source for it"
        existing = [folder for folder in folders[1:] if folder.is_dir()]
        if existing and not any(existing[-1].glob("__init__.py*")):
            return "another distribution may add it to that namespace"
        for folder in folders[1:]:
            for path in (folder / "__init__.py", folder.with_suffix(".py")):
                if _MAKES_MODULES.search((await self._inquiry.definitions.read(path)).text):
                    return f"{provider.name} makes modules as it runs"
        return ""


def _takes_compiled_names(path: Path, source: str) -> bool:
    """Whether it has an `import *` from a compiled module beside it."""
    lenders = (each.rpartition(".")[2] for each in _STAR_IMPORT.findall(source))
    kinds = ({each.suffix for each in _files_of(path.parent, name)} for name in lenders)
    return any(not each.isdisjoint(_COMPILED) for each in kinds)


def _files_of(folder: Path, name: str) -> Iterator[Path]:
    """What a folder has that can be imported under a name."""
    if name.isidentifier() and len(name) < 200:
        if (folder / name).is_dir():
            yield folder / name
        files = folder.glob(f"{name}.*")
        yield from (each for each in files if each.suffix in (".py", ".pyi", *_COMPILED))
