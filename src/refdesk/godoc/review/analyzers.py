"""Runs the analyzers on code that compiles. None of them executes it."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.common.errors import RefdeskError
from refdesk.common.language_service import Finding, FindingSource
from refdesk.common.processes import temporary_folder
from refdesk.godoc.packages.api import looks_standard
from refdesk.godoc.review.dependencies import importing
from refdesk.godoc.review.diagnostics import failures_in, findings_in
from refdesk.godoc.review.report import FileReport
from refdesk.godoc.review.stage import write_files
from refdesk.godoc.review.type_check import TypeCheck
from refdesk.godoc.toolchain.cache_folder import check_storage
from refdesk.godoc.toolchain.commands import GoResult, tidy
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain
from refdesk.godoc.toolchain.indexer import EXPLOSION
from refdesk.godoc.toolchain.install import QUICKLY
from refdesk.godoc.toolchain.linter import Linter

ANALYZERS: tuple[FindingSource, ...] = ("vet", "staticcheck", "modernize", "lint")
_WARMING_SECONDS = 900
_WITHOUT_CGO = "!cgo"
# The type checker has already dated every standard name.
_VET = ("vet", "-stdversion=false")


@dataclass
class Analysis:
    """Grows as the work goes on, so a caller out of time keeps what is done."""

    findings: list[Finding] = field(default_factory=list)
    # The files that each group of analyzers did not see, for each reason.
    gaps: defaultdict[tuple[tuple[str, ...], str], list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )
    # The files still to be analysed, by the build tags that they need.
    pending: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def give_up(self, reason: str) -> None:
        for names in self.pending.values():
            self.gaps[ANALYZERS, reason] += names
        self.pending.clear()

    def missed_by(self, analyzer: FindingSource) -> set[str]:
        return {name for (who, _), names in self.gaps.items() if analyzer in who for name in names}


@dataclass(frozen=True)
class _Imports:
    paths: tuple[str, ...]
    module_files: dict[str, str]


class Analyzers:
    def __init__(
        self, toolchain: Toolchain, linter: Linter, evictor: Evictor, background: Background
    ) -> None:
        self.linter = linter
        self._toolchain = toolchain
        self._evictor = evictor
        self._background = background
        self._compiled: set[tuple[int, bool, str]] = set()

    async def run(self, check: TypeCheck, analysis: Analysis, deadline: float) -> None:
        for name, file in check.report.files.items():
            if reason := _obstacle(file, check):
                analysis.gaps[ANALYZERS, reason].append(name)
            else:
                tags = [tag for tag in file.tags if tag != _WITHOUT_CGO]
                analysis.pending[",".join(tags) if check.report.standalone is None else ""] += [
                    name
                ]
        missing = {line.path for line in check.report.imports if line.is_missing}
        usable = (
            path
            for path in sorted(check.stage.imports.usual - missing - {"C"})
            if looks_standard(path) or path in check.dependencies.packages
        )
        imports = _Imports(tuple(usable), check.dependencies.files)
        try:
            async with asyncio.timeout_at(deadline):
                if analysis.pending:
                    await self._analyse(check, imports, analysis)
        except TimeoutError:
            reason = "the code's imports are still being compiled in the background; call again"
            if self._compiled.issuperset(self._keys(imports)):
                reason = (
                    "the time was too short, though the imports are compiled. If the machine "
                    "is busy or there is much code, call again. Otherwise the code is slow to "
                    f"compile. {EXPLOSION}"
                )
            analysis.give_up(reason)
            self._background.start("warm analyzers", lambda: self._warm(imports))
        except RefdeskError as error:
            analysis.give_up(self._true_cause(error.message))
        except OSError as error:
            reason = f"a file could not be written or run ({error.strerror}); check TMPDIR"
            analysis.give_up(self._true_cause(reason))
        self.linter.build_soon_if_absent()

    async def prepare(self, paths: Iterable[str], module_files: dict[str, str]) -> str:
        """Has the analyzers read these packages ahead of time. Gives any complaint."""
        self._evictor.sweep_soon()
        return await self._compile(_Imports(tuple(paths), module_files))

    async def _analyse(self, check: TypeCheck, imports: _Imports, analysis: Analysis) -> None:
        stage, lone = check.stage, check.report.standalone
        self._evictor.postpone_trimming()
        if not self._compiled.issuperset(self._keys(imports)):
            with suppress(RefdeskError):
                await self._compile(imports)
        module = stage.module
        if lone:
            (file,) = check.report.files.values()
            minor = file.minor or stage.submission.minor
            module = stage.add_lone_file(lone.text, lone.is_test, lone.imports, minor)
        await asyncio.to_thread(stage.finish, imports.module_files)
        for tags, names in sorted(analysis.pending.items()):
            packages = [module] if lone else sorted(set(map(stage.import_path, names)))
            commands = self._commands()
            runs = [
                self._go(command, stage.folder, tags, packages) for command in commands.values()
            ]
            with stage.analysing([] if lone else names, tags):
                results = await asyncio.gather(*runs)
            for source, ran in zip(commands, results, strict=True):
                for finding in findings_in(ran, source, stage, module):
                    if lone or finding.file in names:
                        named = {"file": names[0]} if lone else {}
                        analysis.findings.append(finding.model_copy(update=named))
                if ran.status:
                    reason = self._true_cause(_failure(ran, stage.reworded(ran.stderr[:5000])))
                    analysis.gaps[(source,) if source else ANALYZERS, reason] += names
                elif failures := failures_in(ran):
                    reason = tidy(stage.reworded(min(failures.values(), key=len)))
                    analysis.gaps[tuple(failures), reason] += names
            if absent := tuple(each for each in ANALYZERS if not {each, None} & commands.keys()):
                analysis.gaps[absent, self.linter.why_absent] += names
            del analysis.pending[tags]
        self._evictor.sweep_soon()

    def _commands(self) -> dict[FindingSource | None, tuple[str, ...]]:
        """The linter has all the analyzers. Until it is built, Go's own stand in."""
        if self.linter.program.exists():
            return {None: (*_VET, f"-vettool={self.linter.program}")}
        if self.linter.can_be_built:
            return {"vet": _VET, "modernize": ("fix",)}
        return {"vet": _VET}

    async def _go(
        self, command: tuple[str, ...], folder: Path, tags: str, packages: list[str]
    ) -> GoResult:
        go = self._toolchain.root / "bin" / "go"
        # Only the types of what is compiled are read.
        arguments = [*command, QUICKLY, "-json", "-mod=mod", f"-tags={tags}", *packages]
        # Each module in the cache was verified when it was downloaded.
        return await self._toolchain.run([go, *arguments], folder, variables={"GOSUMDB": "off"})

    async def _warm(self, imports: _Imports) -> None:
        async with asyncio.timeout(_WARMING_SECONDS):
            await self._compile(imports)

    async def _compile(self, imports: _Imports) -> str:
        """Apart from the code, so that a timeout shows which was slow. Gives any complaint."""
        keys = self._keys(imports)
        with temporary_folder() as folder:
            write_files(folder, imports.module_files | {"code.go": importing(imports.paths)})
            for command in self._commands().values():
                ran = await self._go(command, folder, "", ["."])
                if ran.status:
                    return self._true_cause(_failure(ran, ran.stderr))
        self._compiled |= keys
        return ""

    def _keys(self, imports: _Imports) -> set[tuple[int, bool, str]]:
        stamp, has_linter = self._toolchain.cache_stamp, self.linter.program.exists()
        return {(stamp, has_linter, path) for path in imports.paths}

    def _true_cause(self, reason: str) -> str:
        try:
            check_storage(self._toolchain.cache)
        except RefdeskError as fault:
            reason = fault.message
        return reason.removesuffix(".")


def _obstacle(file: FileReport, check: TypeCheck) -> str:
    """Why the analyzers cannot run. They need code that compiles on this platform."""
    is_whole = check.stage.submission.code.is_whole
    if file.unchecked:
        return file.unchecked
    if file.platform:
        platforms = sorted({each.platform for each in check.report.files.values()} - {""})
        return f"the code is for {', '.join(platforms)}, for which it was type-checked"
    if file.is_script:
        return "it is no part of its folder's package, so it was type-checked alone"
    if file.uses_cgo:
        return "the code uses cgo"
    if not file.compiles and any(line.is_missing for line in check.report.imports):
        return "an import is missing"
    if not file.compiles:
        return "its package does not compile" if is_whole else "the code does not compile by itself"
    return check.dependencies.obstacle


def _failure(ran: GoResult, said: str) -> str:
    if ran.ran_out_of_memory:
        return f"it ran out of memory. {EXPLOSION}"
    return GoResult(ran.status, b"", said).complaint
