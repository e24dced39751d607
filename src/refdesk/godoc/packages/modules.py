"""Finds the module that holds a package, and downloads it without its dependencies."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_pascal

from refdesk.apis.memory_cache import RELEASE_LISTS, MemoryCache
from refdesk.apis.processes import MAX_DOWNLOAD_BYTES
from refdesk.common.errors import Code, RefdeskError
from refdesk.godoc.packages.gomod import go_minor, is_import_path, is_version, prefixes, read_go_mod
from refdesk.godoc.packages.project import Pin
from refdesk.godoc.toolchain.cache_folder import check_storage
from refdesk.godoc.toolchain.commands import tidy
from refdesk.godoc.toolchain.eviction import Evictor
from refdesk.godoc.toolchain.go import Toolchain

_MAX_MODULE_DEPTH = 8
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "golang.org")
_ABSENT = re.compile(
    r"\b(404|410)\b|not found|no such file|no matching versions|unknown revision"
    r"|invalid version|malformed|invalid github|unrecognized import",
    re.IGNORECASE,
)
# The public proxy answers 404 when its own fetch fails, and gives the reason in the body.
_PASSING = re.compile(
    r"timed out|i/o timeout|deadline exceeded|temporarily unavailable|too many requests",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Module:
    """`path` is empty for the standard library. Nothing is cached about one that `is_editable`."""

    path: str
    version: str
    directory: Path
    is_editable: bool = False

    @property
    def go_minor(self) -> int:
        """The oldest Go that can build it. Its toolchain line does not bind its importers."""
        return go_minor(read_go_mod(self.directory / "go.mod").go) or 0

    def holds(self, import_path: str) -> bool:
        return (self.directory / import_path.removeprefix(self.path).lstrip("/")).is_dir()


class Release(BaseModel):
    """One answer of `go list -m`."""

    model_config = ConfigDict(alias_generator=to_pascal, frozen=True)

    path: str
    version: str = ""
    deprecated: str = ""
    versions: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()
    update: "Release | None" = None
    error: dict[str, str] | None = None


class Modules:
    def __init__(self, toolchain: Toolchain, evictor: Evictor) -> None:
        self._toolchain = toolchain
        self._evictor = evictor
        self._releases = MemoryCache[tuple[str, str], list[Release]](RELEASE_LISTS)
        self.standard = Module("", toolchain.version, toolchain.root / "src")

    async def find(self, import_path: str, version: str = "latest") -> Module:
        """The module that holds the package or, failing that, the nearest one above it."""
        releases, failure = self._releases.get((import_path, version)), None
        if releases is None:
            releases, failure = await self._releases_above(import_path, version)
            if not failure:
                self._releases[import_path, version] = releases
        for release in releases:
            module = await self.download(release.path, release.version)
            if module.holds(import_path):
                return module
        # The module that the proxy could not answer for may be the one.
        if failure:
            raise failure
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
        result = await self._toolchain.go("mod", "download", "-json", "--", query, online=True)
        self._evictor.sweep_soon()
        answer: dict[str, str] = next(result.objects(), {})
        # A module that needs a newer Go is refused, but only after it is verified and unpacked.
        if cached := self._cached(path, answer.get("Version", version)):
            return cached
        raise self._failure(query, answer.get("Error") or result.complaint)

    async def ask(self, queries: list[tuple[str, str]], *flags: str) -> list[Release]:
        arguments = [_query(path, version) for path, version in queries]
        command = ("list", "-m", "-e", "-json", *flags, "--", *arguments)
        result = await self._toolchain.go(*command, online=True)
        if result.status:
            raise self._failure(arguments[0], result.complaint)
        return [Release.model_validate(answer) for answer in result.objects()]

    async def versions(self, path: str) -> tuple[str, ...]:
        """The module's tagged versions, oldest first."""
        if (path, "all") not in self._releases:
            self._releases[path, "all"] = await self.ask([(path, "latest")], "-versions")
        return self._releases[path, "all"][0].versions

    async def _releases_above(
        self, import_path: str, version: str
    ) -> tuple[list[Release], RefdeskError | None]:
        """The modules that might hold a package, and any failure that may hide another."""
        paths = prefixes(import_path)[-_MAX_MODULE_DEPTH:]
        if paths[-1] in _FORGES:
            paths = paths[:-2] or paths[:1]
        answers = await self.ask([(path, version) for path in paths])
        found = [answer for answer in answers if not answer.error]
        complaints = [answer.error["Err"] for answer in answers if answer.error]
        unanswered = [text for text in complaints if not _is_absence(text)]
        what = f"{import_path}@{version}"
        if not found:
            raise self._failure(what, unanswered[0] if unanswered else complaints[-1])
        # Some proxies refuse, with a 403, every path that they do not have.
        passing = [text for text in unanswered if _PASSING.search(text) or _is_outage(text)]
        return found, _download_failure(what, passing[0]) if passing else None

    def _failure(self, what: str, complaint: str) -> RefdeskError:
        check_storage(self._toolchain.cache)
        return _download_failure(what, complaint)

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


def _is_outage(complaint: str) -> bool:
    """A 5xx, or no answer at all. Go words a host that serves no module in the same way."""
    is_unanswered = 'Get "' in complaint and "unrecognized import" not in complaint
    return is_unanswered or bool(re.search(r": 5\d\d [A-Z]", complaint))


def _is_absence(complaint: str) -> bool:
    return bool(_ABSENT.search(complaint)) and not (
        _PASSING.search(complaint) or _is_outage(complaint)
    )


def _download_failure(what: str, complaint: str) -> RefdeskError:
    if "file too large" in complaint:
        limit = MAX_DOWNLOAD_BYTES // 1_000_000
        return RefdeskError(Code.TOO_LARGE, f"{what} is over the limit of {limit} MB a module.")
    if _is_absence(complaint):
        return RefdeskError(
            Code.NOT_FOUND,
            f"No published module provides {what}. Check the path, its letter case and the "
            f"version. A private module needs GOPRIVATE and a local refdesk. ({tidy(complaint)})",
        )
    advice = "Check GOPROXY, HTTPS_PROXY and the network"
    if "no space left on device" in complaint:
        advice = "Make room on the disk that holds the Go cache"
    elif "x509:" in complaint:
        advice = "Behind a company's proxy, set SSL_CERT_FILE to its CA's certificate"
    elif "server response" in complaint and _PASSING.search(complaint):
        advice = "The module proxy could not fetch it just now, so try again in a few minutes"
    message = f"Could not download {what}: {tidy(complaint)}. {advice}."
    return RefdeskError(Code.UNREACHABLE, message)


def _query(path: str, version: str) -> str:
    if not (is_import_path(path) and is_version(version)):
        raise RefdeskError(Code.TOOL_ERROR, f"{path[:200]}@{version[:50]} is not a module version.")
    return f"{path}@{version}"


def _escape(capital: re.Match[str]) -> str:
    return "!" + capital[0].lower()
