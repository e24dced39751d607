"""Sets ty up for a review, and keeps it running for the next one with the same setup.

Reading a large library takes ty most of a second, and checking a file again takes a twentieth.
"""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from refdesk.apis.background import Background
from refdesk.common.gate import Gate
from refdesk.common.processes import temporary_folder
from refdesk.common.python_folders import python_files_under
from refdesk.pydoc.review.checker import CANARY_RULE, Checker
from refdesk.pydoc.review.ty_server import TyServer

_RULES = (
    "deprecated",
    "import-not-found",
    "missing-argument",
    "missing-attribute",
    "missing-module-member",
    "no-matching-overload",
    "parameter-already-assigned",
    "positional-only-parameter-as-kwarg",
    "possibly-missing-submodule",
    "pydantic-discarded-extra-argument",
    "too-many-positional-arguments",
    "unknown-argument",
    "unresolved-reference",
    "unused-coroutine",
    CANARY_RULE,
)
_MAX_RUNNING = 3
_MAX_IDLE = 2
_IDLE_SECONDS = 300
# ty forgets nothing that it has read, so it is started afresh now and then.
_MAX_REVIEWED_FILES = 200
# In a larger project, looking for changes would take longer than starting afresh.
_MAX_WATCHED_FILES = 5000

_Stamps = dict[Path, tuple[int, int]]


@dataclass(frozen=True)
class Setup:
    python_version: str
    site_packages: Path
    # The project's folder if the files lie there. Otherwise they are written to a temporary one.
    root: Path | None
    # Where the code's own imports are found. A relative one starts from the files' root.
    source_roots: tuple[Path, ...]
    # The files to write, or none.
    names: frozenset[str]
    # Anything else whose change calls for a fresh start.
    releases: tuple[str, ...]


class Workspace:
    """A running ty, and the folder in which the reviewed files lie."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.reviewed_files = 0
        self.stamps: _Stamps | None = None
        self.idle_since = 0.0
        self._stack = AsyncExitStack()

    async def start(self) -> None:
        self.home = self._stack.enter_context(temporary_folder()).resolve()
        self.root = self.setup.root or self.home / "code"
        self.source_roots = [self.root / each for each in self.setup.source_roots]
        configuration = await asyncio.to_thread(self._configure)
        self.server = await TyServer.start(self.home)
        self._stack.push_async_callback(self.server.aclose)
        await self.server.initialize(self.root, configuration)
        self.checker = Checker(self.server)

    async def aclose(self) -> None:
        await self._stack.aclose()

    def _configure(self) -> Path:
        """ty is given a prefix that has packages and no interpreter, and none of its own choice."""
        version = self.setup.python_version
        prefix = self.home / "prefix"
        (prefix / f"lib/python{version}").mkdir(parents=True)
        (prefix / f"lib/python{version}/site-packages").symlink_to(self.setup.site_packages)
        (self.home / "code").mkdir()
        # The text comes with each review. The files only make the modules findable.
        for name in self.setup.names:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).touch()
        settings: Mapping[str, object] = {
            "environment.python": str(prefix),
            "environment.python-version": version,
            "environment.python-platform": "all",
            "environment.root": [str(each) for each in self.source_roots if each.is_dir()],
            "src.respect-ignore-files": False,
            "src.exclude": ["!**/*"],
            "analysis.respect-type-ignore-comments": False,
            "rules.all": "ignore",
            **{f"rules.{rule}": "error" for rule in _RULES},
        }
        lines = (
            f"{key} = {json.dumps(each, ensure_ascii=False)}" for key, each in settings.items()
        )
        (self.home / "ty.toml").write_text("\n".join(lines), encoding="utf-8")
        return self.home / "ty.toml"


class Workspaces:
    def __init__(self, background: Background) -> None:
        self._background = background
        self._idle: list[Workspace] = []
        self._gate = Gate(_MAX_RUNNING, 100, "Too many reviews are waiting. Try again in a minute.")

    @asynccontextmanager
    async def open(self, setup: Setup, file_count: int) -> AsyncIterator[Workspace]:
        """One that is left by an exception may still be busy, and is stopped."""
        async with self._gate.enter():
            stamps = await asyncio.to_thread(_stamps, setup)
            workspace = self._take(setup, stamps)
            try:
                if workspace is None:
                    workspace = Workspace(setup)
                    await workspace.start()
                workspace.stamps = stamps
                workspace.reviewed_files += file_count
                yield workspace
            except BaseException:
                if workspace:
                    await asyncio.shield(workspace.aclose())
                raise
            workspace.checker.close_files()
            workspace.idle_since = asyncio.get_running_loop().time()
            self._idle.append(workspace)
            self._background.start("stop idle type checkers", self._stop_when_idle)
            is_spent = stamps is None or workspace.reviewed_files > _MAX_REVIEWED_FILES
            if is_spent or len(self._idle) > _MAX_IDLE:
                await asyncio.shield(self._idle.pop(-1 if is_spent else 0).aclose())

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _take(self, setup: Setup, stamps: _Stamps | None) -> Workspace | None:
        """An idle one that has the same files, once it has been told which of them changed."""
        for workspace in self._idle:
            known = workspace.stamps
            if workspace.setup != setup or stamps is None or known is None:
                continue
            if known.keys() == stamps.keys() and workspace.server.is_running:
                changed = [path for path in stamps if stamps[path] != known[path]]
                if events := [{"uri": path.as_uri(), "type": 2} for path in changed]:
                    workspace.server.notify("workspace/didChangeWatchedFiles", {"changes": events})
                self._idle.remove(workspace)
                return workspace
        return None

    async def _stop_when_idle(self) -> None:
        while self._idle:
            wait = self._idle[0].idle_since + _IDLE_SECONDS - asyncio.get_running_loop().time()
            if wait > 0:
                await asyncio.sleep(wait)
            else:
                await asyncio.shield(self._idle.pop(0).aclose())


def _stamps(setup: Setup) -> _Stamps | None:
    """When each source file that may be edited last changed, or None if there are too many."""
    roots = {root for root in (setup.root, *setup.source_roots) if root and root.is_absolute()}
    tops = [root for root in roots if roots.isdisjoint(root.parents)]
    files = itertools.chain.from_iterable(map(python_files_under, tops))
    stamps = {}
    for file in itertools.islice(files, _MAX_WATCHED_FILES):
        with suppress(OSError):
            status = file.stat()
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps if next(files, None) is None else None
