"""Answers a `since`: finds the two versions, and the modules to compare."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from textwrap import shorten

from packaging.version import InvalidVersion, Version

from refdesk.apis.docs.changes import Change, Kind, PackageChanges, report
from refdesk.apis.review.findings import some
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.absence import may_be_served
from refdesk.pydoc.docs.changes import MARKS, STUB_ONLY, Difference, Differences, record
from refdesk.pydoc.docs.locate import STANDARD, Place, nearest_python, unbuilt_note
from refdesk.pydoc.docs.popularity import Mentions, is_everyday
from refdesk.pydoc.docs.survey import TOO_MUCH, Survey, left_out, survey, with_members
from refdesk.pydoc.docs.symbols import unread_note
from refdesk.pydoc.docs.target import parse_version
from refdesk.pydoc.history import alone
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import PYTHON_VERSIONS, parse_python_version
from refdesk.pydoc.reader.api import Lookup, Module, ModuleEntry
from refdesk.pydoc.scope import by_depth

_QUOTED_CHARS = 250
_BY_STUBS = (
    "This compares the stubs of each version's newest patch release. They may lack a deprecation, "
    "or drop a deprecated name that still exists."
)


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
    old = new = Survey({found.module: ModuleEntry(path=found.module)}, [found.module])
    if not only:
        old, new = await asyncio.gather(survey(earlier, tops), survey(place, tops))
    in_both = set(old.chosen) & set(new.chosen)
    inner = old.inner & new.inner
    kept = sorted(in_both - inner, key=by_depth)
    differences, missing = Differences(only, _pythons_after(earlier, place)), set[str]()
    undeclared: set[str] = set()
    uses = Mentions(earlier.distribution.readme if earlier.distribution else "")
    batches = with_members(earlier.library, kept), with_members(place.library, kept)
    while True:
        before, after = await asyncio.gather(anext(batches[0], None), anext(batches[1], None))
        if not (before and after):
            break
        missing.update(before.missing, after.missing)
        were = {module.path: module for module in before.modules}
        for module in after.modules:
            was = were.get(module.path) or Module(path=module.path, name=module.name)
            if not was.symbols and was.is_open and module.symbols:
                undeclared.add(module.path)
                continue
            await asyncio.to_thread(differences.add, was, module)
            await asyncio.to_thread(uses.add(was).add, module)

    changes = await _by_module(place, differences, new)
    for path, each in changes.items():
        weight = 1 / 4 ** path.count(".") if place.distribution else 10 ** is_everyday(path)
        each.uses = {
            change.name: weight * uses.of(change.name) * _harm(change)
            for change in each.changes
            if change.name
        }
    lines = "".join(each.line for part in changes.values() for each in part.changes)
    gone = _whole_modules(old, new, "This module was removed.")
    came = _whole_modules(new, old, "This module is new.")
    ranked = sorted([*changes.values(), *gone], key=lambda each: by_depth(each.path))
    if not place.distribution:
        ranked.sort(key=lambda each: not (each.fate or is_everyday(each.path)))
    unread = (old.entries.keys() & new.entries.keys()) - in_both
    place = place.noting(
        left_out(TOO_MUCH, unread),
        left_out("as the workings of modules above them", inner),
        _undeclared_note(earlier, undeclared),
        unread_note(tuple(missing)),
        "" if place.distribution else _BY_STUBS,
        *(f"A line marked {mark} {meaning}." for mark, meaning in MARKS.items() if mark in lines),
        *earlier.notes,
    )
    title = f"Changes in {place.path or STANDARD} after {earlier.version}"
    is_unknown = undeclared and not (lines or gone or came)
    return place.page(title, *([] if is_unknown else report([*ranked, *came], "module")))


def _undeclared_note(earlier: Place, paths: set[str]) -> str:
    names = some(sorted(paths, key=by_depth), 8)
    return f"Not compared, as {earlier.version} has no source or stub of it: {names}." * bool(paths)


def _pythons_after(earlier: Place, place: Place) -> Sequence[str]:
    if place.distribution:
        return ()
    first, last = (PYTHON_VERSIONS.index(each.version) for each in (earlier, place))
    return PYTHON_VERSIONS[first + 1 : last + 1]


def _harm(change: Change) -> float:
    """A name that is gone breaks every use of it, and a changed parameter only some."""
    return 0.3 if STUB_ONLY in change.line else 6 if change.kind == "removed" else 1


async def _by_module(
    place: Place, differences: Differences, new: Survey
) -> dict[str, PackageChanges]:
    changes = {path: PackageChanges(path) for path in new.chosen}
    lifted: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for difference in differences:
        path, name = difference.path, difference.symbol.name
        checked = (
            await _checked(place, difference, new) if difference.kind == "removed" else difference
        )
        above = [home for home in new.homes.get(name, []) if path.startswith(f"{home}.")]
        if checked and checked.kind == "removed" and above:
            lifted[path, above[0]].append(name)
        elif checked:
            record(changes[path], checked)
    # A module that stops passing on hundreds of names would otherwise bury all else.
    for (path, home), names in lifted.items():
        line = f"- No longer declared here, but still in {home}: {', '.join(names)}."
        changes[path].add("removed", "", line)
    return changes


async def _checked(place: Place, removal: Difference, new: Survey) -> Difference | None:
    """What became of a name that is no longer listed. None if it is still there, or may be."""
    symbol = removal.symbol
    now = await place.library.probe(f"{removal.path}.{symbol.name}")
    if not now.rest or now.missing:
        return None
    if now.is_opaque and not (now.notice or symbol.deprecated):
        return removal._replace(detail="no longer declared, though it may be made at run time")
    homes = new.homes.get(symbol.name, []) if symbol.kind in ("func", "type") else []
    if now.notice:
        kind: Kind = "deprecated" if may_be_served(now) else "removed"
        return removal._replace(kind=kind, detail=f"the package says {_quoted(now.notice)}")
    if len(homes) == 1:
        return removal._replace(detail=f"see {homes[0]}.{symbol.name}")
    if symbol.farewell:
        return removal._replace(detail=f"it was deprecated with {_quoted(symbol.farewell)}")
    return removal


def _quoted(text: str) -> str:
    return f'"{shorten(text, _QUOTED_CHARS, placeholder="…").rstrip(".")}"'


def _whole_modules(having: Survey, lacking: Survey, fate: str) -> list[PackageChanges]:
    """A package stands for the modules in it."""
    paths = having.entries.keys() - lacking.entries.keys() - having.inner
    tops = sorted((path for path in paths if path.rpartition(".")[0] not in paths), key=by_depth)
    return [PackageChanges(path, f"{fate} {having.entries[path].summary}".strip()) for path in tops]
