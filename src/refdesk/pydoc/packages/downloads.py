"""Gives a release of a distribution from the cache, and first puts it there if need be."""

import asyncio
import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name, canonicalize_version
from packaging.version import Version
from pydantic import TypeAdapter, ValidationError

from refdesk.apis.background import Background
from refdesk.apis.memory_cache import Limit, MemoryCache
from refdesk.common.errors import RefdeskError
from refdesk.common.threads import in_thread
from refdesk.pydoc.packages import cache
from refdesk.pydoc.packages.archives import unpack
from refdesk.pydoc.packages.catalog import Catalog, path_of
from refdesk.pydoc.packages.connection import read_at_most
from refdesk.pydoc.packages.layouts import arrange_source, arrange_wheel
from refdesk.pydoc.packages.metadata import MAX_FILE_BYTES, described
from refdesk.pydoc.packages.model import Distribution, Project
from refdesk.pydoc.packages.releases import File, Release
from refdesk.pydoc.packages.transfer import download
from refdesk.pydoc.packages.versions import Wanted, choose, no_such_version

# The number changes with what an entry holds.
_KIND = "distributions-1"
_ROOT = "site"
_RECORD = TypeAdapter(Distribution)
_DESCRIPTIONS = Limit(1000)
_MOST_DOWNLOADS = 6
_MOST_UNPACKING = 2


class Downloads:
    def __init__(
        self, folder: Path, catalog: Catalog, background: Background, on_growth: Callable[[], None]
    ) -> None:
        self.catalog = catalog
        self._folder = folder
        self._background = background
        self._on_growth = on_growth
        self._described = MemoryCache[Path, Distribution](_DESCRIPTIONS)
        self._downloading = asyncio.Semaphore(_MOST_DOWNLOADS)
        self._unpacking = asyncio.Semaphore(_MOST_UNPACKING)

    async def get(self, name: str, wanted: Wanted, project: Project) -> Distribution | None:
        """None if no index has the name. A pinned version in the cache needs no index."""
        if cached := await self.cached(name, wanted, project):
            return cached
        if not (releases := await self.catalog.releases(name, project)):
            return None
        if not (release := choose(releases, wanted)):
            raise no_such_version(name, releases, wanted)
        return await self.fetch(release, wanted.python_version, project)

    async def cached(self, name: str, wanted: Wanted, project: Project) -> Distribution | None:
        found = (
            await self._load(await self._entry(name, pin, project)) if (pin := wanted.pin) else None
        )
        return found if found and wanted.is_met_exactly_by(Version(found.version)) else None

    async def fetch(self, release: Release, python_version: str, project: Project) -> Distribution:
        entry = await self._entry(release.name, release.version, project)
        file = release.file_for(python_version or project.python_version)
        found = await self._load(entry) or await self._background.join(
            f"python download {entry.name}", lambda: self._download(release, file, entry)
        )
        return replace(found, notes=_notes(release))

    async def requires(self, release: Release, project: Project) -> tuple[str, ...]:
        """Most indexes serve a wheel's metadata by itself, which saves downloading it."""
        file = release.files[0]
        if file.is_wheel and not file.url.startswith("file:"):
            connection = await self.catalog.connection()
            with suppress(RefdeskError):
                async with connection.get(f"{file.url}.metadata", {}) as response:
                    text = (await read_at_most(response, MAX_FILE_BYTES)).decode(errors="replace")
                blank = Distribution("", "", Path(), (), "index")
                if (found := await asyncio.to_thread(described, blank, text)).name:
                    return found.requires
        return (await self.fetch(release, "", project)).requires

    async def _entry(self, name: str, version: Version, project: Project) -> Path:
        origin = await self.catalog.origin_of(name, project)
        return self._folder / _KIND / f"{name}-{canonicalize_version(version)[:60]}-{origin}"

    async def _load(self, entry: Path) -> Distribution | None:
        if not cache.touch(entry):
            return None
        if found := self._described.get(entry) or await asyncio.to_thread(_read_record, entry):
            self._described[entry] = found
        return found

    async def _download(self, release: Release, file: File, entry: Path) -> Distribution:
        async with self._downloading:
            with cache.explaining_failures(self._folder, file.filename):
                draft = await asyncio.to_thread(cache.new_draft, entry)
                try:
                    if file.url.startswith("file:"):
                        archive = path_of(file.url)
                    else:
                        archive = draft / "archive"
                        await download(await self.catalog.connection(), file, archive)
                    async with self._unpacking:
                        found = await in_thread(_store, release, file, archive, draft, entry)
                finally:
                    await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
        self._on_growth()
        self._described[entry] = found
        return found


def _store(release: Release, file: File, archive: Path, draft: Path, entry: Path) -> Distribution:
    unpacked, finished = draft / "unpacked", draft / "finished"
    unpack(archive, file.filename, unpacked)
    finished.mkdir()
    blank = Distribution(release.name, "", finished / _ROOT, (), "index")
    found = (arrange_wheel if file.is_wheel else arrange_source)(unpacked, blank)
    # The index's name and version count, lest an archive pass itself off as another.
    name = found.name if canonicalize_name(found.name) == release.name else release.name
    version, notes = str(release.version), _notes(release)
    found = replace(found, name=name, version=version, root=entry / _ROOT, notes=notes)
    # Text that a build script spells with escapes may be no valid Unicode.
    record = json.dumps(_RECORD.dump_python(found), default=str, ensure_ascii=False)
    cache.publish(finished, entry, content := record.encode(errors="replace"))
    return _RECORD.validate_json(content)


def _read_record(entry: Path) -> Distribution | None:
    with suppress(OSError, ValidationError):
        found = _RECORD.validate_json((entry / cache.RECORD).read_bytes())
        if (entry / _ROOT).is_dir():
            return replace(found, root=entry / _ROOT)
    with suppress(OSError):
        (entry / cache.RECORD).unlink()
    return None


def _notes(release: Release) -> tuple[str, ...]:
    if release.yanked is None:
        return ()
    reason = " ".join(release.yanked.split())[:300].rstrip(".").encode(errors="replace").decode()
    return (f"{release.name} {release.version} was yanked{f': {reason}' if reason else ''}.",)
