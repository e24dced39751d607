"""The folder in which Go keeps everything, and whether it can be used right now."""

from pathlib import Path

from refdesk.apis import disk_cache
from refdesk.common.errors import Code, RefdeskError

_WRITTEN_FOLDERS = ("bin", "build", "path/pkg/mod")


class CacheDeleted(RefdeskError):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The Go cache was deleted during the call. Call again.")


def cache_directory() -> Path:
    return disk_cache.cache_directory("go")


def check_storage(cache: Path) -> None:
    """Raises the true cause, which Go often hides: on a full disk it says "not in std"."""
    written = [cache / name for name in _WRITTEN_FOLDERS if (cache / name).exists()]
    disk_cache.check_storage("The Go cache folder", cache, *written)
