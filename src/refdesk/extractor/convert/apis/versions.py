"""A package's versions: finding the one that was asked for, and listing them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from turbohtml import Element

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.releases import Version, version_of
from refdesk.extractor.convert.apis.markup import bullets, element

_MOST_RELEASES = 1000
_MOST_PRERELEASES = 20
_SUGGESTIONS = 8
_FINAL = re.compile(r"v?(?:\d+!)?\d+(?:\.\d+)*(?:[.-]?post\d*)?(?:\+.*)?")


class Published(NamedTuple):
    """`mark` is "yanked" or "deprecated" for a version that was withdrawn."""

    name: str
    date: str
    mark: str = ""
    reason: str = ""


def find_version(package: str, asked: str, names: Collection[str], in_series: bool) -> str:
    """With `in_series`, `4` may stand for the last release 4.x. Raises `not_found`."""
    bare = asked.lower().removeprefix("v")
    if exact := [name for name in (asked, bare) if name in names]:
        return exact[0]
    finals = sorted(filter(_FINAL.fullmatch, names), key=_order, reverse=True)
    series = re.sub(r"^[\^~]|(?:\.[x*])+$", "", bare)
    found = [x for x in finals if in_series and f"{x}.".startswith(f"{series}.")]
    if _FINAL.fullmatch(bare):
        found += [name for name in finals if _order(name) == _order(bare)]
    if found:
        return found[0]
    newest = finals[:_SUGGESTIONS]
    advice = f"Its newest are {', '.join(newest)}." if newest else "Leave the version out."
    message = f"{package} has no version {asked}. {advice}"
    raise RefdeskError(Code.NOT_FOUND, message, {"suggestions": newest})


def version_list(versions: list[Published]) -> list[Element]:
    """The highest first. Some packages publish a pre-release every night."""
    finals = [x for x in versions if _FINAL.fullmatch(x.name)]
    others = sorted((x for x in versions if not _FINAL.fullmatch(x.name)), key=lambda x: x.date)
    finals.sort(key=lambda x: _order(x.name))
    shown = [*finals[-_MOST_RELEASES:], *others[-_MOST_PRERELEASES:]]
    shown.sort(key=lambda x: _order(x.name), reverse=True)
    left_out = [
        f"{count:,} older {kind}"
        for kind, count in (
            ("releases", len(finals) - _MOST_RELEASES),
            ("pre-releases", len(others) - _MOST_PRERELEASES),
        )
        if count > 0
    ]
    notice = [element("p", f"Not listed: {' and '.join(left_out)}.")] * bool(left_out)
    return [element("h2", "Versions", anchor="history"), *notice, bullets(_lines(shown))]


def _lines(versions: list[Published]) -> Iterator[str]:
    last_reason = ""
    for name, date, mark, reason in versions:
        # A deprecated package has one message on all of its versions.
        why = ", as above" if reason and reason == last_reason else f": {reason}" * bool(reason)
        last_reason = reason
        yield name + f" ({date})" * bool(date) + f", {mark}{why}" * bool(mark)


def _order(name: str) -> tuple[int, Version]:
    epoch, rest = re.findall(r"(?s)^(?:(\d{1,9})!)?(.*)", name[:100])[0]
    return int(epoch or 0), version_of(rest if re.match(r"v?\d+(?:$|[^.]|\.\w)", rest) else "0")
