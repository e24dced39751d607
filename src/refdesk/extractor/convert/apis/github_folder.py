"""Write a GitHub repository or one of its folders: its README and what it holds."""

import posixpath
from urllib.parse import quote

from turbohtml import Element

from refdesk.common.document import Document, Metadata
from refdesk.extractor.convert.apis.bodies import from_html, resolve_in_repository
from refdesk.extractor.convert.apis.markup import (
    Part,
    bullets,
    element,
    facts,
    finish,
    link,
    literal,
)
from refdesk.extractor.convert.apis.replies import Json, Replies, day, optional, string
from refdesk.extractor.convert.parsing import parse_html

_MOST_LISTED_BY_THE_API = 1000


def write(
    replies: Replies, links: bool, name: str, repository_url: str, ref: str, path: str
) -> Document:
    entries = replies.items("entries")
    ordered = sorted(entries, key=lambda x: (x["type"] != "dir", string(x["name"]).lower()))
    files = [element("h2", "Files", anchor="files"), bullets(map(_entry, ordered))]
    readme = (
        _readme(replies.text("readme"), repository_url, ref, path) if replies.has("readme") else []
    )
    warnings = []
    if len(entries) >= _MOST_LISTED_BY_THE_API:
        warnings.append(f"GitHub lists only the first {len(entries):,} entries of a folder.")
    if replies.has("repository"):
        parts = [*_about(replies.object("repository")), *readme, *files]
        return finish(parts, Metadata(name, url=repository_url), links, warnings)
    url = f"{repository_url}/tree/{quote(f'{ref}/{path}')}".rstrip("/")
    metadata = Metadata(f"{name}/{path}".rstrip("/") + f" at {ref}", url=url)
    return finish([*files, *readme] if path else [*readme, *files], metadata, links, warnings)


def _about(repository: Json) -> list[Element]:
    licence = optional(repository["license"], "name")
    parent = repository.get("parent")
    about = facts(
        ("Archived", "yes, it is read-only" * bool(repository["archived"])),
        ("Fork of", link(optional(parent, "full_name"), optional(parent, "html_url"))),
        ("Homepage", literal(optional(repository["homepage"]))),
        ("Default branch", string(repository["default_branch"])),
        ("Language", optional(repository["language"])),
        ("License", licence * (licence != "Other")),
        ("Stars", f"{int(repository['stargazers_count']):,}"),
        ("Last push", day(repository["pushed_at"])),
        ("Topics", ", ".join(map(string, repository.get("topics", ())))),
    )
    return [element("p", optional(repository["description"])), about]


def _entry(entry: Json) -> Part:
    name, url = string(entry["name"]), optional(entry["html_url"])
    if entry["type"] == "dir":
        return link(f"{name}/", url)
    # In a listing, a submodule passes for a file that cannot be downloaded.
    if entry["type"] == "submodule" or not entry["download_url"]:
        return element("span", link(name, url), " (submodule)")
    return link(name, url)


def _readme(html: str, repository_url: str, ref: str, path: str) -> list[Element]:
    # The README of a repository may be in `.github` or `docs`, and its links start from there.
    box = parse_html(html).select_one("#readme[data-path]")
    if box is None:
        raise ValueError("not a rendered README")
    file = box.attr("data-path") or ""
    body = from_html(box.inner_html)
    resolve_in_repository(body, repository_url, quote(ref), quote(posixpath.dirname(file) or path))
    return [element("h2", element("a", anchor="readme-ov-file"), "README", anchor="readme"), body]
