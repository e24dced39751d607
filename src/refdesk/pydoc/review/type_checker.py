"""Shows ty the files of a review among their imports, and checks each in turn."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.apis.review.request import CodeFiles
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.model import Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.review.claims import Evidence, Inquiry
from refdesk.pydoc.review.definitions import Definitions, LibraryFiles
from refdesk.pydoc.review.file_check import FileCheck
from refdesk.pydoc.review.files import ReviewedFile
from refdesk.pydoc.review.imports import Imports
from refdesk.pydoc.review.members import MemberChecks
from refdesk.pydoc.review.modules import ModuleChecks
from refdesk.pydoc.review.reachability import reach_into
from refdesk.pydoc.review.syntax import ParsedFile, TooComplex
from refdesk.pydoc.review.ty_server import TyFailure
from refdesk.pydoc.review.workspaces import Setup, Workspace, Workspaces

# However long the downloads took, ty gets this much.
_LEAST_SECONDS = 10


class TypeChecker:
    def __init__(self, packages: Packages, background: Background) -> None:
        self._packages = packages
        self._workspaces = Workspaces(background)
        self._libraries = LibraryFiles()

    async def aclose(self) -> None:
        await self._workspaces.aclose()

    async def check(
        self,
        code: CodeFiles,
        files: Sequence[ReviewedFile],
        imports: Imports,
        environment: Environment,
        deadline: float,
    ) -> Evidence:
        """Fails if no file could be checked, since an empty answer would pass for approval."""
        site = await self._packages.site_packages(environment)
        setup = _setup(code, files, environment, site)
        evidence = Evidence(unchecked={file.name: "" for file in files})
        deadline = max(deadline, asyncio.get_running_loop().time() + _LEAST_SECONDS)
        kind, reason = Code.TOOL_ERROR, ""
        try:
            async with asyncio.timeout_at(deadline):
                async with self._workspaces.open(setup, len(files)) as workspace:
                    await self._check(workspace, code, files, imports, environment, evidence)
        except TimeoutError:
            kind, reason = Code.TIMEOUT, "it ran out of time. Review less at a time"
        except TyFailure as failure:
            kind, reason = Code.UNAVAILABLE, str(failure)
        evidence.unchecked = {name: why or reason for name, why in evidence.unchecked.items()}
        if len(evidence.unchecked) == len(files) and not evidence.claims:
            reason = next(iter(evidence.unchecked.values()))
            raise RefdeskError(kind, f"ty could not check the code: {reason}.")
        return evidence

    async def _check(
        self,
        workspace: Workspace,
        code: CodeFiles,
        files: Sequence[ReviewedFile],
        imports: Imports,
        environment: Environment,
        evidence: Evidence,
    ) -> None:
        for file in files:
            file.path = workspace.root / file.path
        others = [ParsedFile(workspace.root / name, text) for name, text in code.others.items()]
        for each in (*files, *others):
            workspace.checker.show(each)
        definitions = Definitions(workspace, environment, (*files, *others), self._libraries)
        assigned = frozenset().union(*(file.assigned_attributes for file in files))
        defined = frozenset().union(*(file.defined_names for file in files))
        for file in files:
            try:
                reach = await reach_into(file, workspace.checker, workspace.setup.site_packages)
                definitions.use(reach.file)
                evidence.unreached += [
                    (file.place(first), file.place(last).line) for first, last in reach.unchecked
                ]
                inquiry = Inquiry(reach, workspace.checker, definitions, evidence)
                modules = ModuleChecks(inquiry, environment, imports, workspace.setup)
                members = MemberChecks(inquiry, defined)
                check = FileCheck(inquiry, modules, members, assigned, code.is_whole)
                await check.run(reach.diagnostics)
            except TyFailure as failure:
                evidence.unchecked[file.name] = str(failure)
            except TooComplex:
                evidence.unchecked[file.name] = "a module that it uses is too complex to parse"
            else:
                del evidence.unchecked[file.name]


def _setup(
    code: CodeFiles, files: Sequence[ReviewedFile], environment: Environment, site: Path
) -> Setup:
    editable = (each.root for each in environment.distributions if each.origin == "project")
    is_sent = code.is_whole and not code.root
    # Sent files are not mixed with the project's, which could be older copies of them.
    roots = (Path("src"), Path()) if is_sent else environment.project.source_roots
    names = (*(file.path.as_posix() for file in files), *code.others)
    return Setup(
        python_version=environment.python_version,
        site_packages=site,
        root=code.root,
        source_roots=tuple(dict.fromkeys((*(roots or [Path()]), *editable))),
        names=frozenset(() if code.root else names),
        releases=tuple(f"{each.name} {each.version}" for each in environment.distributions),
    )
