"""A project on PyPI."""

import re
from urllib.parse import quote

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.registries import PYPI_HOST
from refdesk.common.sites import Documentation
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.addresses import split_address
from refdesk.extractor.sites.calls import Api, Calls, Reply
from refdesk.extractor.sites.packages import PackageLinks, documentation_of, specifier_in

API_NAME = "PyPI's API"
HOST = PYPI_HOST

_API = Api(HOST, max_bytes=64 * 1024 * 1024)
_PROJECTS = f"https://{HOST}/project"
_NAME = r"[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?"
_VERSION = r"[\w.!+*-]{1,100}"
_PATH = re.compile(rf"(?:project|p)/({_NAME})(?:/({_VERSION}))?", re.I | re.ASCII)
_REQUIREMENT = re.compile(
    rf"({_NAME})(?: ?\[[\w, .-]*\])?(?:(?: ?(?:@|===?) ?|[ /])({_VERSION}))?", re.I | re.ASCII
)


async def page(calls: Calls, url: str) -> Conversion | None:
    if not (project := _project_at(url)):
        return None
    name, version = project
    # The reply about a version lists no others, and the project's describes only the latest.
    release = await calls.get(_API, _path(name, version)) if version else None
    replies = [("release", release.checked())] if release and release.status != 404 else []
    async with calls.holding(_API, _path(name)) as reply:
        replies.append(("project", _found(reply, name)))
        return await calls.write("pypi page", replies, version=version, project_url=_PROJECTS)


async def documentation(calls: Calls, site: str) -> Documentation | None:
    if not (project := _project_named(site) or _project_at(site)):
        return None
    name, version = project
    async with calls.holding(_API, _path(name)) as reply:
        replies = [("project", _found(reply, name))]
        links = await calls.work(PackageLinks, "pypi links", replies, version=version)
    own_page = f"{_PROJECTS}/{quote(links.name)}/" + f"{quote(links.version)}/" * bool(version)
    return await documentation_of(calls, links, own_page, bool(version))


def _project_at(url: str) -> tuple[str, str] | None:
    host, segments, query = split_address(url)
    path = _PATH.fullmatch("/".join(segments))
    return (path[1], path[2] or "") if path and host == HOST and not query else None


def _project_named(site: str) -> tuple[str, str] | None:
    if (specifier := specifier_in(site, "pypi")) is None:
        return None
    if not (found := _REQUIREMENT.fullmatch(specifier)):
        raise RefdeskError(Code.TOOL_ERROR, "Name a project as pypi:NAME or pypi:NAME@VERSION.")
    return found[1], (found[2] or "") * (found[2] != "latest")


def _path(name: str, version: str = "") -> str:
    normalized = re.sub(r"[-_.]+", "-", name).lower()
    return f"/pypi/{normalized}/" + f"{quote(version)}/" * bool(version) + "json"


def _found(reply: Reply, name: str) -> Reply:
    if reply.status == 404:
        advice = "Check its spelling: a project's name may differ from the one that is imported."
        raise RefdeskError(Code.NOT_FOUND, f"PyPI has no project {name}. {advice}", {"status": 404})
    return reply.checked()
