"""Type-checks reviewed code against the real source of what it imports."""

import asyncio
from typing import NamedTuple

from pydantic import TypeAdapter

from refdesk.godoc.packages.newer_go import NewerGo, newer_go
from refdesk.godoc.packages.project import ProjectFinder
from refdesk.godoc.review.dependencies import Dependencies, Resolver
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.submission import Submission
from refdesk.godoc.toolchain.indexer import Indexer

_DOWNLOAD_SECONDS = 25
# Processor time for the code itself, its imports aside.
_TYPE_CHECK_SECONDS = 10.0
_IMPORTS = TypeAdapter(list[str])
_REPORT = TypeAdapter(Report)


class TypeCheck(NamedTuple):
    dependencies: Dependencies
    report: Report
    newer: NewerGo | None


class TypeChecker:
    def __init__(
        self, indexer: Indexer, resolver: Resolver, projects: ProjectFinder, installed_minor: int
    ) -> None:
        self.indexer = indexer
        self.installed_minor = installed_minor
        self._resolver = resolver
        self._projects = projects

    async def imports_of(self, source: str) -> list[str]:
        return await self.indexer.ask("imports", _IMPORTS, source=source)

    async def check(self, submission: Submission, deadline: float) -> TypeCheck:
        minor = min(submission.minor, self.installed_minor)
        imports = await self.imports_of(submission.source)
        downloads_end = min(asyncio.get_running_loop().time() + _DOWNLOAD_SECONDS, deadline - 8)
        dependencies = await self._resolver.resolve(
            imports, submission.go_mod, minor, downloads_end
        )
        report = await self.indexer.ask(
            "check",
            _REPORT,
            source=submission.source,
            modules=dependencies.roots,
            go_version=f"go1.{minor}",
            budget_seconds=_TYPE_CHECK_SECONDS,
        )
        asked = {"the build constraint": report.file_minor, **dependencies.go_minors}
        project, go_mod = self._projects.current(), submission.go_mod
        if submission.is_explicit:
            asked["go_version"] = submission.minor
        else:
            asked["go_mod"] = go_mod.newest_minor
            if go_mod.module in ("", *project.own_modules):
                asked["your project"] = project.go_minor
        return TypeCheck(dependencies, report, newer_go(self.installed_minor, asked))
