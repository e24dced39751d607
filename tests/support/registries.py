"""Stand-ins for the JSON of PyPI and of npm's registry, for `NamedHosts`.

PyPI's follows real replies. npm's follows real replies and, for READMEs, the registry's
"Package Metadata" document.
"""

import re
from urllib.parse import unquote

from refdesk.extractor.sites import npm, pypi
from tests.support.origin import Reply

PROJECTS, PACKAGES = f"https://{pypi.HOST}/project", f"https://{npm.WEB_HOST}/package"
_INFO = dict.fromkeys(
    ("description_content_type", "docs_url", "home_page", "license", "license_expression")
) | {"project_urls": None, "requires_dist": None, "requires_python": None, "classifiers": []}


class Registries:
    def __init__(self, proxy):
        self._projects, self._packages = {}, {}
        proxy.hosts |= {pypi.HOST: self._pypi, npm.HOST: self._npm}

    def add_project(self, name, versions):
        """`versions` maps each, the latest last, to its `info`. A `yanked_reason` yanks it."""
        self._projects[re.sub(r"[-_.]+", "-", name).lower()] = {
            version: _INFO | {"name": name, "version": version, "description": ""} | info
            for version, info in versions.items()
        }

    def add_package(self, name, versions, **fields):
        """`versions` maps each, the latest last, to its package.json."""
        self._packages[name] = {
            "_id": name,
            "name": name,
            "dist-tags": {"latest": list(versions)[-1]},
            "versions": {x: {"name": name, "version": x} | versions[x] for x in versions},
            "time": dict.fromkeys(("created", "modified", *versions), "2024-01-04T10:00:00.000Z"),
        } | fields

    def _npm(self, request):
        package = self._packages.get(unquote(request.path[1:]))
        return Reply.json(package) if package else Reply.json({"error": "Not found"}, 404)

    def _pypi(self, request):
        asked = re.fullmatch(r"/pypi/([^/]+)(?:/([^/]+))?/json", unquote(request.path))
        versions = self._projects.get(asked[1], {}) if asked else {}
        if not versions or (asked[2] and asked[2] not in versions):
            return Reply.json({"message": "Not Found"}, 404)
        info = versions[asked[2] or list(versions)[-1]]
        reply = {"info": info, "urls": _files(info), "vulnerabilities": []}
        # Only the reply about the whole project lists its versions, and in the order of strings.
        releases = {version: _files(versions[version]) for version in sorted(versions)}
        return Reply.json(reply if asked[2] else reply | {"releases": releases})


def _files(info):
    return [
        {
            "filename": f"{info['name']}-{info['version']}.tar.gz",
            "requires_python": info["requires_python"],
            "upload_time_iso_8601": "2024-01-04T10:00:00.530618Z",
            "yanked": "yanked_reason" in info,
            "yanked_reason": info.get("yanked_reason"),
        }
    ]
