"""A package on npm."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote

from refdesk.common.errors import Code, RefdeskError
from refdesk.common.sites import Documentation
from refdesk.extractor.pool.supervisor import Conversion
from refdesk.extractor.sites.addresses import split_address
from refdesk.extractor.sites.calls import Api, Calls, Named
from refdesk.extractor.sites.packages import PackageLinks, documentation_of, specifier_in

API_NAME = "npm's registry"
HOST = "registry.npmjs.org"
WEB_HOST = "www.npmjs.com"

# One reply describes every version that was ever published.
_API = Api(HOST, max_bytes=64 * 1024 * 1024)
_PACKAGES = f"https://{WEB_HOST}/package"
_NAME = r"(?:@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*"
_VERSION = r"[\w.+^~*-]{1,100}"
_PATH = re.compile(rf"package/({_NAME})(?:/v/({_VERSION}))?", re.ASCII)
_SPECIFIER = re.compile(rf"({_NAME})(?:(?: ?(?:@|==) ?| )({_VERSION}))?", re.ASCII)
_TABS = ("readme", "versions", "dependencies")


async def page(calls: Calls, url: str) -> Conversion | None:
    package = _package_at(url)
    if not package or split_address(url).query.get("activeTab", "readme") not in _TABS:
        return None
    async with _metadata(calls, package[0]) as replies:
        return await calls.write("npm page", replies, version=package[1], package_url=_PACKAGES)


async def documentation(calls: Calls, site: str) -> Documentation | None:
    if not (package := _package_named(site) or _package_at(site)):
        return None
    name, version = package[0], package[1] * (package[1] != "latest")
    async with _metadata(calls, name) as replies:
        links = await calls.work(PackageLinks, "npm links", replies, version=version)
    own_page = f"{_PACKAGES}/{quote(links.name, '@/')}" + f"/v/{quote(links.version)}" * bool(
        version
    )
    return await documentation_of(calls, links, own_page, bool(version))


def _package_at(url: str) -> tuple[str, str] | None:
    host, segments, query = split_address(url)
    path = _PATH.fullmatch("/".join(segments))
    is_known = f"www.{host}" == WEB_HOST and query.keys() <= {"activeTab"}
    return (path[1], path[2] or "") if path and is_known else None


def _package_named(site: str) -> tuple[str, str] | None:
    if (specifier := specifier_in(site, "npm")) is None:
        return None
    if not (found := _SPECIFIER.fullmatch(specifier)):
        raise RefdeskError(Code.TOOL_ERROR, "Name a package as npm:NAME or npm:NAME@VERSION.")
    return found[1], found[2] or ""


@asynccontextmanager
async def _metadata(calls: Calls, name: str) -> AsyncIterator[Named]:
    # Only old packages have capitals in their names.
    for spelling in dict.fromkeys([name, name.lower()]):
        async with calls.holding(_API, f"/{quote(spelling, '@')}") as reply:
            if reply.status != 404:
                yield [("package", reply.checked())]
                return
    message = f"npm has no public package {name}. Check its spelling and its scope."
    raise RefdeskError(Code.NOT_FOUND, message, {"status": 404})
