"""Finds Go, and runs it in an environment that cannot be talked into running anything else."""

import importlib.util
import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.processes import child_environment
from refdesk.godoc.processes import Outcome, Processes

OLDEST_MINOR = 24
INSTALL_ADVICE = (
    f"Install Go 1.{OLDEST_MINOR} or newer from https://go.dev/dl and put it on PATH, "
    "or reinstall refdesk with its go extra (pip install '.[go]' in a checkout)."
)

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
    "GOFLAGS": "-modcacherw -buildvcs=false",
    "GOGC": "400",
    "GOMEMLIMIT": "768MiB",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "GOVCS": "*:off",
    "GOWORK": "off",
}


def cache_directory() -> Path:
    return platformdirs.user_cache_path("refdesk") / "go"


def find_go() -> str | None:
    """The go on PATH, else the one that the go extra installs as a Python package."""
    if on_path := shutil.which("go"):
        return on_path
    extra = importlib.util.find_spec("go")
    if extra and extra.origin:
        return shutil.which("go", path=Path(extra.origin).parent / "bin")
    return None


@dataclass(frozen=True)
class Toolchain:
    """`offline` is the environment for analysis, and `online` the one for downloads."""

    root: Path
    version: str
    minor: int
    platform: str
    cache: Path
    users_module_cache: Path | None
    offline: Mapping[str, str]
    online: Mapping[str, str]
    processes: Processes

    @property
    def module_cache(self) -> Path:
        return self.cache / "path" / "pkg" / "mod"

    async def go(
        self, *arguments: str | Path, directory: Path | None = None, online: bool = False
    ) -> Outcome:
        return await self.run([self.root / "bin" / "go", *arguments], directory, online=online)

    async def run(
        self,
        command: Sequence[str | Path],
        directory: Path | None = None,
        *,
        online: bool = False,
        stdin: bytes = b"",
    ) -> Outcome:
        environment = self.online if online else self.offline
        return await self.processes.run(command, environment, directory or _OUTSIDE_MODULES, stdin)


async def open_toolchain(trusts_user: bool) -> Toolchain:
    """With `trusts_user`, downloads follow the user's own settings for private modules."""
    processes, cache = Processes(), cache_directory()
    try:
        (cache / "home").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = (
            f"Cannot create {cache}: {error.strerror}. Set XDG_CACHE_HOME to a writable folder."
        )
        raise RefdeskError(Code.UNAVAILABLE, message) from error
    configured = await _ask_go(processes)
    version = re.search(r"go1\.(\d+)[\w.]*", configured["GOVERSION"])
    if not version or int(version[1]) < OLDEST_MINOR:
        message = f"Go {configured['GOVERSION']} is too old. {INSTALL_ADVICE}"
        raise RefdeskError(Code.UNAVAILABLE, message)

    root = Path(configured["GOROOT"])
    offline = child_environment() | _FIXED
    offline |= {
        "GOROOT": str(root),
        "GOCACHE": str(cache / "build"),
        "GOPATH": str(cache / "path"),
        "STATICCHECK_CACHE": str(cache / "staticcheck"),
        "HOME": str(cache / "home"),
        # staticcheck runs whichever go comes first.
        "PATH": os.pathsep.join([str(root / "bin"), offline.get("PATH", os.defpath)]),
    }
    online = child_environment(*_NETWORK, *_CERTIFICATES) | offline
    online |= {name: configured[name] for name in _MIRROR_SETTINGS}
    online["GOPROXY"] = _without_direct(configured["GOPROXY"], trusts_user)
    if trusts_user:
        online |= child_environment(*_CREDENTIALS) | {"PATH": offline["PATH"]}
        online |= {name: configured[name] for name in _PRIVATE_SETTINGS}
    toolchain = Toolchain(
        root=root,
        version=version[0],
        minor=int(version[1]),
        platform=f"{configured['GOHOSTOS']}-{configured['GOHOSTARCH']}",
        cache=cache,
        users_module_cache=Path(configured["GOMODCACHE"]) if trusts_user else None,
        offline=offline,
        online=online,
        processes=processes,
    )
    # This writes under our own HOME, so the user's choice for their own builds stands.
    await toolchain.go("telemetry", "off")
    return toolchain


async def _ask_go(processes: Processes) -> dict[str, str]:
    go = find_go()
    if go is None:
        raise RefdeskError(Code.UNAVAILABLE, f"Go is not installed. {INSTALL_ADVICE}")
    settings = (*_MIRROR_SETTINGS, *_PRIVATE_SETTINGS, "GOMODCACHE", "GOROOT")
    environment = child_environment(*settings, "GOENV", "GOPATH", "XDG_CONFIG_HOME", "APPDATA")
    environment |= {"GOTOOLCHAIN": "local", "GOWORK": "off"}
    command = [go, "env", "-json", *settings, "GOVERSION", "GOHOSTOS", "GOHOSTARCH"]
    outcome = await processes.run(command, environment, _OUTSIDE_MODULES)
    if outcome.status:
        raise RefdeskError(Code.UNAVAILABLE, f"`go env` failed: {outcome.complaint}")
    configured: dict[str, str] = json.loads(outcome.stdout)
    return configured


def _without_direct(proxies: str, trusts_user: bool) -> str:
    """`direct` would contact any host that an import path names, and run version control on it."""
    remaining = re.sub(r"(^|[,|])\s*direct\b.*", "", proxies)
    return remaining or (proxies if trusts_user else "off")
