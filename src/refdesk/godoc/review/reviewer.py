"""A review from start to end: type-check, analyse, ask the model, merge."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Finding, Review, ReviewRequest
from refdesk.common.processes import temporary_folder
from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.analyzers import Analysis, Analyzers
from refdesk.godoc.review.code import GoCode, line_count
from refdesk.godoc.review.compiler import CompilerFindings
from refdesk.godoc.review.gemini import Gemini, ModelFailure
from refdesk.godoc.review.history import History
from refdesk.godoc.review.imports import ImportFindings
from refdesk.godoc.review.merge import qualifiers_in, with_real_advice, without_duplicates
from refdesk.godoc.review.model_review import MODEL_CHARS, ask_model, shown_to_model
from refdesk.godoc.review.on_disk import unsummed_modules
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import Submission, read_submission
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
_MAX_FINDINGS = 100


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
        self.analyzers = analyzers
        self._toolchain = toolchain
        self._project_dir = project_dir
        self._versions = versions
        self._gemini = gemini
        self._store = store

    async def prepare(self) -> None:
        await self.analyzers.prepare(each.path for each in await self._store.standard_packages())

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
            return await self._judge(check, deadline)

    async def _judge(self, check: TypeCheck, deadline: float) -> Review:
        submission, report = check.stage.submission, check.report
        patience = min(deadline, asyncio.get_running_loop().time() + HISTORY_SECONDS)
        history = History(self._versions, patience)
        compiler = CompilerFindings(self._store, history, check)
        analysis, model = Analysis(), None
        warnings = list(_caveats(check))
        analysing = asyncio.create_task(self.analyzers.run(check, analysis, deadline))
        try:
            imports = ImportFindings(self._store, history, check)
            names, packages = await asyncio.gather(compiler.findings(), imports.findings())
            findings = names + packages
            if self._gemini.is_configured:
                await asyncio.wait([analysing], timeout=_MODEL_WAITS_SECONDS)
                chosen = submission.model_name or self._gemini.default_model
                try:
                    known = findings + analysis.findings
                    findings += await self._model_findings(chosen, submission, report, known)
                    model = chosen
                    warnings += _unseen_by_model(submission.code)
                except (ModelFailure, RefdeskError) as failure:
                    warnings.append(f"The model review did not run: {failure}.")
            else:
                warnings.append("The model review did not run: GEMINI_API_KEY is not set.")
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
        findings = without_duplicates(_wanted(findings, submission.code, report))
        if len(findings) > _MAX_FINDINGS:
            warnings.append(
                f"Only the {_MAX_FINDINGS} most severe findings are shown, of {len(findings)}."
            )
            worst = sorted(
                findings, key=lambda each: (each.severity != "error", each.severity == "style")
            )
            findings = without_duplicates(worst[:_MAX_FINDINGS])
        return Review(
            findings=tuple(findings),
            model=model,
            warnings=(*_not_run(analysis, submission.code), *warnings),
        )

    async def _model_findings(
        self, model: str, submission: Submission, report: Report, known: list[Finding]
    ) -> list[Finding]:
        findings = await ask_model(self._gemini, model, submission, report, known)
        # A qualifier is taken for a standard package only if the code gives it no other meaning.
        store, standard = self._store, self._store.standard
        qualifiers = qualifiers_in(" ".join(finding.suggestion for finding in findings))
        imported = {use.package for use in report.uses}
        words = set(re.findall(r"\w+", " ".join(shown_to_model(submission.code).values())))
        entries = await store.entries(standard)
        names = {e.name for e in entries if e.path in imported or e.name not in words} & qualifiers
        packages: defaultdict[str, list[Package]] = defaultdict(list)
        for package in await store.packages(standard, [e.path for e in entries if e.name in names]):
            packages[package.name].append(package)
        return [with_real_advice(finding, packages) for finding in findings]


def _wanted(findings: Iterable[Finding], code: GoCode, report: Report) -> Iterator[Finding]:
    """Those that lie in the code and are not suppressed, under the names that the caller knows."""
    last_lines = {name: line_count(text) for name, text in code.reviewed.items()}
    for finding in findings:
        name = finding.file or ""
        is_inside = finding.source == "compiler" or 1 <= finding.line_number <= last_lines[name]
        if is_inside and not is_suppressed(finding, report.files[name]):
            yield finding.model_copy(update={"file": code.show(name) or None})


def _some(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def _not_run(analysis: Analysis, code: GoCode) -> Iterator[str]:
    for (analyzers, reason), names in analysis.gaps.items():
        files = _some(sorted(map(code.show, names)), 5)
        where = f" on {files}" if len(names) < len(code.reviewed) else ""
        yield f"{_some(analyzers, 5)} did not run{where}: {reason}."


def _unseen_by_model(code: GoCode) -> Iterator[str]:
    if unseen := sorted(map(code.show, code.reviewed.keys() - shown_to_model(code).keys())):
        yield f"The model reads {MODEL_CHARS:,} characters, so it did not see {_some(unseen, 5)}."


def _caveats(check: TypeCheck) -> Iterator[str]:
    code, report, newer = check.stage.submission.code, check.report, check.newer
    for name, reason in list(code.unread.items())[:5]:
        yield f"{code.show(name)} was not read: {reason}."
    if nearby := [
        f"{code.show(each.file)}:{each.line}: {check.stage.reworded(each.message[:200])}"
        for each in report.problems
        if each.file not in report.files
    ]:
        yield f"The package's other files have errors: {_some(nearby, 5)}."
    if faults := check.stage.submission.go_mod_faults:
        yield f"Go will refuse go.mod: {_some(faults, 3)}."
    if unsummed := unsummed_modules(check):
        yield f"go.sum lacks {_some(unsummed, 5)}, so run go mod tidy before building."
    if report.unknown:
        names = _some(report.unknown, 30)
        yield f"Unverified, as they may be declared elsewhere in the package: {names}."
    if newer:
        yield (
            f"Checked with Go 1.{newer.installed_minor}, which is older than the code's: "
            f"{newer.asker} asks for Go 1.{newer.minor}."
        )
