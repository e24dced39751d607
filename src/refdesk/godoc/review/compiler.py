"""Findings from the type checker's report."""

import asyncio
from collections.abc import Collection

from refdesk.apis.review.findings import did_you_mean
from refdesk.common.language_service import Finding, Severity
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.packages.gomod import providing
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.packages.suggestions import suggest
from refdesk.godoc.review.findings import finding, judged
from refdesk.godoc.review.history import History
from refdesk.godoc.review.on_disk import findings_on_disk
from refdesk.godoc.review.report import MissingName, Problem
from refdesk.godoc.review.type_check import TypeCheck
from refdesk.godoc.review.versions import Past


class CompilerFindings:
    def __init__(self, store: PackageStore, history: History, check: TypeCheck) -> None:
        self._store = store
        self._history = history
        self._check = check
        self._stage, self._dependencies, self._report, self._newer = check
        self._submission = check.stage.submission

    async def findings(self) -> list[Finding]:
        problems = [each for each in self._report.problems if each.file in self._report.files]
        found = await asyncio.gather(*map(self._problem, problems))
        on_disk = await asyncio.to_thread(findings_on_disk, self._check)
        return [*found, *self._too_new(), *on_disk, *self._unformatted()]

    def deprecations(self, files: Collection[str]) -> list[Finding]:
        """For the files on which staticcheck, which reports these itself, did not run."""
        return [
            finding(use, "Deprecated API", f"{use.name} is deprecated.", notice)
            for use in self._report.uses
            if (notice := use.symbol.deprecated)
            and use.symbol.deprecated_in <= self._submission.minor
            and use.file in files
        ]

    async def _problem(self, problem: Problem) -> Finding:
        principle, suggestion = "Compile error", problem.fix
        comment, doubt = self._stage.reworded(problem.message[:2000]), problem.doubt
        if missing := problem.missing:
            principle = "Unknown API"
            past = Past()
            path = providing(missing.package, self._dependencies.modules)
            if path and not self._is_own(missing.package):
                module = self._dependencies.modules[path]
                comment += f" (checked against {module.path} {module.version})"
                past = past if doubt else await self._history.of_name(module, missing)
            elif looks_standard(missing.package) and not self._is_own(missing.package):
                comment += f" (checked against {self._store.standard.version})"
            suggestion = f"{past.story} {await self._alternatives(missing, past)}".strip()
        elif "requires go1." in comment:
            principle, suggestion = "Go version", "Raise the go line of go.mod, or do without it."
        if self._newer and 0 < problem.mended_from <= self._newer.minor:
            doubt = doubt or f"{self._newer}, so a newer Go may accept it"
            if not missing:
                suggestion = f"To check it, give refdesk Go 1.{self._newer.minor}."
        return judged(problem, principle, comment, suggestion, doubt)

    def _is_own(self, package: str) -> bool:
        return bool(self._stage.local_module(package.removesuffix("_test")))

    async def _alternatives(self, missing: MissingName, past: Past) -> str:
        def described(name: str) -> str:
            return f"{name} (`{missing.candidates[name]}`)" if name in missing.candidates else name

        if past.successor:
            return f"Use {described(past.successor)}."
        if past.nearest:
            return f"Of the names that are new since, {described(past.nearest)} is most like it."
        if past.story and not past.was_removed:
            return ""
        names = await suggest(
            self._store, missing.package, missing.owner, missing.name, missing.candidates
        )
        if names:
            return did_you_mean([described(name) for name in names])
        if not self._is_own(missing.package):
            return f"Look up what there is with godoc: {missing.package} {missing.owner}".strip()
        if self._submission.code.root:
            return "Declare it, or use a name that exists."
        return "Declare it or, if another file does, send all of the package's files."

    def _too_new(self) -> list[Finding]:
        """A go.mod's go line is only a minimum: a newer toolchain compiles these all the same."""
        minor = self._submission.minor
        severity: Severity = "error" if self._submission.is_explicit else "warning"
        return [
            finding(
                use,
                "Go version",
                f"{use.name} needs Go 1.{use.symbol.added}: it is not in Go 1.{minor}.",
                f"Require go 1.{use.symbol.added} in go.mod, or do without it.",
                severity,
            )
            for use in self._report.uses
            if use.symbol.added > max(minor, self._report.files[use.file].minor)
        ]

    def _unformatted(self) -> list[Finding]:
        return [
            Finding(
                file=name,
                line_number=file.unformatted.line,
                principle="Formatting",
                comment="This is the first line that gofmt would change.",
                suggestion=f"Run gofmt. It writes here: {file.unformatted.want[:300]!r}",
                severity="style",
                source="gofmt",
            )
            for name, file in self._report.files.items()
            if file.unformatted
        ]
