"""Decides which requirements and releases apply to CPython of some version on Linux."""

import functools
from collections.abc import Iterable

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from refdesk.pydoc.programs import LATEST_PYTHON, minor_of

_LONGEST_REQUIREMENT_CHARS = 2000
_NEWEST_MINOR = 30


@functools.lru_cache(20_000)
def requirement_from(text: str) -> Requirement | None:
    """None if it is not valid. The result is shared, so it must not be changed."""
    try:
        return Requirement(text) if len(text) <= _LONGEST_REQUIREMENT_CHARS else None
    except (InvalidRequirement, RecursionError):
        return None


def applies(marker: Marker | None, python_version: str, extra: str = "") -> bool:
    version = python_version or LATEST_PYTHON
    environment = {
        "extra": extra,
        "implementation_name": "cpython",
        "implementation_version": f"{version}.99",
        "os_name": "posix",
        "platform_machine": "x86_64",
        "platform_python_implementation": "CPython",
        "platform_system": "Linux",
        "python_full_version": f"{version}.99",
        "python_version": version,
        "sys_platform": "linux",
    }
    try:
        return marker is None or marker.evaluate(environment)
    except (ValueError, KeyError):
        return False


@functools.lru_cache(2000)
def needed(
    requires: tuple[str, ...], python_version: str, extras: frozenset[str] = frozenset()
) -> tuple[Requirement, ...]:
    return tuple(
        requirement
        for requirement in declared(requires)
        if any(applies(requirement.marker, python_version, extra) for extra in ("", *extras))
    )


def declared(requires: Iterable[str]) -> list[Requirement]:
    return [requirement for text in requires if (requirement := requirement_from(text))]


@functools.lru_cache(1000)
def oldest_python(requires_python: str) -> str:
    """The first version of Python 3 that is allowed, or empty if that cannot be told."""
    try:
        allowed = SpecifierSet(requires_python[:_LONGEST_REQUIREMENT_CHARS])
    except InvalidSpecifier:
        return ""
    minors = range(_NEWEST_MINOR) if allowed else ()
    versions = (f"3.{minor}" for minor in minors)
    return next((each for each in versions if each in allowed or f"{each}.99" in allowed), "")


def supports(requires_python: str, python_version: str) -> bool:
    """An upper bound is ignored: heeding it would choose an old release that declared none."""
    oldest = oldest_python(requires_python)
    return not (oldest and python_version) or minor_of(oldest) <= minor_of(python_version)


def pinned_version(specifier: SpecifierSet) -> str:
    """Empty unless only one version is allowed."""
    pins = (each.version for each in specifier if each.operator in ("==", "==="))
    return next((version for version in pins if not version.endswith("*")), "")
