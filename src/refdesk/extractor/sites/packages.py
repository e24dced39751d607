"""From the addresses that a package names to its documentation."""

import re

from pydantic import BaseModel

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.sites import Documentation
from refdesk.common.urls import normalize_url, route_of
from refdesk.extractor.sites.addresses import split_address
from refdesk.extractor.sites.calls import Calls
from refdesk.extractor.sites.github.addresses import WEB_HOST, Place, place_of
from refdesk.extractor.sites.github.documents import Choice, choices_at, documents

# A package's page on one of these is no site to explore.
_CODE_HOSTS = (WEB_HOST, "gitlab.com", "bitbucket.org", "codeberg.org")
_COMMIT = re.compile(r"[0-9a-f]{40}")


class PackageLinks(BaseModel):
    """`sites` and `repositories` are as the publisher wrote them, the likeliest first."""

    name: str
    version: str
    sites: list[str]
    repositories: list[str]
    folder: str = ""
    commit: str = ""


def specifier_in(site: str, registry: str) -> str | None:
    """What follows `registry:` in `site`, with single spaces. None if `site` starts otherwise."""
    prefix, colon, rest = site.partition(":")
    return " ".join(rest.split()) if colon and prefix.strip().lower() == registry else None


async def documentation_of(
    calls: Calls, package: PackageLinks, own_page: str, has_version: bool
) -> Documentation:
    """The site that the package names, or else its repository's files, or else `own_page`."""
    doubt = f"This documentation may not be that of {package.name} {package.version}."
    registry = split_address(own_page).host
    place = None
    for site in package.sites:
        if (place := place_of(site)) and place.rest[:1] in (["tree"], ["blob"]):
            break
        if url := _site_url(site, registry):
            segments = {segment.removeprefix("v") for segment in split_address(url).segments}
            is_doubtful = has_version and package.version not in segments
            return Documentation(url=url, warnings=(doubt,) * is_doubtful)
        place = None
    place = place or _repository(package)
    warnings: tuple[str, ...] = ()
    if place:
        current, released = _choices(package, place, has_version)
        try:
            found, choice = await documents(calls, place.repository, [*released, *current])
        except RefdeskError as error:
            verdict = "" if error.code is Code.NOT_FOUND else " Try again later for more."
            warnings = (f"Only the package's own page was read. {error.message}{verdict}",)
        else:
            doubts = (doubt,) * (has_version and choice not in released)
            return found.model_copy(update={"warnings": (*found.warnings, *doubts)})
    warnings = warnings or (
        f"{package.name} names no documentation site and no repository on GitHub, "
        "so only its own page was read.",
    )
    return Documentation(url=own_page, pages=(own_page,), warnings=warnings)


def _site_url(site: str, registry: str) -> str:
    host = split_address(site).host
    # Old projects name their own page on PyPI's former host.
    if host in (*_CODE_HOSTS, registry) or host.startswith("pypi."):
        return ""
    try:
        return normalize_url(site) + f"#{route_of(site)}" * bool(route_of(site))
    except ValueError:
        return ""


def _repository(package: PackageLinks) -> Place | None:
    for url in (*package.repositories, *package.sites):
        if place := place_of(url.removeprefix("git+")):
            return place if choices_at(place) else place._replace(rest=[])
    return None


def _choices(
    package: PackageLinks, place: Place, has_version: bool
) -> tuple[list[Choice], list[Choice]]:
    """Where the files are now, and where those of the version may be."""
    ref, folder = choices_at(place)[0] if choices_at(place) else ("", "")
    if package.folder and not f"{folder}/".startswith(f"{package.folder}/"):
        ref, folder = "", package.folder
    # A package's link often outlives the branch that it names.
    current = list(dict.fromkeys([(ref, folder), ("", folder)]))
    if not has_version:
        return current, []
    if _COMMIT.fullmatch(package.commit):
        return current[-1:], [(package.commit, folder)]
    # Where packages share a repository, a bare version may be the tag of another.
    tags = [f"v{package.version}", package.version]
    tags = [f"{package.name}@{package.version}"] if package.folder else tags
    return current[-1:], [(tag, folder) for tag in tags]
