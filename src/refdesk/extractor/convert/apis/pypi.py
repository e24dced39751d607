"""Write a PyPI project, and read the addresses that it names."""

import re

from turbohtml import Element

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.apis.bodies import drop_relative_links, from_markdown, from_rst
from refdesk.extractor.convert.apis.markup import (
    bullets,
    code_block,
    element,
    facts,
    finish,
    literal,
)
from refdesk.extractor.convert.apis.replies import (
    Json,
    Replies,
    day,
    mapping,
    objects,
    optional,
    string,
)
from refdesk.extractor.convert.apis.versions import Published, find_version, version_list

_EXTRA = re.compile(r"""\s*;\s*extra\s*==\s*["']([^"']+)["']\s*$""")
_SIGN_OF_MARKDOWN = re.compile(r"^```\w|^#{1,3} \w.*\n\r?\n|\]\(https?://", re.M)
_DOCUMENTATION = re.compile(
    r"(?:read ?the ?)?doc(?:s|umentation)?\b|.*\bdoc(?:s|umentation)$", re.I
)
_HOME = re.compile(r"home[-_ ]?(?:page)?|web[-_ ]?site", re.I)
_SOURCE = re.compile(r"source|repo|code$|github", re.I)
_TRACKER = re.compile(r"issue|bug|tracker", re.I)
_LONGEST_LICENCE_CHARS = 80


def write(replies: Replies, links: bool, version: str, project_url: str) -> Document:
    """The reply about the project has all versions, but the details of only the latest."""
    project = replies.object("project")
    name, latest = string(project["info"]["name"]), string(project["info"]["version"])
    versions = {key: _published(key, files) for key, files in project["releases"].items()}
    release = replies.object("release") if replies.has("release") else project
    chosen = string(release["info"]["version"])
    if version and release is project:
        chosen = find_version(name, version, versions, in_series=False)
    published = versions.get(chosen) or _published(chosen, release["urls"])
    files = objects(project["releases"].get(chosen, release["urls"]))
    parts, warnings = [], []
    if published.mark:
        parts.append(element("p", element("b", "This version was yanked."), " ", published.reason))
        warnings.append("This version was yanked, so installers pass over it unless it is pinned.")
    about = [("Released", published.date), ("Latest version", latest * (latest != chosen))]
    if release["info"]["version"] == chosen:
        parts += _details(release, about)
    else:
        pythons = {optional(file.get("requires_python")) for file in files}
        parts.append(
            facts(*about, ("Requires Python", literal(" or ".join(sorted(pythons - {""})))))
        )
        warnings.append("PyPI did not give this version's description, requirements and links.")
    parts += version_list(list(versions.values()))
    parts += [element("h2", "Files", anchor="files"), bullets(string(x["filename"]) for x in files)]
    url = f"{project_url}/{name}/" + f"{chosen}/" * bool(version)
    return finish(
        parts, Metadata(f"{name} {chosen}", date=published.date, url=url), links, warnings
    )


def links_of(replies: Replies, version: str) -> Json:
    """The addresses are those of the latest version, since an older one's are often dead."""
    project = replies.object("project")
    info = project["info"]
    name, chosen = string(info["name"]), string(info["version"])
    if version:
        chosen = find_version(name, version, project["releases"], in_series=True)
    urls = _urls(info)

    def named(test: re.Pattern[str]) -> list[str]:
        # "Docs: Changelog" beside "Docs" is only a part of them.
        labels = sorted(
            filter(test.match, urls), key=lambda x: (x.lower() != "documentation", len(x))
        )
        return [urls[label] for label in labels if not re.search("change|release", label, re.I)]

    trackers = [re.sub(r"/issues\b.*", "", url) for x, url in urls.items() if _TRACKER.search(x)]
    return {
        "name": name,
        "version": chosen,
        "sites": [*named(_DOCUMENTATION), *named(_HOME)],
        "repositories": [*(url for x, url in urls.items() if _SOURCE.search(x)), *trackers],
    }


def _urls(info: Json) -> dict[str, str]:
    urls = {string(x): optional(url) for x, url in mapping(info.get("project_urls")).items()}
    if (home := optional(info.get("home_page"))) not in urls.values():
        urls.setdefault("Homepage", home)
    return {label: url for label, url in urls.items() if url not in ("", "UNKNOWN")}


def _published(name: str, files: object) -> Published:
    uploads = objects(files)
    date = min((day(file["upload_time_iso_8601"]) for file in uploads), default="")
    if uploads and all(file["yanked"] for file in uploads):
        return Published(string(name), date, "yanked", optional(uploads[0].get("yanked_reason")))
    return Published(string(name), date)


def _details(release: Json, about: list[tuple[str, str]]) -> list[Element]:
    info = release["info"]
    classifiers = [string(x).split(" :: ") for x in info.get("classifiers") or ()]
    licence = optional(info.get("license_expression")) or optional(info.get("license"))
    # Many projects put the licence's whole text in this field.
    if not 0 < len(licence) <= _LONGEST_LICENCE_CHARS or licence == "UNKNOWN":
        licence = ", ".join(x[-1] for x in classifiers if x[0] == "License")
    summary = facts(
        *about,
        ("Requires Python", literal(optional(info.get("requires_python")))),
        ("Status", ", ".join(x[-1] for x in classifiers if x[0] == "Development Status")),
        ("License", licence),
        *((label, literal(url)) for label, url in _urls(info).items()),
    )
    return [
        element("p", optional(info.get("summary"))),
        summary,
        *_vulnerabilities(objects(release.get("vulnerabilities", []))),
        element("h2", "Requirements", anchor="requirements"),
        _requirements(info.get("requires_dist")),
        element("h2", "Description", anchor="description"),
        _description(info),
    ]


def _vulnerabilities(reports: list[Json]) -> list[Element]:
    lines = [
        f"{string(report['id'])}, fixed in {', '.join(report['fixed_in']) or 'no version'}"
        for report in reports
        if not report.get("withdrawn")
    ]
    return [element("h2", "Known vulnerabilities"), bullets(lines)] if lines else []


def _requirements(lines: list[str] | None) -> Element:
    if not lines:
        return element("p", "PyPI lists none. A source archive may still declare some when built.")
    by_extra: dict[str, list[str]] = {"": []}
    for line in map(string, lines):
        extra = _EXTRA.search(line)
        by_extra.setdefault(extra[1] if extra else "", []).append(_EXTRA.sub("", line))
    items = [element("code", line) for line in by_extra.pop("")]
    for name, group in by_extra.items():
        spans = [part for line in group for part in (", ", element("code", line))][1:]
        items.append(element("span", f"With the extra {name}: ", *spans))
    return bullets(items)


def _description(info: Json) -> Element:
    text, kind = optional(info.get("description")), optional(info.get("description_content_type"))
    if text in ("", "UNKNOWN"):
        return element("p", "The project gives no description.")
    if "markdown" in kind.lower() or (not kind and _SIGN_OF_MARKDOWN.search(text)):
        body = from_markdown(text)
        drop_relative_links(body)
        return body
    return code_block(text) if "plain" in kind else from_rst(text)
