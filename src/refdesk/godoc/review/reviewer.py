"""A review from start to end: type-check, analyse, ask the model, merge."""

import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path

from refdesk.apis.review.findings import some
from refdesk.apis.review.gemini import Gemini
from refdesk.apis.review.merge import merged
from refdesk.apis.review.model_review import review_by_model
from refdesk.apis.review.request import CodeFiles, line_count
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.language_service import Finding, Review, ReviewRequest
from refdesk.common.processes import temporary_folder
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.analyzers import Analysis, Analyzers
from refdesk.godoc.review.compiler import CompilerFindings
from refdesk.godoc.review.history import History
from refdesk.godoc.review.imports import ImportFindings
from refdesk.godoc.review.model_review import GoLanguage
from refdesk.godoc.review.on_disk import unsummed_modules
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import read_submission
from refdesk.godoc.review.suppressions import is_suppressed
from refdesk.godoc.review.type_check import TypeCheck, TypeChecker
from refdesk.godoc.review.versions import Versions
from refdesk.godoc.toolchain.go import Toolchain

# Agents give up on a call after a minute, so the local checks stop well before that.
CHECKS_SECONDS = 45.0
# What other versions say is only advice, so the verdict does not wait long for it.
HISTORY_SECONDS = 15.0
# The model is told what the analyzers found, unless they are slow.
_MODEL_WAITS_SECONDS = 5
# Checks that are one check under two names.
_TWINS = {
    "SA5009": "printf",
    "SA1006": "printf",
    "SA4018": "assign",
    "SA5008": "structtag",
    "SA2000": "waitgroup",
    "SA2002": "testinggoroutine",
    "SA1017": "sigchanyzer",
    "SA1014": "unmarshal",
    "SA4017": "unusedresult",
    "SA5001": "httpresponse",
    "SA5000": "SA5011",
    "nilness": "SA5011",
    "unusedwrite": "SA4005",
    "nilerr": "wrongerr",
    "nilnesserr": "wrongerr",
    "G701": "G202",
    "G201": "G202",
    "G702": "G204",
}


class Reviewer:
    def __init__(
        self,
        toolchain: Toolchain,
        project_dir: Path | None,
        checker: TypeChecker,
        analyzers: Analyzers,
        versions: Versions,
        gemini: Gemini,
        store: PackageStore,
    ) -> None:
        self.checker = checker
        self._analyzers = analyzers
        self._toolchain = toolchain
        self._project_dir = project_dir
        self._versions = versions
        self._gemini = gemini
        self._store = store

    async def review(self, request: ReviewRequest) -> Review:
        deadline = asyncio.get_running_loop().time() + CHECKS_SECONDS
        submission = await asyncio.to_thread(
            read_submission, request, self._toolchain, self._project_dir
        )
        with temporary_folder() as folder:
            try:
                async with asyncio.timeout_at(deadline):
                    check = await self.checker.check(submission, folder, deadline)
            except TimeoutError:
                cause = "On a first call the type checker is still being built in the background"
                if self.checker.indexer.program.exists():
                    cause = "The machine is busy, or the code's imports are slow to read"
                message = f"No check was ready within {CHECKS_SECONDS:.0f} s. {cause}: call again."
                raise RefdeskError(Code.TIMEOUT, message) from None
            review = await self._judge(check, deadline)
        self.checker.indexer.optimise_soon()
        return review

    async def _judge(self, check: TypeCheck, deadline: float) -> Review:
        submission, report = check.stage.submission, check.report
        patience = min(deadline, asyncio.get_running_loop().time() + HISTORY_SECONDS)
        history = History(self._versions, patience)
        compiler = CompilerFindings(self._store, history, check)
        analysis = Analysis()
        warnings = list(_caveats(check))
        analysing = asyncio.create_task(self._analyzers.run(check, analysis, deadline))
        try:
            imports = ImportFindings(self._store, history, check)
            names, packages = await asyncio.gather(compiler.findings(), imports.findings())
            findings = names + packages

            async def findings_so_far() -> list[Finding]:
                await asyncio.wait([analysing], timeout=_MODEL_WAITS_SECONDS)
                return findings + analysis.findings

            go = GoLanguage(self._store, submission, report, findings_so_far)
            by_model = await review_by_model(
                self._gemini, submission.model_name, submission.code, go
            )
            findings += by_model.findings
            warnings += by_model.warnings
            await analysing
        finally:
            analysing.cancel()
            await asyncio.wait([analysing])

        if history.is_unfinished:
            warnings.append(
                "Other versions of the modules are still being read. Call again to learn what is "
                "deprecated, and when a missing name came or went."
            )
        findings += analysis.findings + compiler.deprecations(analysis.missed_by("staticcheck"))
        kept, cut = merged(_wanted(findings, submission.code, report), _TWINS)
        return Review(
            findings=kept,
            model=by_model.model,
            warnings=(*_not_run(analysis, submission.code), *warnings, *cut),
        )


def _wanted(findings: Iterable[Finding], code: CodeFiles, report: Report) -> Iterator[Finding]:
    """Those that lie in the code and are not suppressed, under the names that the caller knows."""
    last_lines = {name: line_count(text) for name, text in code.reviewed.items()}
    for finding in findings:
        name = finding.file or ""
        is_inside = finding.source == "compiler" or 1 <= finding.line_number <= last_lines[name]
        if is_inside and not is_suppressed(finding, report.files[name]):
            yield finding.model_copy(update={"file": code.show(name) or None})


def _not_run(analysis: Analysis, code: CodeFiles) -> Iterator[str]:
    for (analyzers, reason), names in analysis.gaps.items():
        files = some(sorted(map(code.show, names)), 5)
        where = f" on {files}" if len(names) < len(code.reviewed) else ""
        yield f"{some(analyzers, 5)} did not run{where}: {reason}."


def _caveats(check: TypeCheck) -> Iterator[str]:
    code, report, newer = check.stage.submission.code, check.report, check.newer
    yield from code.unread_warnings()
    if nearby := [
        f"{code.show(each.file)}:{each.line}: {check.stage.reworded(each.message[:200])}"
        for each in report.problems
        if each.file not in report.files
    ]:
        yield f"The package's other files have errors: {some(nearby, 5)}."
    if faults := check.stage.submission.go_mod_faults:
        yield f"Go will refuse go.mod: {some(faults, 3)}."
    if unsummed := unsummed_modules(check):
        yield f"go.sum lacks {some(unsummed, 5)}, so run go mod tidy before building."
    if report.unknown:
        names = some(report.unknown, 30)
        yield f"Unverified, as they may be declared elsewhere in the package: {names}."
    if newer:
        yield (
            f"Checked with Go 1.{newer.installed_minor}, which is older than the code's: "
            f"{newer.asker} asks for Go 1.{newer.minor}."
        )
