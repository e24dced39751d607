"""Answers a `since`: finds the two versions, and the modules to compare."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.version import InvalidVersion, Version

from refdesk.apis.docs.changes import PackageChanges, report
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.docs.changes import Difference, Differences, record
from refdesk.pydoc.docs.locate import STANDARD, Place, nearest_python, unbuilt_note
from refdesk.pydoc.docs.popularity import mentions
from refdesk.pydoc.docs.survey import Survey, left_out, survey, with_members
from refdesk.pydoc.docs.symbols import unread_note
from refdesk.pydoc.docs.target import parse_version
from refdesk.pydoc.history import alone
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import parse_python_version
from refdesk.pydoc.reader.api import Lookup, Module
from refdesk.pydoc.scope import by_depth, first_homes

_QUOTED_CHARS = 250


async def earlier_place(packages: Packages, place: Place, since: str) -> Place:
    environment = place.library.environment
    if place.distribution is None:
        version, note = nearest_python(parse_python_version(since))
        library = place.library.over(replace(environment, python_version=version))
        earlier = replace(place, library=library, notes=(note,))
    elif place.is_editable:
        message = f"{place.path} is your project's own source, which has no releases to compare."
        raise RefdeskError(Code.TOOL_ERROR, message)
    else:
        old = await packages.find(
            place.distribution.name, parse_version(since), environment.project
        )
        earlier = Place(
            place.library.over(alone(environment, old)), old, place.path, (unbuilt_note(old),)
        )
    with suppress(InvalidVersion):
        if Version(earlier.version) > Version(place.version):
            message = f"{earlier.version} is later than {place.version}. Add @latest to the path."
            raise RefdeskError(Code.TOOL_ERROR, message)
    return earlier


async def changes_page(earlier: Place, place: Place, tops: Sequence[str], found: Lookup) -> str:
    """If `found` is a symbol, only it and its members are compared. Else all below `tops` is."""
    only = found.symbol.name if found.symbol else ""
    old, new = await asyncio.gather(
        *(_one(each, found.module) if only else survey(each, tops) for each in (earlier, place))
    )
    inner = {
        path for path in old.inner | new.inner if _is_inner(path, old) and _is_inner(path, new)
    }
    kept = [path for path in new.modules if path in old.modules and path not in inner]
    differences = Differences()
    batches = with_members(earlier, kept), with_members(place, kept)
    while all(pair := await asyncio.gather(*(anext(each, None) for each in batches))):
        for path, module in (pair[1] or {}).items():
            if before := (pair[0] or {}).get(path):
                await asyncio.to_thread(differences.add, before, module, only)

    changes = {path: PackageChanges(path) for path in kept}
    moved = first_homes(new.modules.values())
    for difference in differences:
        remark = await _removal(place, difference, moved) if difference.kind == "removed" else ""
        if remark is not None:
            record(changes[difference.path], difference, remark)
    readme = earlier.distribution.readme if earlier.distribution else ""
    uses = await asyncio.to_thread(mentions, [*old.modules.values(), *new.modules.values()], readme)
    for path, each in changes.items():
        if new.modules[path].deprecated and not old.modules[path].deprecated:
            each.add("deprecated", "", f"- The whole module: {new.modules[path].deprecated}")
        each.uses = {
            name: (1 + min(uses[part] for part in name.split("."))) / 8 ** path.count(".")
            for _, name, _ in each.changes
        }
    gone = _whole_modules(old, new, "This module was removed.")
    came = _whole_modules(new, old, "This module is new.")
    ranked = sorted([*changes.values(), *gone], key=lambda each: by_depth(each.path))
    place = place.noting(
        new.unread_note,
        left_out("as the workings of modules above them", sorted(inner, key=by_depth)),
        unread_note(old.missing + new.missing),
        *earlier.notes,
    )
    title = f"Changes in {place.path or STANDARD} after {earlier.version}"
    return place.page(title, *report([*ranked, *came], "module"))


async def _one(place: Place, path: str) -> Survey:
    reading = await place.library.read([path], members=False)
    modules = {module.path: module for module in reading.modules}
    return Survey({}, modules or {path: Module(path=path, name="")}, set(), reading.missing)


def _is_inner(path: str, surveyed: Survey) -> bool:
    return path in surveyed.inner or path not in surveyed.modules


async def _removal(place: Place, difference: Difference, moved: dict[str, list[str]]) -> str | None:
    """What there is to say of a name that is no longer listed, or None if it is still there."""
    symbol = difference.symbol
    now = await place.library.probe(f"{difference.path}.{symbol.name}")
    if not now.rest:
        return None
    if now.notice:
        return f'the package says: "{now.notice[:_QUOTED_CHARS]}"'
    if symbol.kind in ("func", "type") and len(homes := moved.get(symbol.name, [])) == 1:
        return f"see {homes[0]}.{symbol.name}"
    said = " ".join(symbol.deprecated.split())[:_QUOTED_CHARS]
    return said and f'it was deprecated: "{said}"'


def _whole_modules(having: Survey, lacking: Survey, fate: str) -> list[PackageChanges]:
    """A package stands for the modules in it."""
    paths = having.entries.keys() - lacking.entries.keys() - having.inner
    tops = sorted((path for path in paths if path.rpartition(".")[0] not in paths), key=by_depth)
    return [PackageChanges(path, f"{fate} {having.entries[path].summary}".strip()) for path in tops]
