"""Findings from the type checker's report."""

from refdesk.common.golang import Finding, Severity
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.packages.suggestions import misspelt, suggest
from refdesk.godoc.review.report import MissingName, Problem
from refdesk.godoc.review.submission import Submission
from refdesk.godoc.review.type_check import TypeCheck

_MAX_SUGGESTIONS = 3


class CompilerFindings:
    def __init__(self, store: PackageStore, submission: Submission, check: TypeCheck) -> None:
        self._store = store
        self._submission = submission
        self._dependencies, self._report, self._newer = check

    async def findings(self) -> list[Finding]:
        report = self._report
        found = [await self._problem(problem) for problem in report.problems]
        found += [await self._import(path, line) for path, line in report.unavailable.items()]
        found += self._too_new()
        if report.unformatted:
            found.append(
                Finding(
                    line_number=report.unformatted.line,
                    principle="Formatting",
                    comment="This is the first line that gofmt would change.",
                    suggestion=f"Run gofmt. It writes here: {report.unformatted.want[:300]!r}",
                    severity="style",
                    source="gofmt",
                )
            )
        return found

    def deprecations(self) -> list[Finding]:
        """For when staticcheck, which reports these itself, cannot run."""
        return [
            _finding(use.line, "Deprecated API", f"{use.name} is deprecated.", notice, "warning")
            for use in self._report.uses
            if (notice := use.symbol.deprecated)
            and use.symbol.deprecated_in <= self._submission.minor
        ]

    async def _problem(self, problem: Problem) -> Finding:
        principle, comment, suggestion = "Compile error", problem.message, problem.fix
        doubt = problem.doubt
        if missing := problem.missing:
            principle, suggestion = "Unknown API", await self._alternatives(missing)
            version = self._dependencies.version_of(missing.package)
            if not version and looks_standard(missing.package):
                version = self._store.standard.version
            comment += f" (checked against {version})" if version else ""
        elif "requires go1." in comment:
            principle, suggestion = "Go version", "Raise the go line of go.mod, or do without it."
        if self._newer and 0 < problem.mended_from <= self._newer.minor:
            doubt = doubt or self._newer_may_accept()
            if not missing:
                suggestion = f"To check it, give refdesk Go 1.{self._newer.minor}."
        return _judged(problem.line, principle, comment, suggestion, doubt)

    async def _alternatives(self, missing: MissingName) -> str:
        names = await suggest(
            self._store, missing.package, missing.owner, missing.name, missing.candidates
        )
        offers = [
            f"{name} (`{missing.candidates[name]}`)" if name in missing.candidates else name
            for name in names[:_MAX_SUGGESTIONS]
        ]
        if offers:
            return f"Did you mean {', or '.join(offers)}?"
        return f"Look up what there is with godoc: {missing.package} {missing.owner}".strip()

    async def _import(self, path: str, line: int) -> Finding:
        reason = self._dependencies.failures.get(path)
        if reason is None and looks_standard(path):
            entries = await self._store.entries(self._store.standard)
            standard = [entry.path for entry in entries]
            # Any other path without a host may be the name of the code's own module.
            is_claimed = path.partition("/")[0] in {known.partition("/")[0] for known in standard}
            is_absent = not self._store.standard.holds(path)
            near = [known for known in standard if known.rpartition("/")[2] == path]
            near += misspelt(path, standard, 1 + len(path) // 8)
            if is_absent and (is_claimed or near):
                comment = f"package {path} is not in the standard library"
                offer = f"Did you mean {', or '.join(near[:_MAX_SUGGESTIONS])}?" if near else ""
                return _judged(line, "Unknown API", comment, offer, self._newer_may_accept())
            if self._newer:
                reason = f"{self._newer}, so it may be a new standard package"
        comment = f"Uses of {path} are unverified: {reason or 'its source is not available'}."
        suggestion = "Check the import path, and pass go_mod to choose the version."
        return _finding(line, "Unverified import", comment, suggestion, "warning")

    def _newer_may_accept(self) -> str:
        return f"{self._newer}, so a newer Go may accept it" if self._newer else ""

    def _too_new(self) -> list[Finding]:
        """A go.mod's go line is only a minimum: a newer toolchain compiles these all the same."""
        minor = self._submission.minor
        severity: Severity = "error" if self._submission.is_explicit else "warning"
        return [
            _finding(
                use.line,
                "Go version",
                f"{use.name} needs 1.{use.symbol.added}: it is not in Go 1.{minor}.",
                f"Require go 1.{use.symbol.added} in go.mod, or do without it.",
                severity,
            )
            for use in self._report.uses
            if use.symbol.added > max(minor, self._report.file_minor)
        ]


def _judged(line: int, principle: str, comment: str, suggestion: str, doubt: str) -> Finding:
    """An error, unless there is a doubt."""
    comment = f"{comment[:700]}. This may be fine: {doubt}." if doubt else comment
    return _finding(line, principle, comment, suggestion, "warning" if doubt else "error")


def _finding(
    line: int, principle: str, comment: str, suggestion: str, severity: Severity
) -> Finding:
    return Finding(
        line_number=line,
        principle=principle,
        comment=comment[:1000],
        suggestion=suggestion,
        severity=severity,
        source="compiler",
    )
