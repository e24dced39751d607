"""A review from start to end: type-check, analyse, ask the model, merge."""

import asyncio
import re
from collections import defaultdict

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Finding, Review, ReviewRequest
from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.newer_go import NewerGo
from refdesk.godoc.packages.store import PackageStore
from refdesk.godoc.review.analyzers import ANALYZERS, Analyzers, Job, NotRun, Results
from refdesk.godoc.review.compiler import CompilerFindings
from refdesk.godoc.review.gemini import Gemini, ModelFailure
from refdesk.godoc.review.merge import qualifiers_in, with_real_advice, without_duplicates
from refdesk.godoc.review.model_review import ask_model
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import Submission, read_submission
from refdesk.godoc.review.type_check import TypeCheck, TypeChecker
from refdesk.godoc.toolchain.indexer import EXPLOSION

# Agents give up on a call after a minute, so the local checks stop well before that.
CHECKS_SECONDS = 45.0
# The model is told what the analyzers found, unless they are slow.
_MODEL_WAITS_SECONDS = 5
_MAX_FINDINGS = 100


class Reviewer:
    def __init__(
        self, checker: TypeChecker, analyzers: Analyzers, gemini: Gemini, store: PackageStore
    ) -> None:
        self._checker = checker
        self._analyzers = analyzers
        self._gemini = gemini
        self._store = store

    async def try_indexer(self) -> None:
        await self._checker.imports_of("package p")

    async def prepare(self) -> None:
        await self.try_indexer()
        await self._analyzers.prepare(each.path for each in await self._store.standard_packages())

    async def review(self, request: ReviewRequest) -> Review:
        submission = read_submission(request, self._checker.installed_minor)
        deadline = asyncio.get_running_loop().time() + CHECKS_SECONDS
        try:
            async with asyncio.timeout_at(deadline):
                check = await self._checker.check(submission, deadline)
                compiler = CompilerFindings(self._store, submission, check)
                findings = await compiler.findings()
        except TimeoutError:
            cause = "On a first call the type checker is still being built in the background"
            if self._checker.indexer.program.exists():
                cause = "The machine is busy, or the code's imports are slow to read"
            message = f"No check was ready within {CHECKS_SECONDS:.0f} s. {cause}: call again."
            raise RefdeskError(Code.TIMEOUT, message) from None

        results: Results = {}
        warnings = _caveats(check.report, check.newer)
        model = None
        async with asyncio.TaskGroup() as group:
            analysis = group.create_task(self._analyse(submission, check, results, deadline))
            if self._gemini.is_configured:
                await asyncio.wait([analysis], timeout=_MODEL_WAITS_SECONDS)
                chosen = submission.model_name or self._gemini.default_model
                try:
                    findings += await self._model_findings(
                        chosen, submission, check.report, findings + _found(results)
                    )
                    model = chosen
                except (ModelFailure, RefdeskError) as failure:
                    warnings.append(f"The model review did not run: {failure}.")
            else:
                warnings.append("The model review did not run: GEMINI_API_KEY is not set.")

        if isinstance(results["staticcheck"], NotRun):
            findings += compiler.deprecations()
        last_line = len(submission.lines)
        findings += [each for each in _found(results) if 1 <= each.line_number <= last_line]
        findings = without_duplicates(findings)
        if len(findings) > _MAX_FINDINGS:
            warnings.append(f"Only the {_MAX_FINDINGS} most severe findings are shown.")
            worst = sorted(
                findings, key=lambda each: (each.severity != "error", each.severity == "style")
            )
            findings = without_duplicates(worst[:_MAX_FINDINGS])
        return Review(
            findings=tuple(findings), model=model, warnings=(*_not_run(results), *warnings)
        )

    async def _analyse(
        self, submission: Submission, check: TypeCheck, results: Results, deadline: float
    ) -> None:
        dependencies, report, _ = check
        reason = _obstacle(report) or dependencies.obstacle
        if report.standalone and not reason:
            minor = min(report.file_minor or submission.minor, self._checker.installed_minor)
            job = Job(report.standalone, dependencies.files, minor)
            try:
                async with asyncio.timeout_at(deadline):
                    await self._analyzers.run(job, results)
            except TimeoutError:
                reason = "the code's imports are still being compiled in the background; call again"
                if self._analyzers.has_compiled_imports(job):
                    reason = (
                        f"{CHECKS_SECONDS:.0f} s was too short, though the imports are compiled. "
                        f"The machine is busy, or the code is slow to compile. {EXPLOSION}"
                    )
                self._analyzers.warm_in_background(job)
            except OSError as error:
                reason = f"the temporary folder cannot be written ({error.strerror}); check TMPDIR"
        for name in ANALYZERS:
            results.setdefault(name, NotRun(reason))
        self._analyzers.staticcheck.build_soon_if_absent()

    async def _model_findings(
        self, model: str, submission: Submission, report: Report, known: list[Finding]
    ) -> list[Finding]:
        findings = await ask_model(self._gemini, model, submission, report, known)
        # A qualifier is taken for a standard package only if the code gives it no other meaning.
        store, standard = self._store, self._store.standard
        qualifiers = qualifiers_in(" ".join(finding.suggestion for finding in findings))
        imported = {use.package for use in report.uses}
        words = set(re.findall(r"\w+", submission.source))
        entries = await store.entries(standard)
        names = {e.name for e in entries if e.path in imported or e.name not in words} & qualifiers
        packages: defaultdict[str, list[Package]] = defaultdict(list)
        for package in await store.packages(standard, [e.path for e in entries if e.name in names]):
            packages[package.name].append(package)
        return [with_real_advice(finding, packages) for finding in findings]


def _found(results: Results) -> list[Finding]:
    return [each for found in results.values() if isinstance(found, list) for each in found]


def _obstacle(report: Report) -> str:
    """Why the analyzers cannot run. They need code that compiles by itself, on this platform."""
    if not report.parses:
        return "the code does not parse, so it was not type-checked either"
    if report.platform:
        return f"the code is for {report.platform}, for which it was type-checked"
    if report.standalone is None:
        return "the code does not compile by itself"
    return "the code uses cgo" if "C" in report.standalone.imports else ""


def _not_run(results: Results) -> list[str]:
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for name in ANALYZERS:
        if isinstance(results[name], NotRun):
            by_reason[str(results[name])].append(name)
    return [f"{', '.join(names)} did not run: {reason}." for reason, names in by_reason.items()]


def _caveats(report: Report, newer: NewerGo | None) -> list[str]:
    caveats = []
    if report.unknown:
        more = len(report.unknown) - 30
        names = ", ".join(report.unknown[:30]) + (f" and {more} more" if more > 0 else "")
        caveats.append(f"Unverified, as they may be declared elsewhere in the package: {names}.")
    if newer:
        caveats.append(
            f"Checked with Go 1.{newer.installed_minor}, which is older than the code's: "
            f"{newer.asker} asks for Go 1.{newer.minor}."
        )
    return caveats
