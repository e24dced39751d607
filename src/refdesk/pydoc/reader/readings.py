"""Keeps on disk what has been read of the standard library, all of which takes seconds."""

import functools
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from refdesk.common.processes import temporary_folder
from refdesk.pydoc.reader.api import Reading, Sources


class Readings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def file_for(self, sources: Sources, modules: Sequence[str], members: bool) -> Path:
        source = sources.standard_source
        changed_at = source.stat().st_mtime_ns if source and source.is_dir() else 0
        key = f"{_revision()} {sources.model_dump_json()} {changed_at} {modules} {members}"
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def get(self, file: Path) -> Reading | None:
        with suppress(OSError, ValidationError):
            return Reading.model_validate_json(file.read_bytes())
        return None

    def put(self, file: Path, reading: Reading) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with temporary_folder(self._folder) as drafts:
                (drafts / "draft").write_text(
                    reading.model_dump_json(exclude_defaults=True), "utf-8"
                )
                (drafts / "draft").replace(file)


@functools.cache
def _revision() -> str:
    """Of ty's stubs, and of the code that reads them."""
    code = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
    return f"{version('ty')} {hashlib.sha256(code).hexdigest()}"
