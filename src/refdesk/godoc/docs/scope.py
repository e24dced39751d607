"""Chooses the packages that a search or a list of changes reads."""

import re
from collections.abc import Iterable, Sequence

from refdesk.godoc.docs.locate import Place
from refdesk.godoc.docs.popularity import package_uses
from refdesk.godoc.packages.api import PackageEntry, Usage

# Time and memory follow the size of the source. This much takes about half a minute.
MAX_SOURCE_BYTES = 50_000_000
TOO_LARGE = "because the module is too large"
# v2, v1.26.0 and v1beta1, as a folder's name.
_VERSION = re.compile(r"(?<=/)v(\d{1,9}(?:\.\d{1,9})*)(?:(alpha|beta)(\d{0,9}))?(?=/|$)")


def listed_entries(place: Place) -> list[PackageEntry]:
    """Leaves out what a caller could not import, unless it was named or is the project's own."""
    return [
        entry
        for entry in place.entries
        if entry.is_public or entry.path == place.path or place.module.is_editable
    ]


def newest_versions(entries: Iterable[PackageEntry], below: str) -> list[PackageEntry]:
    """Of packages whose paths differ only in a version, keeps the newest stable one."""
    by_age = sorted(entries, key=lambda entry: _age(entry.path.removeprefix(below)))
    newest = {_VERSION.sub("*", entry.path.removeprefix(below)): entry for entry in by_age}
    return sorted(newest.values(), key=lambda entry: entry.path)


def by_use(entries: Iterable[PackageEntry], usage: Usage, home: str) -> list[PackageEntry]:
    return sorted(entries, key=lambda entry: (entry.path != home, -package_uses(usage, entry.path)))


def within_budget(
    entries: Sequence[PackageEntry], usage: Usage, home: str, query: str = ""
) -> list[PackageEntry]:
    """The most used packages that fit, and of equals the smaller. The first always fits.

    Room is made for a package whose folder the `query` names.
    """
    ranked = by_use(sorted(entries, key=lambda entry: entry.source_bytes), usage, home)
    usual = _fitting(ranked)
    words = set(re.findall(r"\w+", query.lower()))
    named = [each for each in ranked if words & set(each.path.removeprefix(home).split("/"))]
    # Most questions keep the usual choice, for which an index may be at hand.
    return usual if set(named) <= set(usual) else _fitting(dict.fromkeys([*named, *ranked]))


def _fitting(entries: Iterable[PackageEntry]) -> list[PackageEntry]:
    chosen: list[PackageEntry] = []
    total_bytes = 0
    for entry in entries:
        if not chosen or total_bytes + entry.source_bytes <= MAX_SOURCE_BYTES:
            chosen.append(entry)
            total_bytes += entry.source_bytes
    return chosen


def left_out(reason: str, entries: Iterable[PackageEntry], kept: Iterable[PackageEntry]) -> str:
    """A note on the packages that were not read. It is empty when all were."""
    paths = sorted({entry.path for entry in entries} - {entry.path for entry in kept})
    if not paths:
        return ""
    more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
    return f"Left out {reason}: {paths[0]}{more}. To cover one, give it as package_path."


def _age(path: str) -> list[tuple[bool, list[int], str, int]]:
    return [
        (not stage, [int(number) for number in numbers.split(".")], stage, int(step or 0))
        for numbers, stage, step in _VERSION.findall(path)
    ]
