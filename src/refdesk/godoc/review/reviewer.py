"""A review from start to end: type-check, analyse, ask the model, merge."""

import asyncio
import re
from collections import defaultdict

from pydantic import TypeAdapter

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Finding, Review, ReviewRequest
from refdesk.common.settings import Settings
from refdesk.godoc.packages.api import Package
from refdesk.godoc.packages.newer_go import NewerGo, newer_go
from refdesk.godoc.review.analyzers import ANALYZERS, Analyzers, Job, NotRun, Results
from refdesk.godoc.review.compiler import CompilerFindings
from refdesk.godoc.review.dependencies import Dependencies, Resolver
from refdesk.godoc.review.gemini import Gemini, ModelFailure
from refdesk.godoc.review.merge import qualifiers_in, with_real_advice, without_duplicates
from refdesk.godoc.review.model_review import ask_model
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import Submission, read_submission
from refdesk.godoc.toolchain.indexer import EXPLOSION
from refdesk.godoc.workshop import Workshop

# Agents give up on a call after a minute, so the local checks stop well before that.
CHECKS_SECONDS = 45.0
_DOWNLOAD_SECONDS = 25
# Processor time for the code itself, its imports aside.
_TYPE_CHECK_SECONDS = 10.0
# The model is told what the analyzers found, unless they are slow.
_MODEL_WAITS_SECONDS = 5
_MAX_FINDINGS = 100
_IMPORTS = TypeAdapter(list[str])
_REPORT = TypeAdapter(Report)


class Reviewer:
    def __init__(self, workshop: Workshop, settings: Settings) -> None:
        self._workshop = workshop
        self._resolver = Resolver(workshop)
        self._analyzers = Analyzers(workshop)
        self._gemini = Gemini(settings)

    async def close(self) -> None:
        await self._gemini.close()

    async def try_indexer(self) -> None:
        await self._workshop.indexer.ask("imports", _IMPORTS, source="package p")

    async def review(self, request: ReviewRequest) -> Review:
        toolchain = self._workshop.toolchain
        submission = read_submission(request, toolchain.minor)
        deadline = asyncio.get_running_loop().time() + CHECKS_SECONDS
        cause = (
            "On a first call the type checker is still being built in the background: call again"
        )
        try:
            async with asyncio.timeout_at(deadline):
                await self._workshop.programs.indexer()
                cause = "The machine is busy, or the code's imports are slow to read: call again"
                dependencies, report = await self._type_check(submission, deadline)
                newer = self._newer_go(submission, dependencies, report)
                compiler = CompilerFindings(self._workshop, submission, dependencies, report, newer)
                findings = await compiler.findings()
        except TimeoutError:
            message = f"No check was ready within {CHECKS_SECONDS:.0f} s. {cause}."
            raise RefdeskError(Code.TIMEOUT, message) from None

        results: Results = {}
        warnings = _caveats(report, newer)
        model = None
        async with asyncio.TaskGroup() as group:
            analysis = group.create_task(
                self._analyse(submission, dependencies, report, results, deadline)
            )
            if self._gemini.is_configured:
                await asyncio.wait([analysis], timeout=_MODEL_WAITS_SECONDS)
                chosen = submission.model_name or self._gemini.default_model
                try:
                    findings += await self._opinion(
                        chosen, submission, report, findings + _found(results)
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

    async def _type_check(
        self, submission: Submission, deadline: float
    ) -> tuple[Dependencies, Report]:
        indexer, source = self._workshop.indexer, submission.source
        minor = min(submission.minor, self._workshop.toolchain.minor)
        imports = await indexer.ask("imports", _IMPORTS, source=source)
        downloads_end = min(asyncio.get_running_loop().time() + _DOWNLOAD_SECONDS, deadline - 8)
        dependencies = await self._resolver.resolve(
            imports, submission.go_mod, minor, downloads_end
        )
        report = await indexer.ask(
            "check",
            _REPORT,
            source=source,
            modules=dependencies.roots,
            go_version=f"go1.{minor}",
            budget_seconds=_TYPE_CHECK_SECONDS,
        )
        return dependencies, report

    def _newer_go(
        self, submission: Submission, dependencies: Dependencies, report: Report
    ) -> NewerGo | None:
        asked = {"the build constraint": report.file_minor, **dependencies.go_minors}
        project, go_mod = self._workshop.projects.current(), submission.go_mod
        if submission.is_explicit:
            asked["go_version"] = submission.minor
        else:
            asked["go_mod"] = go_mod.newest_minor
            if go_mod.module in ("", *project.own_modules):
                asked["your project"] = project.go_minor
        return newer_go(self._workshop.toolchain.minor, asked)

    async def _analyse(
        self,
        submission: Submission,
        dependencies: Dependencies,
        report: Report,
        results: Results,
        deadline: float,
    ) -> None:
        reason = _obstacle(report) or dependencies.obstacle
        if report.standalone and not reason:
            minor = min(report.file_minor or submission.minor, self._workshop.toolchain.minor)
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
        if self._workshop.programs.staticcheck() is None:
            self._workshop.programs.start_building_staticcheck()

    async def _opinion(
        self, model: str, submission: Submission, report: Report, known: list[Finding]
    ) -> list[Finding]:
        findings = await ask_model(self._gemini, model, submission, report, known)
        # A qualifier is taken for a standard package only if the code gives it no other meaning.
        standard, library = self._workshop.modules.standard, self._workshop.library
        qualifiers = qualifiers_in(" ".join(finding.suggestion for finding in findings))
        imported = {use.package for use in report.uses}
        words = set(re.findall(r"\w+", submission.source))
        entries = await library.entries(standard)
        names = {e.name for e in entries if e.path in imported or e.name not in words} & qualifiers
        packages: defaultdict[str, list[Package]] = defaultdict(list)
        for package in await library.packages(
            standard, [e.path for e in entries if e.name in names]
        ):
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
