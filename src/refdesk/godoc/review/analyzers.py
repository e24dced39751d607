"""Runs vet, the modernizers and staticcheck on code that compiles. None of them executes it."""

import asyncio
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.golang import Finding, FindingSource
from refdesk.common.processes import temporary_folder
from refdesk.godoc.background import Background
from refdesk.godoc.review.dependencies import go_mod_text, importing, write_files
from refdesk.godoc.review.report import Standalone
from refdesk.godoc.toolchain.cache_folder import check_storage
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain
from refdesk.godoc.toolchain.indexer import EXPLOSION
from refdesk.godoc.toolchain.processes import CommandResult, tidy
from refdesk.godoc.toolchain.staticcheck import Staticcheck

ANALYZERS: tuple[FindingSource, ...] = ("vet", "staticcheck", "modernize")
_FIRST_MINOR_WITH_MODERNIZERS = 26
_FIRST_MINOR_SET_BY_A_FILE = 21
_WARMING_SECONDS = 900
# Left out: what is unused or undocumented may be used or documented in another file.
_STATICCHECKS = "inherit,-U1000,-ST1000"
_HEADER_LINES = 2
_NOT_IMPORTABLE = ("builtin", "runtime/cgo", "runtime/race", "syscall/js")
# What the indexer puts around a fragment to make it a file.
_WRAPPING = re.compile(r'^package p(; import "[\w/]+")*;|^\};|func _\(\) \{')


class NotRun(Exception):
    """The message is the reason."""


Results = dict[FindingSource, list[Finding] | NotRun]


@dataclass(frozen=True)
class Job:
    code: Standalone
    module_files: dict[str, str]
    minor: int

    @property
    def text(self) -> str:
        """A dependency can raise go.mod's version, so the file states its own."""
        is_allowed = self.minor >= _FIRST_MINOR_SET_BY_A_FILE
        header = f"//go:build go1.{self.minor}" if is_allowed else ""
        return header + "\n" * _HEADER_LINES + self.code.text


class Analyzers:
    def __init__(
        self,
        toolchain: Toolchain,
        staticcheck: Staticcheck,
        evictor: Evictor,
        background: Background,
    ) -> None:
        self.staticcheck = staticcheck
        self._toolchain = toolchain
        self._evictor = evictor
        self._background = background
        self._compiled: set[tuple[int, str]] = set()

    def has_compiled_imports(self, job: Job) -> bool:
        return self._compiled.issuperset(self._imports(job))

    async def run(self, job: Job, results: Results) -> None:
        """Fills `results` as each analyzer ends, so a caller out of time keeps the quick ones."""

        async def record(name: FindingSource, folder: Path) -> None:
            try:
                results[name] = await self._run_one(name, job, folder)
            except (NotRun, RefdeskError, OSError) as reason:
                results[name] = self._true_cause(reason)

        self._evictor.postpone_trimming()
        # Started together on a cold cache, all three would compile the same imports.
        if not self.has_compiled_imports(job):
            await self._compile_imports(job)
        # In a test file, vet also checks the tests' own conventions.
        is_test = "testing" in job.code.imports
        with temporary_folder() as folder:
            write_files(
                folder, job.module_files | {"code_test.go" if is_test else "code.go": job.text}
            )
            async with asyncio.TaskGroup() as group:
                for analyzer in ANALYZERS:
                    group.create_task(record(analyzer, folder))
        self._evictor.sweep_soon()

    def warm_in_background(self, job: Job) -> None:
        """Compiles a job's imports, without its code, so that the next call finds them ready."""

        async def warm() -> None:
            async with asyncio.timeout(_WARMING_SECONDS):
                code = Standalone(text=importing(job.code.imports), imports=job.code.imports)
                await self.run(Job(code, job.module_files, job.minor), {})

        self._background.start("warm analyzers", warm)

    async def prepare(self, standard_paths: Iterable[str]) -> None:
        """Builds staticcheck if need be, and has each analyzer read the standard library."""
        if self.staticcheck.find() is None:
            await self.staticcheck.build()
            # What it was built from is several times the size of all that reviews need.
            await self._toolchain.go("clean", "-cache", "-modcache")
        imports = tuple(path for path in standard_paths if path not in _NOT_IMPORTABLE)
        code, minor = Standalone(text=importing(imports), imports=imports), self._toolchain.minor
        results: Results = {}
        await self.run(Job(code, {"go.mod": go_mod_text(minor, {})}, minor), results)
        for name, result in results.items():
            if isinstance(result, NotRun):
                raise RefdeskError(Code.UNAVAILABLE, f"{name} did not run: {result}")

    async def _compile_imports(self, job: Job) -> None:
        """Apart from the code, so that a timeout shows which of the two was slow."""
        with temporary_folder() as folder, suppress(RefdeskError):
            write_files(folder, job.module_files | {"code.go": importing(job.code.imports)})
            if not (await self._toolchain.go("vet", ".", directory=folder)).status:
                self._compiled.update(self._imports(job))

    def _imports(self, job: Job) -> set[tuple[int, str]]:
        stamp = self._toolchain.cache_stamp
        return {(stamp, path) for path in job.code.imports}

    def _true_cause(self, reason: Exception) -> NotRun:
        try:
            check_storage(self._toolchain.cache)
        except RefdeskError as fault:
            reason = fault
        return NotRun(str(reason).removesuffix("."))

    async def _run_one(self, name: FindingSource, job: Job, folder: Path) -> list[Finding]:
        toolchain = self._toolchain
        if name == "staticcheck":
            program = self.staticcheck.find()
            if program is None:
                raise NotRun(self.staticcheck.why_absent)
            ran = await toolchain.run([program, "-f=json", f"-checks={_STATICCHECKS}", "."], folder)
            return list(_staticcheck_findings(ran))
        if name == "vet":
            # The type checker has already dated every standard name.
            ran = await toolchain.go("vet", "-json", "-stdversion=false", ".", directory=folder)
        elif toolchain.minor < _FIRST_MINOR_WITH_MODERNIZERS:
            raise NotRun(f"it needs Go 1.{_FIRST_MINOR_WITH_MODERNIZERS} or newer")
        else:
            ran = await toolchain.go("fix", "-json", ".", directory=folder)
        if ran.status:
            raise _failure(ran)
        return list(_vet_findings(name, ran, job.text.encode(errors="replace")))


def _failure(ran: CommandResult) -> NotRun:
    if ran.ran_out_of_memory:
        return NotRun(f"it ran out of memory. {EXPLOSION}")
    return NotRun(ran.complaint)


def _vet_findings(source: FindingSource, ran: CommandResult, text: bytes) -> Iterator[Finding]:
    # Before Go 1.26 the report went to standard error.
    printed = CommandResult(0, ran.stdout or ran.stderr.encode(), "")
    for report in printed.objects():
        for analyzer, diagnostics in (
            pair for package in report.values() for pair in package.items()
        ):
            if isinstance(diagnostics, dict):
                raise NotRun(tidy(diagnostics["error"]))
            for diagnostic in diagnostics:
                # go fix also explains why it cannot rewrite something, which is no finding.
                if source == "modernize" and not diagnostic.get("suggested_fixes"):
                    continue
                if position := re.search(r":(\d+):\d+$", diagnostic["posn"]):
                    yield Finding(
                        line_number=int(position[1]) - _HEADER_LINES,
                        principle=analyzer,
                        comment=diagnostic["message"],
                        suggestion=_suggestion(diagnostic.get("suggested_fixes", []), text),
                        severity="warning" if source == "vet" else "style",
                        source=source,
                    )


def _suggestion(fixes: list[dict[str, Any]], text: bytes) -> str:
    """The first fix's description and, when they are few, the lines as it would leave them."""
    if not fixes:
        return ""
    message: str = fixes[0]["message"]
    edits = sorted(fixes[0]["edits"] or [], key=lambda edit: (edit["start"], edit["end"]))
    # An edit far above the last one adds an import.
    edits = [
        edit for edit in edits if edits[-1]["start"] - edit["end"] < 400 and not _is_import(edit)
    ]
    if not any(edit["new"] for edit in edits):
        return message
    written = text.rfind(b"\n", 0, edits[0]["start"]) + 1
    result = b""
    for edit in edits:
        result += text[written : edit["start"]] + edit["new"].encode()
        written = edit["end"]
    result += text[written : written + 400].partition(b"\n")[0]
    shown = _WRAPPING.sub("", result.decode(errors="replace")).strip()
    return f"{message}: {shown}" if 0 < len(shown) < 400 else message


def _is_import(edit: dict[str, Any]) -> bool:
    return edit["start"] == edit["end"] and bool(
        re.fullmatch(r'\s*(import )?"[\w/]+"\s*', edit["new"])
    )


def _staticcheck_findings(ran: CommandResult) -> Iterator[Finding]:
    problems = list(ran.objects())
    if ran.status and not problems:
        raise _failure(ran)
    for problem in problems:
        check: str = problem["code"]
        if check in ("compile", "config"):
            raise NotRun(tidy(problem["message"]))
        if check != "staticcheck":
            yield Finding(
                line_number=problem["location"]["line"] - _HEADER_LINES,
                principle=check,
                comment=problem["message"],
                suggestion=f"See https://staticcheck.dev/docs/checks/#{check}",
                severity="warning" if check.startswith("SA") else "style",
                source="staticcheck",
            )
