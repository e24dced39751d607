"""Keeps on disk what has been read of the standard library, all of which takes seconds."""

import functools
import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from refdesk.apis.disk_cache import write_whole
from refdesk.common.threads import in_thread
from refdesk.pydoc.reader.api import Reading, Sources


class Readings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def get(
        self, sources: Sources, question: str, read: Callable[[], Awaitable[Reading]]
    ) -> Reading:
        file = await in_thread(self._file, sources, question)
        with suppress(OSError, ValidationError):
            return await in_thread(lambda: Reading.model_validate_json(file.read_bytes()))
        reading = await read()
        content = await in_thread(lambda: reading.model_dump_json(exclude_defaults=True))
        await in_thread(write_whole, file, content.encode())
        return reading

    def _file(self, sources: Sources, question: str) -> Path:
        source = sources.standard_source
        changed_at = source.stat().st_mtime_ns if source and source.is_dir() else 0
        key = f"{_revision()} {sources.model_dump_json()} {changed_at} {question}"
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


@functools.cache
def _revision() -> str:
    """Of ty's stubs, and of the code that reads them."""
    code = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    return f"{version('ty')} {hashlib.sha256(code).hexdigest()}"
