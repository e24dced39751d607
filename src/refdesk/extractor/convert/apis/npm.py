"""Write an npm package, and read the addresses that it names."""

import re
from urllib.parse import quote

from turbohtml import Element

from refdesk.common.document import Document, Metadata
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert.apis.bodies import (
    drop_relative_links,
    from_markdown,
    resolve_in_repository,
)
from refdesk.extractor.convert.apis.markup import bullets, element, facts, finish, literal
from refdesk.extractor.convert.apis.replies import Json, Replies, day, mapping, optional, string
from refdesk.extractor.convert.apis.versions import Published, find_version, version_list

# package.json allows `owner/name`, `github:owner/name` and each of git's own forms.
_ON_GITHUB = re.compile(
    r"(?:github:|(?:[a-z+]+://)?(?:[^@/]+@)?(?:www\.)?github\.com[:/]|(?![^/]*[:.]))"
    r"([\w-]+/[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/[^/]+/([^#]*)|/)?(?:#.*)?",
    re.I,
)
_DEPENDENCIES = {
    "dependencies": "Dependencies",
    "peerDependencies": "Peer dependencies",
    "optionalDependencies": "Optional dependencies",
}
_NO_README = ("", "ERROR: No README data found!")
# The registry keeps the first 64K of a README.
_LONGEST_README_BYTES = 64_000
_MOST_TAGS = 30


def write(replies: Replies, links: bool, version: str, package_url: str) -> Document:
    package = replies.object("package")
    name, chosen = string(package["name"]), _chosen(package, version, in_series=False)
    manifest, times = package["versions"][chosen], mapping(package.get("time"))
    latest, date = optional(package["dist-tags"], "latest"), day(times.get(chosen))
    versions = {key: _published(key, x, times) for key, x in package["versions"].items()}
    parts, warnings = [], []
    if versions[chosen].mark:
        notice = element("b", "This version is deprecated.")
        parts.append(element("p", notice, " ", versions[chosen].reason))
        warnings.append("This version is deprecated. The top of the page gives the reason.")
    repository, folder = _repository(manifest)
    engines = mapping(manifest.get("engines"))
    about = facts(
        ("Published", date),
        ("Latest version", latest * (latest != chosen)),
        ("Engines", ", ".join(f"{string(x)} {optional(engines[x])}" for x in engines)),
        ("Module type", optional(manifest.get("type"))),
        ("Types", optional(manifest.get("types") or manifest.get("typings"))),
        ("License", optional(manifest.get("license"), "type")),
        ("Homepage", literal(optional(manifest.get("homepage")))),
        ("Repository", literal(repository or optional(manifest.get("repository"), "url"))),
        ("Folder", literal(folder)),
        ("Issues", literal(optional(manifest.get("bugs"), "url"))),
    )
    parts += [element("p", optional(manifest.get("description"))), about, *_requirements(manifest)]
    own, shared = optional(manifest.get("readme")), optional(package.get("readme"))
    readme = shared if own in _NO_README else own
    if readme in _NO_README:
        warnings.append("The registry gave no README. Look in the repository or on the homepage.")
    else:
        parts += [element("h2", "README", anchor="readme"), _readme(readme, repository, folder)]
        if own in _NO_README and chosen != latest:
            warnings.append(f"The README is the last that was published, and not that of {chosen}.")
        if len(readme.encode()) >= _LONGEST_README_BYTES:
            warnings.append("The registry cuts long READMEs, so this one may lack its end.")
    parts += [*_tags(package), *version_list(list(versions.values()))]
    url = f"{package_url}/{name}" + f"/v/{chosen}" * bool(version)
    return finish(parts, Metadata(f"{name} {chosen}", date=date, url=url), links, warnings)


def links_of(replies: Replies, version: str) -> Json:
    package = replies.object("package")
    chosen = _chosen(package, version, in_series=True)
    manifest = package["versions"][chosen]
    repository, folder = _repository(manifest)
    return {
        "name": string(package["name"]),
        "version": chosen,
        "sites": [optional(manifest.get(key)) for key in ("documentation", "homepage")],
        "repositories": [repository],
        "folder": folder,
        "commit": optional(manifest.get("gitHead")),
    }


def _chosen(package: Json, asked: str, in_series: bool) -> str:
    name = string(package["name"])
    if "unpublished" in mapping(package.get("time")) and not package.get("versions"):
        raise RefdeskError(Code.NOT_FOUND, f"{name} was unpublished from npm.")
    if not asked or asked in package["dist-tags"]:
        return string(package["dist-tags"][asked or "latest"])
    return find_version(name, asked, package["versions"], in_series)


def _published(name: str, manifest: Json, times: Json) -> Published:
    reason = manifest.get("deprecated")
    return Published(
        string(name), day(times.get(name)), "deprecated" * bool(reason), optional(reason)
    )


def _repository(manifest: Json) -> tuple[str, str]:
    """The package's repository, if it is on GitHub, and its folder there."""
    field = manifest.get("repository")
    found = _ON_GITHUB.fullmatch(optional(field, "url")[:500])
    folder = optional(mapping(field).get("directory")) or (found and found[2]) or ""
    folder = "/".join(part for part in folder.split("/") if part not in ("", ".", ".."))
    return (f"https://github.com/{found[1]}" if found else ""), folder


def _requirements(manifest: Json) -> list[Element]:
    parts = []
    peers = mapping(manifest.get("peerDependenciesMeta"))
    for key, title in _DEPENDENCIES.items():
        items = []
        for name, versions in mapping(manifest.get(key)).items():
            is_optional = key == "peerDependencies" and mapping(peers.get(name)).get("optional")
            wanted = element("code", f"{string(name)}@{optional(versions)}")
            items.append(element("span", wanted, " (optional)" * bool(is_optional)))
        parts += [element("h3", title), bullets(items)] * bool(items)
    heading = element("h2", "Requirements", anchor="requirements")
    return [heading, *(parts or [element("p", "It depends on no other package.")])]


def _readme(text: str, repository: str, folder: str) -> Element:
    body = from_markdown(text)
    if repository:
        resolve_in_repository(body, repository, "HEAD", quote(folder))
    else:
        drop_relative_links(body)
    return body


def _tags(package: Json) -> list[Element]:
    tags = [(string(tag), optional(version)) for tag, version in package["dist-tags"].items()]
    more = [element("p", f"Not listed: {len(tags) - _MOST_TAGS} more.")] * (len(tags) > _MOST_TAGS)
    tags.sort(key=lambda tag: tag[0] != "latest")
    return [element("h2", "Tags"), facts(*tags[:_MOST_TAGS]), *more]
