"""Finds the module that holds a package, and downloads it without its dependencies."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cachetools import TTLCache
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_pascal

from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.eviction import Evictor
from refdesk.godoc.gomod import is_import_path, is_version, prefixes
from refdesk.godoc.processes import MAX_DOWNLOAD_BYTES, tidy
from refdesk.godoc.project import Pin
from refdesk.godoc.toolchain import Toolchain

LATEST_SECONDS = 600
_MAX_MODULE_DEPTH = 8
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "golang.org")
_ABSENT = re.compile(
    r"\b(404|410)\b|not found|no such file|no matching versions|unknown revision"
    r"|invalid version|malformed|invalid github|unrecognized import",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Module:
    """`path` is empty for the standard library. Nothing is cached about one that `is_editable`."""

    path: str
    version: str
    directory: Path
    is_editable: bool = False

    def holds(self, import_path: str) -> bool:
        return (self.directory / import_path.removeprefix(self.path).lstrip("/")).is_dir()


class Release(BaseModel):
    """One answer of `go list -m`."""

    model_config = ConfigDict(alias_generator=to_pascal, frozen=True)

    path: str
    version: str = ""
    deprecated: str = ""
    retracted: tuple[str, ...] = ()
    update: "Release | None" = None
    error: dict[str, str] | None = None


class Modules:
    def __init__(self, toolchain: Toolchain, evictor: Evictor) -> None:
        self._toolchain = toolchain
        self._evictor = evictor
        self._releases: TTLCache[tuple[str, str], list[Release]] = TTLCache(1000, LATEST_SECONDS)
        self.standard = Module("", toolchain.version, toolchain.root / "src")

    async def find(self, import_path: str, version: str = "latest") -> Module:
        """The module that holds the package or, failing that, the nearest one above it."""
        releases = self._releases.get((import_path, version))
        if releases is None:
            releases = await self._releases_above(import_path, version)
            self._releases[import_path, version] = releases
        for release in releases:
            module = await self.download(release.path, release.version)
            if module.holds(import_path):
                return module
        return await self.download(releases[0].path, releases[0].version)

    async def pinned(self, pin: Pin) -> Module:
        if pin.directory:
            return Module(pin.path, pin.version, pin.directory, is_editable=True)
        downloaded = await self.download(pin.source, pin.version)
        return Module(pin.path, downloaded.version, downloaded.directory)

    async def download(self, path: str, version: str) -> Module:
        if cached := self._cached(path, version):
            return cached
        query = _query(path, version)
        outcome = await self._toolchain.go("mod", "download", "-json", "--", query, online=True)
        self._evictor.sweep_soon()
        answer: dict[str, str] = next(outcome.objects(), {})
        # A module that needs a newer Go is refused, but only after it is verified and unpacked.
        if cached := self._cached(path, answer.get("Version", version)):
            return cached
        raise download_failure(query, answer.get("Error") or outcome.complaint)

    async def ask(self, queries: list[tuple[str, str]], *flags: str) -> list[Release]:
        arguments = [_query(path, version) for path, version in queries]
        command = ("list", "-m", "-e", "-json", *flags, "--", *arguments)
        outcome = await self._toolchain.go(*command, online=True)
        if outcome.status:
            raise download_failure(arguments[0], outcome.complaint)
        return [Release.model_validate(answer) for answer in outcome.objects()]

    async def _releases_above(self, import_path: str, version: str) -> list[Release]:
        paths = prefixes(import_path)[-_MAX_MODULE_DEPTH:]
        if paths[-1] in _FORGES:
            paths = paths[:-2] or paths[:1]
        answers = await self.ask([(path, version) for path in paths])
        if found := [answer for answer in answers if not answer.error]:
            return found
        complaints = [answer.error["Err"] for answer in answers if answer.error]
        worst = next((text for text in complaints if not _ABSENT.search(text)), complaints[-1])
        raise download_failure(f"{import_path}@{version}", worst)

    def _cached(self, path: str, version: str) -> Module | None:
        name, release = (
            re.sub(r"[A-Z]", _escape, text) for text in _query(path, version).split("@")
        )
        own = self._toolchain.module_cache
        for cache in filter(None, (own, self._toolchain.users_module_cache)):
            directory = cache / f"{name}@{release}"
            marks = cache / "cache" / "download" / name / "@v"
            is_whole = (marks / f"{release}.ziphash").exists()
            if is_whole and directory.is_dir() and not (marks / f"{release}.partial").exists():
                if cache == own:
                    mark_used(directory)
                return Module(path, version, directory)
        return None


def mark_used(directory: Path) -> None:
    """Eviction goes by modification time."""
    with suppress(OSError):
        os.utime(directory)


def download_failure(what: str, complaint: str) -> RefdeskError:
    if "file too large" in complaint:
        limit = MAX_DOWNLOAD_BYTES // 1_000_000
        return RefdeskError(Code.TOO_LARGE, f"{what} is over the limit of {limit} MB a module.")
    if _ABSENT.search(complaint):
        return RefdeskError(
            Code.NOT_FOUND,
            f"No published module provides {what}. Check the path, its letter case and the "
            f"version. A private module needs GOPRIVATE and a local refdesk. ({tidy(complaint)})",
        )
    message = f"Could not download {what}: {tidy(complaint)}. Check GOPROXY and the network."
    return RefdeskError(Code.UNREACHABLE, message)


def _query(path: str, version: str) -> str:
    if not (is_import_path(path) and is_version(version)):
        raise RefdeskError(Code.TOOL_ERROR, f"{path[:200]}@{version[:50]} is not a module version.")
    return f"{path}@{version}"


def _escape(capital: re.Match[str]) -> str:
    return "!" + capital[0].lower()
