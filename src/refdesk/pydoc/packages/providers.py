"""Finds the distribution behind a name: in the project first, and then on the indexes."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from packaging.utils import canonicalize_name

from refdesk.apis.suggestions import misspelt, not_found
from refdesk.common.errors import Code, RefdeskError
from refdesk.pydoc.packages.downloads import Downloads
from refdesk.pydoc.packages.import_names import (
    KNOWN_NAMES,
    guesses,
    known_providers,
    likely_among,
)
from refdesk.pydoc.packages.model import Distribution, Project
from refdesk.pydoc.packages.modules import provider_among
from refdesk.pydoc.packages.versions import ANY, Wanted

# The last resort is to look into all that the project requires, which must not take long.
_MOST_REQUIREMENTS_OPENED = 30
_OPENING_SECONDS = 5


def in_project(dotted: str, project: Project, any_case: bool = False) -> Distribution | None:
    """The project's own code, or what is installed, that provides an import."""
    own = provider_among(dotted, project.own, any_case)
    if own and canonicalize_name(dotted.partition(".")[0]) in project.own_names:
        return own
    return provider_among(dotted, project.installed.values(), any_case) or (
        own if "." in dotted else None
    )


def named_in_project(name: str, project: Project) -> Distribution | None:
    """The one whose own name is `name`, or the beginning of it, as in PyYAML.safe_load."""
    named = dict(project.installed)
    for each in reversed(project.own):
        if (own := canonicalize_name(each.name)) in project.own_names:
            named[own] = each
    return next((named[each] for each in _beginnings(name) if each in named), None)


def required(name: str, project: Project, python_version: str) -> Wanted:
    requirement = project.requirements.get(name)
    return Wanted(requirement.specifier if requirement else ANY, None, python_version)


async def on_index(
    downloads: Downloads, dotted: str, wanted: Wanted | None, project: Project, python_version: str
) -> Distribution:
    """The one that provides `dotted`, else the one of that name, which may provide other modules.

    Without `wanted`, the version is one that the project's requirements allow.
    """

    def version_of(name: str) -> Wanted:
        return wanted or required(name, project, python_version)

    def provides(found: Distribution) -> bool:
        return not is_import or bool(provider_among(dotted, [found], any_case=True))

    namesake, failure = None, None
    is_import = all(part.isidentifier() for part in dotted.split("."))
    candidates = _candidates(dotted, project) if is_import else _beginnings(dotted)
    for name in candidates:
        is_meant = name in (*known_providers(dotted), canonicalize_name(dotted))
        try:
            found = await downloads.get(name, version_of(name), project)
        except RefdeskError as error:
            # To go on could end at a stranger's distribution that has a module of the same name.
            if project.is_private(name) or name in known_providers(dotted):
                raise
            if error.code in (Code.UNREACHABLE, Code.UNAVAILABLE):
                for other in (each for each in candidates if not project.is_private(each)):
                    found = await downloads.cached(other, version_of(other), project)
                    if found and (provides(found) or other in _beginnings(dotted)):
                        return found
                raise
            if is_meant or (not failure and name in guesses(dotted)):
                failure = error
            continue
        if found and provides(found):
            return found
        if found and name in _beginnings(dotted):
            namesake = found if is_meant else namesake or found
    if not (namesake or failure or wanted) and is_import:
        namesake = await _among_requirements(downloads, dotted, project, python_version)
    if namesake:
        return namesake
    raise failure or _unknown(dotted, project)


def explained(found: Distribution, project: Project, latest: str) -> Distribution:
    """With a note on why this version was chosen for a caller who named none."""
    requirement = project.requirements.get(canonicalize_name(found.name))
    notes = []
    if found.origin == "project":
        notes.append("This is read from the project's source.")
    elif found.origin == "environment":
        notes.append("This is the version that your project uses.")
    elif requirement and requirement.specifier:
        notes.append(f"This is the version that your project requires ({requirement.specifier}).")
    elif latest and latest != found.version:
        notes.append(
            f"This is the newest version for your project's Python {project.python_version}. "
            f"The latest, {latest}, needs a newer Python."
        )
    if found.origin == "index" and project.installed:
        notes.append("It is not installed in your project's environment.")
    return replace(found, notes=(*notes, *found.notes))


def _candidates(dotted: str, project: Project) -> list[str]:
    top = canonicalize_name(dotted.partition(".")[0])
    if project.is_private(top):
        return [top]
    guessed = guesses(dotted)
    absent = {*project.requirements, *project.unlisted} - project.installed.keys()
    likely = likely_among(dotted, absent - project.own_names)
    likely = [name for name in likely if not project.is_private(name) or _is_alias(name, dotted)]
    return list(dict.fromkeys(likely + guessed))


def _is_alias(name: str, dotted: str) -> bool:
    """A private acme-sdk may well provide acme, but acme-requests is not requests."""
    is_public = dotted.partition(".")[0] in KNOWN_NAMES
    return not is_public or name in (*known_providers(dotted), *guesses(dotted))


def _beginnings(dotted: str) -> list[str]:
    """ruamel.yaml.YAML may begin with a name that has a dot. The longest comes first."""
    parts = dotted.split(".")[:3]
    counts = range(len(parts), 0, -1)
    return [canonicalize_name(".".join(parts[:count])) for count in counts]


async def _among_requirements(
    downloads: Downloads, dotted: str, project: Project, python_version: str
) -> Distribution | None:
    names = [name for name in project.requirements if name not in project.installed]
    if len(names) > _MOST_REQUIREMENTS_OPENED:
        return None
    opened: list[Distribution] = []

    async def open_one(name: str) -> None:
        with suppress(RefdeskError):
            if found := await downloads.get(name, required(name, project, python_version), project):
                opened.append(found)

    with suppress(TimeoutError):
        async with asyncio.timeout(_OPENING_SECONDS):
            await asyncio.gather(*map(open_one, names))
    return provider_among(dotted, opened, any_case=True)


def _unknown(dotted: str, project: Project) -> RefdeskError:
    top = dotted.partition(".")[0]
    if former := known_providers(dotted):
        message = f"{top} is known to come with {former[0]}, but no release at hand has it."
        return not_found(message, [], f"Name a version that does, as in {top}@VERSION.")
    near = misspelt(top, _known_names(project), most_edits=1 + (len(top) > 6))
    return not_found(
        f"No distribution on the package index is named {dotted} or is known to provide it.",
        [name for name in near if name.lower() != top.lower()][:5],
        "Check the spelling, or give the name by which it is installed.",
    )


def _known_names(project: Project) -> Iterable[str]:
    distributions = (*project.own, *project.installed.values())
    modules = (module for each in distributions for module in each.modules[:3])
    return dict.fromkeys((*modules, *project.installed, *project.requirements, *KNOWN_NAMES))
