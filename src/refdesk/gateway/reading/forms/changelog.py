"""`1.4.40..1.4.46`: the releases after the first, up to and with the second."""

import re
from collections import Counter
from typing import NamedTuple

from refdesk.common.document import Document
from refdesk.common.errors import Code, RefdeskError
from refdesk.common.releases import VERSION, Release, release_in, release_lines, version_of
from refdesk.common.threads import checkpoint
from refdesk.gateway.reading.sections import Excerpt, Section, named_span
from refdesk.text.headings import encloses

_BOUND = rf"\s*(?:\[?(?:v|version )?({VERSION})(?:\+[\w.]+?)?\]?|head|latest|unreleased)?\s*"
_RANGE = re.compile(rf"#?{_BOUND}(?:\.\.\.?|…){_BOUND}", re.I)
_SUGGESTIONS = 6
_LONGEST_BARE_TITLE_CHARS = 60


class _Entry(NamedTuple):
    release: Release
    start: int
    end: int


def release_range(document: Document, name: str) -> Section | None:
    """None if `name` is no range. Either bound may be left out. Raises `not_found`."""
    if not (asked := _RANGE.fullmatch(name)) or not any(asked.groups()):
        return None
    if any(name == heading.text or name in heading.anchors for heading in document.headings):
        return None
    entries = _entries(document)
    if not entries:
        return None
    ordered = sorted((entry.release for entry in entries), key=lambda release: release.version)
    after, last = asked[1], asked[2] or ordered[-1].name
    warnings = []
    if after and asked[2] and version_of(after) > version_of(last):
        after, last = last, after
        warnings.append(f"The bounds were reversed, and are read as {after}..{last}.")
    low, high = version_of(after) if after else None, version_of(last)
    chosen = [
        x for x in entries if (not low or low < x.release.version) and x.release.version <= high
    ]
    label = f"{after or ''}..{last}"
    if not chosen:
        raise _miss(label, ordered, last)
    warnings += filter(None, (_absence(bound, ordered) for bound in (after, last) if bound))
    if len(subjects := {entry.release.subject for entry in chosen} - {""}) > 1:
        listed = ", ".join(sorted(subjects)[:_SUGGESTIONS])
        warnings.append(f"These releases may be of different products: {listed}.")
    first, *others = _joined(chosen)
    if others:
        warnings.append("What stands between these releases in the page is left out.")
    section = named_span(label, first.start, first.end)
    return section._replace(excerpts=tuple(others), warnings=tuple(warnings))


def _entries(document: Document) -> list[_Entry]:
    headed = _headed_entries(document)
    if len(headed) > 1:
        return headed
    lines = release_lines(document.text)
    ends = [*(offset for offset, _ in lines[1:]), len(document.text)]
    releases = (
        (release_in(line), start, end) for (start, line), end in zip(lines, ends, strict=False)
    )
    plain = [_Entry(release, start, end) for release, start, end in releases if release]
    return plain if len(plain) > len(headed) else headed


def _headed_entries(document: Document) -> list[_Entry]:
    """A release may be under another, as patches are in many generated changelogs."""
    headings = document.headings
    releases = [release_in(heading.text) for heading in headings]
    subjects = Counter(release.subject for release in releases if release)
    usual = max(subjects, key=subjects.__getitem__, default="")
    entries: list[_Entry] = []
    current = None
    for heading, release in zip(headings, releases, strict=True):
        checkpoint()
        if current and encloses(current, heading):
            # Such as "Upgrade to OpenSSL 3.0" in the notes of a release.
            is_release = entries[-1].release.subject == usual and not entries[-1].release.goes_on
            if (
                not release
                or release.subject not in ("", usual)
                or (is_release and release.goes_on)
            ):
                continue
            # Such as "1.4 Changelog" above the releases of that series.
            outer = entries[-1].release
            is_series = release.name.startswith(f"{outer.name}.") or outer.subject != usual
            has_notes = heading.offset - current.offset > _LONGEST_BARE_TITLE_CHARS
            if is_series and (current is headings[0] or not has_notes):
                entries.pop()
                current = None
        if current:
            entries[-1] = entries[-1]._replace(end=heading.offset)
        current = heading if release else None
        if release:
            entries.append(_Entry(release, heading.offset, len(document.text)))
    return entries


def _joined(entries: list[_Entry]) -> list[Excerpt]:
    excerpts: list[Excerpt] = []
    for entry in entries:
        if excerpts and excerpts[-1].end == entry.start:
            excerpts[-1] = excerpts[-1]._replace(end=entry.end)
        else:
            excerpts.append(Excerpt(entry.release.name, entry.start, entry.end))
    return excerpts


def _absence(bound: str, ordered: list[Release]) -> str:
    version = version_of(bound)
    older = [release.name for release in ordered if release.version < version]
    newer = [release.name for release in ordered if release.version > version]
    if len(older) + len(newer) < len(ordered):
        return ""
    if older and newer:
        return f"The page has no release {bound}. It goes from {older[-1]} to {newer[0]}."
    edge = f"newest is {older[-1]}" if older else f"oldest is {newer[0]}"
    return f"The page has no release {bound}. Its {edge}, so it may cover only part of the range."


def _miss(label: str, ordered: list[Release], last: str) -> RefdeskError:
    place = sum(release.version < version_of(last) for release in ordered)
    start = max(min(place - _SUGGESTIONS // 2, len(ordered) - _SUGGESTIONS), 0)
    nearest = [release.name for release in ordered[start : start + _SUGGESTIONS]]
    return RefdeskError(
        Code.NOT_FOUND,
        f"The page has no release in {label}, which leaves out its first bound. Its releases run "
        f"from {ordered[0].name} to {ordered[-1].name}. The nearest are {', '.join(nearest)}.",
        {"suggestions": nearest},
    )
