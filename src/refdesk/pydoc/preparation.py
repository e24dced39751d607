"""Reads and downloads ahead of time what a first lookup and a first review would."""

import asyncio
import re
from contextlib import suppress
from itertools import islice

from refdesk.common.preparation import Step
from refdesk.common.python_folders import python_files_under
from refdesk.pydoc.absence import read_homes
from refdesk.pydoc.docs.survey import with_members
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.import_names import guesses
from refdesk.pydoc.packages.metadata import read_text
from refdesk.pydoc.packages.model import Environment, Project
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import nearest_known
from refdesk.pydoc.reader.client import Reader
from refdesk.pydoc.scope import MAX_SOURCE_BYTES, shallowest

_IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+([A-Za-z_][\w.]*)", re.MULTILINE)
_MOST_FILES = 2000
_DOWNLOAD_SECONDS = 600


async def preparation(packages: Packages, reader: Reader) -> list[Step]:
    project = await packages.project()
    version = nearest_known(project.python_version)
    standard = Library(packages, reader, Environment(version, project)).standard()

    async def download() -> None:
        imports = await asyncio.to_thread(_absent_imports, project)
        await packages.resolve(imports, project, version, _DOWNLOAD_SECONDS)

    async def read_members() -> None:
        paths = [each.path for each in shallowest(await standard.entries(""), MAX_SOURCE_BYTES)]
        async for _ in with_members(standard, paths):
            pass

    downloading = [Step("Downloading the project's imports", download)]
    return [
        *(downloading if project.requirements else []),
        Step("Listing the standard library's names", lambda: read_homes(standard, "")),
        Step("Reading the standard library", read_members),
    ]


def _absent_imports(project: Project) -> set[str]:
    """Those that the project requires and has not installed. No other name goes to an index."""
    assert project.root
    absent = project.requirements.keys() - project.installed.keys()
    files = islice(python_files_under(project.root), _MOST_FILES) if absent else ()
    imports = set()
    for file in files:
        with suppress(OSError):
            imports.update(_IMPORT.findall(read_text(file)))
    return {name for name in imports if absent.intersection(guesses(name)[:1])}
