"""Finds Go, and runs it in an environment that cannot be talked into running anything else."""

import asyncio
import importlib.util
import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from refdesk.apis.processes import Processes
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import child_environment
from refdesk.godoc.toolchain.cache_folder import cache_directory, check_storage
from refdesk.godoc.toolchain.commands import GoResult, go_processes

OLDEST_MINOR = 24
_INSTALL_ADVICE = (
    f"Install Go 1.{OLDEST_MINOR} or newer from https://go.dev/dl and put it on PATH, "
    "or reinstall refdesk with its go extra (pipx install --force '.[go]' in its clone)."
)
NOT_INSTALLED = f"Go is not installed. {_INSTALL_ADVICE}"
_ANSWER_SECONDS = 30

# Anywhere deeper, go might find a go.mod in a parent folder and obey it.
_OUTSIDE_MODULES = Path(os.sep)
_NETWORK = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
_CREDENTIALS = ("NETRC", "SSH_AUTH_SOCK", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "XDG_CONFIG_HOME")
_MIRROR_SETTINGS = ("GOPROXY", "GOSUMDB", "GONOSUMDB")
_PRIVATE_SETTINGS = ("GOPRIVATE", "GONOPROXY", "GOINSECURE", "GOAUTH", "GOVCS")
_FIXED = {
    "CGO_ENABLED": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GOAUTH": "off",
    "GOENV": "off",
    # Without -trimpath, nothing compiled from one temporary folder would serve the next.
    "GOFLAGS": "-modcacherw -buildvcs=false -trimpath",
    "GOGC": "400",
    "GOMEMLIMIT": "768MiB",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "GOVCS": "*:off",
    "GOWORK": "off",
}


GoStamp = tuple[str, int, int]


class BrokenGo(RefdeskError):
    """Go or the indexer fails whatever it is asked."""

    def __init__(self, cause: str, remedy: str = _INSTALL_ADVICE) -> None:
        super().__init__(Code.UNAVAILABLE, f"{cause.rstrip('.')}. {remedy}")


def find_go() -> str | None:
    """The go on PATH, else the one that the go extra installs as a Python package."""
    if on_path := shutil.which("go"):
        return on_path
    extra = importlib.util.find_spec("go")
    if extra and extra.origin:
        return shutil.which("go", path=Path(extra.origin).parent / "bin")
    return None


def go_stamp() -> GoStamp | None:
    """Changes when Go is replaced, and is None when there is no Go."""
    with suppress(OSError):
        if go := find_go():
            status = Path(go).stat()
            return go, status.st_ino, status.st_ctime_ns
    return None


@dataclass(frozen=True)
class Toolchain:
    """`offline` is the environment for analysis, and `online` the one for downloads."""

    root: Path
    version: str
    minor: int
    # The version and the platform, to name what is built or read by this Go and no other.
    release: str
    cache: Path
    users_module_cache: Path | None
    users_build_cache: Path | None
    offline: Mapping[str, str]
    online: Mapping[str, str]
    processes: Processes

    @property
    def module_cache(self) -> Path:
        return self.cache / "path" / "pkg" / "mod"

    @property
    def cache_stamp(self) -> int:
        """Changes when the cache is deleted, and is 0 until it has been made again."""
        with suppress(OSError):
            return (self.cache / "home" / "created").stat().st_mtime_ns
        return 0

    async def go(
        self, *arguments: str | Path, directory: Path | None = None, online: bool = False
    ) -> GoResult:
        return await self.run([self.root / "bin" / "go", *arguments], directory, online=online)

    async def run(
        self,
        command: Sequence[str | Path],
        directory: Path | None = None,
        *,
        online: bool = False,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
    ) -> GoResult:
        """Runs a command again if it failed because the cache was deleted under it."""
        environment = {**(self.online if online else self.offline), **(variables or {})}
        for _ in range(2):
            stamp = self.cache_stamp or await self._create_cache()
            try:
                result = await self.processes.run(
                    command, environment, directory or _OUTSIDE_MODULES, stdin
                )
            except OSError:
                check_storage(self.cache)
                raise
            if not result.status or self.cache_stamp == stamp:
                break
        return GoResult.of(result)

    async def _create_cache(self) -> int:
        # Much works without a cache, and what does not will name the cause.
        with suppress(OSError):
            (self.cache / "home").mkdir(parents=True, exist_ok=True)
            # This writes under our own HOME, so the user's choice for their own builds stands.
            command = [str(self.root / "bin" / "go"), "telemetry", "off"]
            await self.processes.run(command, self.offline, _OUTSIDE_MODULES)
            (self.cache / "home" / "created").open("x").close()
        return self.cache_stamp


async def open_toolchain(trusts_user: bool) -> Toolchain:
    """With `trusts_user`, downloads follow the user's own settings for private modules."""
    cache = cache_directory()
    configured, version = await inspect_go()
    root = Path(configured["GOROOT"])
    offline = child_environment() | _FIXED
    offline |= {
        "GOROOT": str(root),
        "GOCACHE": str(cache / "build"),
        "GOPATH": str(cache / "path"),
        "HOME": str(cache / "home"),
        # A tool that runs go takes whichever comes first.
        "PATH": os.pathsep.join([str(root / "bin"), offline.get("PATH", os.defpath)]),
    }
    online = child_environment(*_NETWORK) | _certificates() | offline
    online |= {name: configured[name] for name in _MIRROR_SETTINGS}
    online["GOPROXY"] = _without_direct(configured["GOPROXY"], trusts_user)
    if trusts_user:
        online |= child_environment(*_CREDENTIALS) | {"PATH": offline["PATH"]}
        online |= {name: configured[name] for name in _PRIVATE_SETTINGS}
    builds = Path(configured.get("GOCACHE", "off"))
    return Toolchain(
        root=root,
        version=version[0],
        minor=int(version[1]),
        release=f"{version[0]}-{configured['GOHOSTOS']}-{configured['GOHOSTARCH']}",
        cache=cache,
        users_module_cache=Path(configured["GOMODCACHE"]) if trusts_user else None,
        users_build_cache=builds if trusts_user and builds.is_absolute() else None,
        offline=offline,
        online=online,
        processes=go_processes(),
    )


async def inspect_go() -> tuple[dict[str, str], re.Match[str]]:
    """Go's settings, and its version with the minor number as a group, if it is fit for use."""
    go = find_go()
    if go is None:
        raise RefdeskError(Code.UNAVAILABLE, NOT_INSTALLED)
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            configured = await _ask_go(go)
    except TimeoutError:
        raise BrokenGo(f"`{go} env` did not answer within {_ANSWER_SECONDS} s") from None
    except OSError as error:
        check_storage(cache_directory())
        raise BrokenGo(f"{go} cannot be run: {error.strerror}") from error
    version = re.search(r"go1\.(\d+)[\w.]*", configured.get("GOVERSION", ""))
    if not version or int(version[1]) < OLDEST_MINOR:
        raise BrokenGo(f"{configured.get('GOVERSION') or go} is too old")
    for part in ("bin", "pkg/tool", "src/errors"):
        if not Path(configured["GOROOT"], part).is_dir():  # noqa: ASYNC240
            raise BrokenGo(f"The Go in {configured['GOROOT']} is incomplete: it has no {part}")
    return configured, version


async def _ask_go(go: str) -> dict[str, str]:
    settings = (*_MIRROR_SETTINGS, *_PRIVATE_SETTINGS, "GOCACHE", "GOMODCACHE", "GOROOT")
    folders = ("GOENV", "GOPATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "APPDATA")
    environment = child_environment(*settings, *folders)
    environment |= {"GOTOOLCHAIN": "local", "GOWORK": "off"}
    command = [go, "env", "-json", *settings, "GOVERSION", "GOHOSTOS", "GOHOSTARCH"]
    result = GoResult.of(await go_processes().run(command, environment, _OUTSIDE_MODULES))
    with suppress(ValueError):
        if not result.status:
            return dict(json.loads(result.stdout))
    raise BrokenGo(f"`{go} env` failed: {result.complaint}")


def _certificates() -> dict[str, str]:
    """With whole paths, since Go does not run in our working directory."""
    return {
        name: os.pathsep.join(
            str(Path(path).absolute()) for path in paths.split(os.pathsep) if path
        )
        for name in _CERTIFICATES
        if (paths := os.environ.get(name))
    }


def _without_direct(proxies: str, trusts_user: bool) -> str:
    """`direct` would contact any host that an import path names, and run version control on it."""
    remaining = re.sub(r"(^|[,|])\s*direct\b.*", "", proxies)
    return remaining or (proxies if trusts_user else "off")
