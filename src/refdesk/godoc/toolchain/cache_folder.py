"""The folder in which Go keeps everything, and whether it can be used right now."""

import shutil
import tempfile
from pathlib import Path

import platformdirs

from refdesk.common.errors import Code, RefdeskError

# Go removes a file that it could not finish, so a disk that stopped it is never quite full.
_LEAST_FREE_BYTES = 32_000_000
_WRITTEN_FOLDERS = ("bin", "build", "path/pkg/mod")


class CacheDeleted(RefdeskError):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The Go cache was deleted during the call. Call again.")


def cache_directory() -> Path:
    return platformdirs.user_cache_path("refdesk") / "go"


def check_storage(cache: Path) -> None:
    """Raises the true cause, which Go often hides: on a full disk it says "not in std"."""
    for folder in (cache, *(cache / name for name in _WRITTEN_FOLDERS if (cache / name).exists())):
        _check_folder("The Go cache folder", folder, "XDG_CACHE_HOME")
    _check_folder("The temporary folder", None, "TMPDIR")


def _check_folder(title: str, folder: Path | None, variable: str) -> None:
    try:
        folder = folder or Path(tempfile.gettempdir())
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\n")
        free_bytes = shutil.disk_usage(folder).free
        if free_bytes >= _LEAST_FREE_BYTES:
            return
        fault = f"is on a full disk ({free_bytes // 1_000_000} MB free)"
    except OSError as error:
        fault = f"cannot be written ({error.strerror})"
    raise RefdeskError(
        Code.UNAVAILABLE,
        f"{title} {folder or variable} {fault}. Make it writable and give it room, "
        f"or set {variable} to another folder.",
    )
