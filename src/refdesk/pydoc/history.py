"""Finds the release in which a name came or went."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from packaging.version import InvalidVersion, Version

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.library import Library
from refdesk.pydoc.packages.model import Distribution, Environment
from refdesk.pydoc.packages.store import Packages
from refdesk.pydoc.programs import PYTHON_VERSIONS
from refdesk.pydoc.reader.api import Lookup

# Each release that is tried is a download, so only some series are: this many back.
_SERIES_BACK = (1, 3, 8, 20)
_MAJORS_BACK = 2


@dataclass(frozen=True)
class Fate:
    """`version` is the first release with the name if `is_added`, and else the first without."""

    library: str
    version: str
    is_added: bool
    # The release next to it, and what the one that has the name says of it.
    version_before: str
    last_word: Lookup

    def is_certain(self, lacking: Lookup) -> bool:
        """A declaration may come or go while the name is there all along, made some other way."""
        symbols = [each for each in (self.last_word.symbol, lacking.symbol) if each]
        if self.is_added:
            is_announced = bool(self.last_word.symbol and self.last_word.symbol.added)
        else:
            is_announced = any(each.deprecated for each in symbols)
        is_hidden = lacking.is_open if self.is_added else lacking.is_opaque
        is_shown = not (is_hidden or any(each.is_stub_only for each in symbols))
        # Nothing can be said of the members of what could not be read.
        is_unread = lacking.is_opaque and bool(lacking.symbol and lacking.symbol.kind != "type")
        return (is_announced or is_shown) and not is_unread


async def standard_fate(library: Library, dotted: str) -> Fate | None:
    environment = library.environment

    async def look_in(version: str) -> Lookup:
        return await library.over(replace(environment, python_version=version)).probe(dotted)

    if environment.python_version not in PYTHON_VERSIONS:
        return None
    now = PYTHON_VERSIONS.index(environment.python_version)
    others = [*range(now + 1, len(PYTHON_VERSIONS)), *reversed(range(now))]
    return await _search("Python", PYTHON_VERSIONS, now, others, look_in)


async def release_fate(
    library: Library, packages: Packages, distribution: Distribution, dotted: str
) -> Fate | None:
    environment = library.environment

    async def look_in(version: str) -> Lookup:
        other = await packages.find(distribution.name, version, environment.project)
        return await library.over(alone(environment, other)).probe(dotted)

    try:
        current = Version(distribution.version)
    except InvalidVersion:
        return None
    published = {Version(each): each for each in await packages.releases(distribution.name)}
    published[current] = distribution.version
    versions = sorted(published)
    now = versions.index(current)
    names = [published[version] for version in versions]
    return await _search(distribution.name, names, now, _worth_trying(versions, now), look_in)


def alone(environment: Environment, distribution: Distribution) -> Environment:
    """Another release, apart from the project's versions of its dependencies, which may not fit."""
    project = replace(environment.project, source_roots=(), installed={}, requirements={})
    return Environment(environment.python_version, project, (distribution,))


def _worth_trying(versions: list[Version], now: int) -> list[int]:
    """The latest release, the last of the major version before, then the last of some series."""
    current = versions[now].release
    series = {each.release[:2]: at for at, each in enumerate(versions[:now])}
    series.pop(current[:2], None)
    majors = {key[0]: at for key, at in series.items() if key[0] != current[0]}
    ends = list(series.values()) or [0]
    earlier = {ends[-min(back, len(ends))] for back in _SERIES_BACK}
    last_majors = list(majors.values())[::-1][:_MAJORS_BACK]
    ranked = (len(versions) - 1, *last_majors[:1], *sorted({*earlier, *last_majors}, reverse=True))
    return [at for at in dict.fromkeys(ranked) if at != now]


def _next_between(versions: Sequence[str], one: int, other: int) -> int:
    """Names mostly come and go with a major version or a series, so those edges are tried first."""
    low, high = sorted((one, other))
    numbers = {at: Version(versions[at]).release for at in range(low, high + 1)}

    def likelihood(at: int) -> tuple[bool, bool, int]:
        before, after = numbers[at - 1], numbers[at + 1]
        return before[:1] != after[:1], before[:2] != after[:2], -abs(2 * at - low - high)

    return max(range(low + 1, high), key=likelihood)


async def _search(
    library: str,
    versions: Sequence[str],
    now: int,
    worth_trying: Sequence[int],
    look_in: Callable[[str], Awaitable[Lookup]],
) -> Fate | None:
    async def holder(at: int) -> Lookup | None:
        found = await look_in(versions[at])
        return None if found.rest else found

    without = [now]
    for having in worth_trying:
        try:
            found = await holder(having)
        except RefdeskError as error:
            if error.code not in (Code.NOT_FOUND, Code.TOO_LARGE, Code.UNSUPPORTED_CONTENT):
                raise
            continue
        if found:
            break
        without.append(having)
    else:
        return None
    lacking = now if having > now else min(at for at in without if at > having)
    while abs(having - lacking) > 1:
        middle = _next_between(versions, having, lacking)
        if nearer := await holder(middle):
            having, found = middle, nearer
        else:
            lacking = middle
    later = max(having, lacking)
    return Fate(library, versions[later], having > now, versions[later - 1], found)
