"""Lists the public modules of a package, or of the standard library, without parsing them."""

import os
import re
from collections.abc import Iterator

from refdesk.pydoc.reader import doc_text, files, typeshed
from refdesk.pydoc.reader.api import ModuleEntry, Sources
from refdesk.pydoc.reader.finder import Finder, Location

_UNLISTED = re.compile(r"_.*|tests|test_.*|.*_test|conftest|vendor|vendored|externals?|third_party")
_FIRST_STRING = re.compile(r"""(?:\s|#.*)*+([rRuU]?(?:(?s:"{3}.*?"{3}|'{3}.*?'{3})|".*"|'.*'))""")


def list_entries(sources: Sources, top: str) -> list[ModuleEntry]:
    finder = Finder(sources)
    if top:
        return list(_entries(finder, top, set()))
    names = (name for name in typeshed.standard_names() if not name.startswith("_"))
    standard = (name for name in names if (found := finder.find(name)) and found.is_standard)
    return [entry for name in standard for entry in _entries(finder, name, set())]


def _entries(finder: Finder, module: str, seen: set[str]) -> Iterator[ModuleEntry]:
    location = finder.find(module)
    if not location:
        return
    # A link may lead back to a folder above it.
    folders = tuple(each for each in location.folders if os.path.realpath(each) not in seen)
    if location.folders and not folders:
        return
    seen.update(map(os.path.realpath, folders))
    names = finder.children(folders[:1] if location.is_standard else folders)
    # `django.test` is for its users, but a `test` that holds tests is not.
    if module.endswith(".test") and any(name.startswith("test_") for name in names):
        return
    public = (name for name in names if not _UNLISTED.fullmatch(name))
    below = [entry for name in public for entry in _entries(finder, f"{module}.{name}", seen)]
    if below or not location.is_namespace:
        yield _entry(module, location)
    yield from below


def _entry(module: str, location: Location) -> ModuleEntry:
    summary, size = "", 0
    for path in filter(None, (location.source, location.stub)):
        try:
            source = files.read_bytes(path)
        except OSError:
            continue
        found = _FIRST_STRING.match(source[:100_000].decode("utf-8-sig", "replace"))
        summary = summary or doc_text.summary_of(doc_text.literal(found[1]) if found else "")
        size += len(source)
    return ModuleEntry(path=module, summary=summary, source_bytes=size)
