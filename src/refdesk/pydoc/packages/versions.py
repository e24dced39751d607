"""Chooses among the releases of a distribution."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.markers import pinned_version, supports
from refdesk.pydoc.packages.releases import Release

ANY = SpecifierSet()
_NEAR_VERSIONS = 3


@dataclass(frozen=True)
class Wanted:
    """The versions that will do."""

    specifier: SpecifierSet = ANY
    # Set for 2.2, which means the release of exactly that spelling, else the newest 2.2.x.
    series: Version | None = None
    # Releases that need a newer Python than this are taken only if there is no other.
    python_version: str = ""

    @property
    def pin(self) -> Version | None:
        """The version that needs no list of releases to be chosen, if it is in the cache."""
        return self.series or version_from(pinned_version(self.specifier))

    def is_met_exactly_by(self, version: Version) -> bool:
        if self.series:
            return str(version) == str(self.series)
        return self.specifier.contains(version, prereleases=True)


def parse_wanted(text: str) -> Wanted:
    text = text.strip().lower()
    if text in ("", "latest"):
        return Wanted()
    plain = re.sub(r"\.x$", ".*", text.removeprefix("v"))
    try:
        if len(text) > 200:
            raise InvalidSpecifier
        if re.fullmatch(r"\d+(\.\d+)?", plain):
            return Wanted(SpecifierSet(f"=={plain}.*"), Version(plain))
        return Wanted(SpecifierSet(f"=={plain}" if plain[:1].isdigit() else text))
    except InvalidSpecifier:
        message = f"The version must look like 2.2.3, 2.2, >=2,<3 or latest, not {text[:50]!r}."
        raise RefdeskError(Code.TOOL_ERROR, message) from None


def version_from(text: str) -> Version | None:
    try:
        return Version(text)
    except ValueError:
        return None


def allows(specifier: SpecifierSet, version: str) -> bool:
    parsed = version_from(version)
    return not specifier or (parsed is not None and specifier.contains(parsed, prereleases=True))


def choose(releases: Sequence[Release], wanted: Wanted) -> Release | None:
    """The newest that will do. A pre-release is a last resort, and a yanked one must be pinned."""
    if wanted.series:
        for release in releases:
            if wanted.is_met_exactly_by(release.version):
                return release
    is_pinned = bool(pinned_version(wanted.specifier))
    best, best_faults = None, (True, True, True)
    for release in reversed(releases):
        is_yanked = release.yanked is not None
        if (is_pinned or not is_yanked) and wanted.specifier.contains(release.version, True):
            too_new = not supports(release.requires_python, wanted.python_version)
            faults = is_yanked, release.version.is_prerelease, too_new
            if not any(faults):
                return release
            if best is None or faults < best_faults:
                best, best_faults = release, faults
    return best


def finals(releases: Sequence[Release]) -> list[Release]:
    return [each for each in releases if each.yanked is None and not each.version.is_prerelease]


def no_such_version(name: str, releases: Sequence[Release], wanted: Wanted) -> RefdeskError:
    versions = [release.version for release in finals(releases) or releases]
    named = (version_from(each.version.removesuffix(".*")) for each in wanted.specifier)
    place = bisect.bisect(versions, next(filter(None, named), versions[-1]))
    near = list(map(str, versions[max(0, place - _NEAR_VERSIONS) : place + _NEAR_VERSIONS]))
    asked = wanted.pin or (
        f"that matches {wanted.specifier}" if wanted.specifier else "that is not yanked"
    )
    message = (
        f"{name} has no release {asked} on the package index. The nearest are {', '.join(near)}, "
        f"and the latest is {versions[-1]}."
    )
    return RefdeskError(Code.NOT_FOUND, message, {"versions": near})
