"""Findings about import lines: packages that do not exist, and missing or deprecated modules."""

import asyncio
import posixpath
from collections.abc import Iterable
from pathlib import Path

from rapidfuzz import fuzz

from refdesk.apis.review.findings import did_you_mean
from refdesk.apis.suggestions import misspelt
from refdesk.common.language_service import Finding
from refdesk.godoc.packages.api import is_within, looks_standard
from refdesk.godoc.packages.gomod import is_import_path, providing
from refdesk.godoc.packages.majors import MAJOR_SUFFIX
from refdesk.godoc.packages.modules import Module
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.findings import finding, judged
from refdesk.godoc.review.history import History
from refdesk.godoc.review.report import ImportLine
from refdesk.godoc.review.type_check import TypeCheck


class ImportFindings:
    def __init__(self, store: PackageStore, history: History, check: TypeCheck) -> None:
        self._store = store
        self._history = history
        self._stage, self._dependencies, self._report, self._newer = check

    async def findings(self) -> list[Finding]:
        first = self._first_imports()
        deprecations = await self._history.deprecations(list(first))
        found = [await self._missing(line) for line in self._report.imports if line.is_missing]
        for module, line in first.items():
            found += self._about_module(module, line, deprecations)
        return found

    def _first_imports(self) -> dict[Module, ImportLine]:
        first: dict[Module, ImportLine] = {}
        for line in self._report.imports:
            path = providing(line.path, self._dependencies.modules)
            is_built = not self._report.files[line.file].is_script
            if path and is_built and not (line.is_missing or self._stage.local_module(line.path)):
                first.setdefault(self._dependencies.modules[path], line)
        return first

    def _about_module(
        self, module: Module, line: ImportLine, deprecations: dict[str, str]
    ) -> Iterable[Finding]:
        submission = self._stage.submission
        pins = submission.project.pins
        if submission.has_go_mod and module.path not in pins:
            base = MAJOR_SUFFIX.sub("", module.path)
            others = [path for path in pins if MAJOR_SUFFIX.sub("", path) == base]
            suggestion = f"Import {others[0]}, which go.mod requires, or run" if others else "Run"
            comment = (
                f"go.mod does not require {module.path}, so the code will not build until it does. "
                f"It was checked against {module.version}."
            )
            yield finding(line, "Missing requirement", comment, f"{suggestion} go get {line.path}")
        if notice := deprecations.get(module.path):
            yield finding(
                line, "Deprecated API", f"The module {module.path} is deprecated.", notice
            )

    async def _missing(self, line: ImportLine) -> Finding:
        path = line.path
        if path in self._stage.absent:
            return await self._missing_locally(line, self._stage.absent[path])
        if module := self._dependencies.lacking.get(path):
            return await self._missing_from(line, module)
        if (
            self._is_complete
            and not self._store.standard.holds(path)
            and not self._stage.submission.project.pin_for(path)
        ):
            twin = await asyncio.to_thread(self._own_twin, line)
            if twin or path.startswith("."):
                comment = f"neither {self._stage.module} nor a module that it requires has {path}"
                is_sure = self._stage.submission.code.root or "/internal/" in path
                doubt = "" if is_sure or looks_standard(path) else "a go.work may supply it"
                advice = did_you_mean([twin] if twin else [])
                return judged(line, "Unknown API", comment, advice, doubt if twin else "")
        reason = self._dependencies.failures.get(path)
        if reason is None and looks_standard(path) and not self._stage.local_module(path):
            entries = await self._store.entries(self._store.standard)
            standard = [entry.path for entry in entries]
            # Any other path without a host may be the name of the code's own module.
            is_claimed = path.partition("/")[0] in {known.partition("/")[0] for known in standard}
            near = [known for known in standard if known.rpartition("/")[2] == path]
            near += misspelt(path, standard, 1 + len(path) // 8)
            if not self._store.standard.holds(path) and (is_claimed or near or self._is_complete):
                comment = f"package {path} is not in the standard library"
                doubt = f"{self._newer}, so a newer Go may accept it" if self._newer else ""
                return judged(line, "Unknown API", comment, did_you_mean(near), doubt)
            if self._newer:
                reason = f"{self._newer}, so it may be a new standard package"
        return _unverified(line, reason or "its source is not available")

    def _own_twin(self, line: ImportLine) -> str:
        """The module's own package, for an import that gives the module a wrong path."""
        code, parts = self._stage.submission.code, line.path.split("/")[:50]
        sent = set(map(posixpath.dirname, code.reviewed | code.others))
        # A last element alone is too often another module's name.
        starts = range(len(parts) - (len(parts) > 2 and "." in parts[0].strip(".")))
        for inner in filter(is_import_path, ("/".join(parts[start:]) for start in starts)):
            is_there = inner in sent or (code.root and any((code.root / inner).glob("*.go")))
            if is_there and inner != posixpath.dirname(line.file):
                return f"{self._stage.module}/{inner}"
        return ""

    @property
    def _is_complete(self) -> bool:
        """Whether every module that could provide an import is known."""
        return self._stage.submission.code.is_whole and self._stage.submission.has_go_mod

    async def _missing_locally(self, line: ImportLine, folder: Path | None) -> Finding:
        path = self._stage.local_module(line.path) or ""
        if folder is None:
            if path != self._stage.module:
                return _unverified(line, f"the folder that holds {path} could not be read")
            advice = "Send its files too, in `files`."
            return _unverified(line, "it is part of the code's own module", advice)
        if folder.as_posix().endswith(f"/vendor/{path}"):
            comment = f"package {line.path} is not in the vendor folder"
            return judged(line, "Unknown API", comment, "If it exists, run go mod vendor.")
        near = await self._near(line.path, Module(path, "local", folder, is_editable=True))
        return judged(line, "Unknown API", f"{path} has no package {line.path}", near)

    async def _missing_from(self, line: ImportLine, module: Module) -> Finding:
        comment = f"{module.path} {module.version} has no package {line.path}"
        advice = [
            await self._history.of_package(module, line.path),
            await self._near(line.path, module),
        ]
        if line.path in self._dependencies.maybe_nested:
            advice.append("The proxy did not say if it is a module of its own, to add with go get.")
        is_required = module.path in self._stage.submission.project.pins
        doubt = "" if is_required else "no go.mod says which version is meant"
        return judged(line, "Unknown API", comment, " ".join(filter(None, advice)), doubt)

    async def _near(self, path: str, module: Module) -> str:
        def likeness(known: str) -> float:
            ours, theirs = (each.removeprefix(module.path) for each in (path, known))
            name = fuzz.partial_ratio(posixpath.basename(ours), posixpath.basename(theirs))
            return name + fuzz.ratio(ours, theirs)

        entries = await self._store.entries(module)
        paths = [
            entry.path
            for entry in entries
            if entry.is_public or (module.is_editable and entry.name != "main")
        ]
        near = [
            known for known in sorted(paths, key=likeness, reverse=True) if likeness(known) > 120
        ]
        # What was once a package of its own has often joined its parent.
        near += [known for known in paths if is_within(path, known)][-1:]
        offers = did_you_mean(list(dict.fromkeys(near)))
        return offers or f"Look up what there is with godoc: {module.path}"


def _unverified(
    line: ImportLine,
    reason: str,
    advice: str = "Check the import path, and pass go_mod to choose the version.",
) -> Finding:
    comment = f"Uses of {line.path} are unverified: {reason.removesuffix('.')}."
    return finding(line, "Unverified import", comment, advice)
