"""A review from start to end: find the imports, run ty and ruff, ask the model, merge."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.processes import Processes
from refdesk.apis.review.gemini import Gemini
from refdesk.apis.review.merge import merged
from refdesk.apis.review.model_review import Facts, review_by_model
from refdesk.common.errors import refusal
from refdesk.common.language_service import Finding, Review, ReviewRequest
from refdesk.pydoc.absence import Absences
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.review.caveats import caveats
from refdesk.pydoc.review.files import ReviewedFile, prepare_files
from refdesk.pydoc.review.imports import sort_imports
from refdesk.pydoc.review.model_review import PythonLanguage
from refdesk.pydoc.review.ruff import RuffFailure, run_ruff
from refdesk.pydoc.review.stubs import with_stubs
from refdesk.pydoc.review.submission import read_submission
from refdesk.pydoc.review.type_checker import TypeChecker
from refdesk.pydoc.review.verdicts import Verdicts

# Agents give up on a call after a minute, so the local checks stop well before that.
CHECKS_SECONDS = 45.0
_RUFF_SECONDS = 20.0


class Reviewer:
    def __init__(
        self,
        packages: Packages,
        reader: Reader,
        absences: Absences,
        gemini: Gemini,
        project_dir: Path | None,
        background: Background,
    ) -> None:
        self._packages = packages
        self._reader = reader
        self._absences = absences
        self._gemini = gemini
        self._project_dir = project_dir
        self._checker = TypeChecker(packages, background)
        self._processes = Processes("Too many reviews are waiting. Try again in a minute.")

    async def aclose(self) -> None:
        await self._checker.aclose()

    async def review(self, request: ReviewRequest) -> Review:
        deadline = asyncio.get_running_loop().time() + CHECKS_SECONDS
        submission = await read_submission(request, self._packages, self._project_dir)
        code, version = submission.code, submission.python_version
        files = await asyncio.to_thread(prepare_files, code, bool(request.file_content))
        if not files:
            raise refusal(code.unread_warnings()[0].strip())
        linting = asyncio.create_task(self._lint(files, version))
        try:
            standard = await self._reader.standard_names()
            imports = await asyncio.to_thread(sort_imports, submission, files, standard)
            environment = await self._packages.resolve(
                imports.third_party, submission.project, version
            )
            environment = await with_stubs(self._packages, environment, files)
            evidence = await self._checker.check(code, files, imports, environment, deadline)
            library = Library(self._packages, self._reader, environment)
            verdicts = Verdicts(submission, library, self._absences, evidence)
            findings = await verdicts.findings()
            linted, not_linted = await linting
        finally:
            linting.cancel()
            await asyncio.wait([linting])

        findings += linted
        releases = (f"{each.name} {each.version}" for each in environment.distributions)
        known = Facts(
            versions={"python_version": version, "distributions": ", ".join(releases)},
            focus=submission.hint,
            findings=findings,
            apis={},
            declared_elsewhere=[*evidence.undefined, *evidence.unresolved],
        )
        python = PythonLanguage(library, files, standard, known)
        by_model = await review_by_model(self._gemini, submission.model_name, code, python)
        shown = (
            finding.model_copy(update={"file": code.show(finding.file or "") or None})
            for finding in findings + by_model.findings
        )
        kept, cut = merged(shown, twins={})
        warnings = caveats(submission, files, imports, environment, evidence, verdicts)
        return Review(
            findings=kept,
            model=by_model.model,
            warnings=(*not_linted, *warnings, *by_model.warnings, *cut),
        )

    async def _lint(
        self, files: Sequence[ReviewedFile], python_version: str
    ) -> tuple[list[Finding], list[str]]:
        """ruff's findings, or else a warning that it did not run."""
        try:
            async with asyncio.timeout(_RUFF_SECONDS):
                return await run_ruff(self._processes, files, python_version), []
        except TimeoutError:
            return [], [f"ruff did not run: it took over {_RUFF_SECONDS:.0f} s."]
        except RuffFailure as failure:
            return [], [f"ruff did not run: {failure}."]
