"""Python's folder in the cache, in which each `KIND/ENTRY` appears whole and is evicted whole."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from refdesk.apis.disk_cache import Entry, check_storage, evict
from refdesk.common.errors import Code, RefdeskError

# An entry without this file counts as absent, so it is the first to be removed.
RECORD = "entry.json"
_TITLE = "The Python cache"


def touch(entry: Path) -> bool:
    """Marks the entry as just used, and says whether it is there."""
    with suppress(OSError):
        os.utime(entry)
    return os.access(f"{entry}/{RECORD}", os.R_OK)


def new_draft(entry: Path) -> Path:
    """A folder in which to make the entry. One that a killed process leaves is evicted in time."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="draft-", dir=entry.parent))


def publish(draft: Path, entry: Path, record: bytes) -> None:
    """If another process was first, its entry stays."""
    (draft / RECORD).write_bytes(record)
    if entry.exists() and not (entry / RECORD).exists():
        shutil.rmtree(entry, ignore_errors=True)
    try:
        draft.rename(entry)
    except OSError:
        if not touch(entry):
            raise


@contextmanager
def explaining_failures(cache: Path, subject: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        check_storage(_TITLE, cache)
        message = f"{subject} could not be put in {cache} ({error.strerror or error}). Try again."
        raise RefdeskError(Code.UNAVAILABLE, message) from error


def sweep(cache: Path, limit_bytes: int) -> bool:
    """Says whether the cache now fits."""
    entries = []
    for path in cache.glob("*/*"):
        with suppress(OSError):
            if not path.is_symlink() and not path.parent.is_symlink():
                entries.append(_measured(path))
    return evict(entries, limit_bytes)


def _measured(entry: Path) -> Entry:
    """Links are not followed, since they lead to other entries and into the user's projects."""
    statuses = [entry.lstat()]
    for parent, folders, files in os.walk(entry):
        statuses += [os.lstat(f"{parent}/{name}") for name in (*folders, *files)]
    # An archive of which only parts were fetched has holes, and a small file takes a whole block.
    size = sum(512 * getattr(each, "st_blocks", each.st_size // 512) for each in statuses)
    paths = (entry / RECORD, entry) if entry.is_dir() else (entry,)
    return Entry(max(status.st_mtime for status in statuses), size, paths)
