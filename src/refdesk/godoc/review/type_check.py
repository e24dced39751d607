"""Type-checks reviewed code against the real source of what it imports."""

import asyncio
import posixpath
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from refdesk.godoc.packages.newer_go import NewerGo, newer_go
from refdesk.godoc.review.dependencies import Dependencies, Resolver
from refdesk.godoc.review.report import Report
from refdesk.godoc.review.stage import IMPORTS, Imports, Stage
from refdesk.godoc.review.submission import Submission
from refdesk.godoc.toolchain.indexer import Indexer

_DOWNLOAD_SECONDS = 25
# Processor time for the code itself, its imports aside.
_TYPE_CHECK_SECONDS = 10.0
_CHARS_A_SECOND = 500_000
_REPORT = TypeAdapter(Report)


class TypeCheck(NamedTuple):
    stage: Stage
    dependencies: Dependencies
    report: Report
    newer: NewerGo | None


class TypeChecker:
    def __init__(self, indexer: Indexer, resolver: Resolver, installed_minor: int) -> None:
        self.indexer = indexer
        self._installed_minor = installed_minor
        self._resolver = resolver

    async def try_indexer(self) -> None:
        await self.indexer.ask("imports", IMPORTS, source="package p")

    async def check(self, submission: Submission, folder: Path, deadline: float) -> TypeCheck:
        stage = Stage(folder, submission, self._installed_minor)
        await stage.fill(self.indexer)
        downloads_end = min(asyncio.get_running_loop().time() + _DOWNLOAD_SECONDS, deadline - 8)
        imports, project = stage.imports.all, submission.project
        dependencies = await self._resolver.resolve(imports, project, downloads_end)
        # A published module may import a local one: the code's own, or one that it replaces.
        if indirect := set(filter(stage.local_module, dependencies.packages)):
            known = len(imports)
            await stage.follow(Imports(all=indirect), self.indexer)
            if len(imports) > known:
                dependencies = await self._resolver.resolve(imports, project, downloads_end)
            if absent := ", ".join(sorted(indirect & stage.absent.keys())[:5]):
                dependencies.obstacle = f"a dependency imports {absent}, whose files are missing"
        code = submission.code
        chars = sum(map(len, (code.reviewed | code.others).values()))
        report = await self.indexer.ask(
            "check",
            _REPORT,
            modules=dependencies.roots | stage.roots,
            go_version=f"go1.{min(submission.minor, self._installed_minor)}",
            budget_seconds=_TYPE_CHECK_SECONDS + chars // _CHARS_A_SECOND,
            **_subject(stage),
        )
        asked = {
            "the build constraint": max(
                (file.minor for file in report.files.values() if not file.unchecked), default=0
            ),
            **dependencies.go_minors,
            **submission.asked_minors,
        }
        return TypeCheck(stage, dependencies, report, newer_go(self._installed_minor, asked))


def _subject(stage: Stage) -> dict[str, Any]:
    code = stage.submission.code
    if not code.is_whole:
        ((name, text),) = code.reviewed.items()
        return {"name": name, "source": text}
    by_folder = defaultdict(list)
    for name in code.reviewed:
        by_folder[posixpath.dirname(name)].append(name)
    partial = set(map(posixpath.dirname, code.unread))
    return {
        "folders": [
            {
                "import_path": stage.import_path(names[0]),
                "name": folder,
                "reviewed": list(map(posixpath.basename, names)),
                "is_partial": folder in partial,
            }
            for folder, names in by_folder.items()
        ]
    }
