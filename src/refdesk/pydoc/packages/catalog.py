"""Asks the configured indexes which releases a distribution has."""

import asyncio
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from refdesk.apis.background import Background
from refdesk.apis.memory_cache import RELEASE_LISTS, Limit, MemoryCache
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.build_settings import MALFORMED
from refdesk.pydoc.packages.connection import Connection, is_absent, read_at_most
from refdesk.pydoc.packages.import_names import is_distribution_name
from refdesk.pydoc.packages.index_settings import IndexSettings, read_index_settings
from refdesk.pydoc.packages.model import Index, Project
from refdesk.pydoc.packages.releases import (
    File,
    Release,
    files_in_html,
    files_in_json,
    releases_of,
)

_ACCEPT = (
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, "
    "text/html;q=0.1"
)
_MAX_PAGE_BYTES = 50_000_000
_LISTED_FILES = Limit(60_000, RELEASE_LISTS.seconds)
# Short, so that what has just been published is soon found.
_ABSENT_NAMES = Limit(1000, seconds=60)

_Key = tuple[str, tuple[Index, ...]]


class Catalog:
    def __init__(self, variables: Mapping[str, str], background: Background) -> None:
        self._variables = variables
        self._background = background
        self._settings: IndexSettings | None = None
        self._connection: Connection | None = None
        self._releases = MemoryCache[_Key, tuple[Release, ...]](
            _LISTED_FILES, lambda releases: sum(len(release.files) for release in releases)
        )
        self._absent = MemoryCache[_Key, tuple[()]](_ABSENT_NAMES)

    async def releases(self, name: str, project: Project) -> tuple[Release, ...]:
        """Oldest first, and none if no index has the normalised name."""
        key = name, await self._indexes(name, project)
        if (known := self._releases.get(key, self._absent.get(key))) is not None:
            return known
        work = f"python releases {name} {hash(key)}"
        return await self._background.join(work, lambda: self._ask_all(key))

    async def origin_of(self, name: str, project: Project) -> str:
        """A short name for the indexes, which tells apart what different ones call the same."""
        urls = (_without_login(index.url) for index in await self._indexes(name, project))
        return hashlib.sha256(" ".join(urls).encode(errors="replace")).hexdigest()[:12]

    async def connection(self) -> Connection:
        if not self._connection:
            self._connection = await self._background.join("python connection", self._connect)
        return self._connection

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.aclose()

    async def _connect(self) -> Connection:
        self._connection = await asyncio.to_thread(Connection, await self._read_settings())
        return self._connection

    async def _read_settings(self) -> IndexSettings:
        if not self._settings:
            self._settings = await asyncio.to_thread(read_index_settings, self._variables)
        return self._settings

    async def _indexes(self, name: str, project: Project) -> tuple[Index, ...]:
        """Every name that goes to an index, or into the cache, passes here."""
        if not is_distribution_name(name):
            raise RefdeskError(Code.NOT_FOUND, f"{name[:80]!r} is not a distribution's name.")
        if project.is_private(name):
            message = (
                f"{name} is the project's own, or comes from a path, a URL or an index of the "
                "project's, so it is not looked up elsewhere. Only a copy in the project or in its "
                "environment is read."
            )
            raise RefdeskError(Code.NOT_FOUND, message)
        return (await self._read_settings()).indexes_for(name, project.indexes)

    async def _ask_all(self, key: _Key) -> tuple[Release, ...]:
        name, indexes = key
        files: list[File] = []
        for index in (index for index in indexes if not index.is_flat):
            if files := await self._files(index, name):
                break
        for index in (index for index in indexes if index.is_flat):
            files = await self._files(index, name) + files
        releases = await asyncio.to_thread(releases_of, name, files)
        if releases:
            self._releases[key] = releases
        elif all(index.is_flat for index in indexes):
            message = (
                f"{name} could not be looked up, because package indexes are off: by PIP_NO_INDEX "
                "or the like, or because the project's index settings cannot be read. Install it "
                "in the project, or correct the settings."
            )
            raise RefdeskError(Code.UNAVAILABLE, message)
        else:
            self._absent[key] = ()
        return releases

    async def _files(self, index: Index, name: str) -> list[File]:
        if index.url.startswith("file:"):
            return await asyncio.to_thread(_files_in_folder, index, name)
        connection = await self.connection()
        address = connection.register(index.url) + f"/{name}/" * (not index.is_flat)
        async with connection.get(address, {"accept": _ACCEPT}, may_be_absent=True) as response:
            if is_absent(response):
                return []
            page = await read_at_most(response, _MAX_PAGE_BYTES)
        is_json = "json" in response.headers.get("content-type", "")
        try:
            read = files_in_json if is_json else files_in_html
            files = await asyncio.to_thread(read, page, str(response.url))
            # A login form or a gateway's error page must not pass for an absent name.
            if not (is_json or index.is_flat or _is_about(name, page)):
                raise ValueError("not a project's page")
        except (*MALFORMED, AssertionError):
            message = (
                f"The package index at {response.url.netloc.decode()} did not answer with a list "
                f"of {name}'s files. Check its URL, which usually ends in /simple."
            )
            raise RefdeskError(Code.UNAVAILABLE, message) from None
        # A page must not make us read this machine's files.
        return [file for file in files if file.url.startswith(("https://", "http://"))]


def path_of(file_url: str) -> Path:
    return Path(url2pathname(urlsplit(file_url).path))


def _files_in_folder(index: Index, name: str) -> list[File]:
    folder = path_of(index.url)
    if not (index.is_flat or folder.is_dir()):
        message = f"The package index {folder} is not a folder. Check the index settings."
        raise RefdeskError(Code.UNAVAILABLE, message)
    paths = (folder if index.is_flat else folder / name).glob("*")
    return [File(path.name, path.as_uri()) for path in paths if path.is_file()]


def _is_about(name: str, page: bytes) -> bool:
    spelling = "[-_.]+".join(name.split("-"))
    return bool(re.search(rf"{spelling}-v?\d|links for".encode(), page, re.I))


def _without_login(url: str) -> str:
    return re.sub(r"//[^/]*@", "//", url)
