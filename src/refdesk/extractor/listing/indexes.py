"""The search indexes of MkDocs, mdBook and Javadoc."""

import html
import json
import re
from typing import Any
from urllib.parse import urljoin

from refdesk.common.listing import SiteFile
from refdesk.extractor.listing.collector import Collector
from refdesk.extractor.media import Media

_MOST_PACKAGES = 5000
_TAG = re.compile(r"<[^<>]*+>")


def without_tags(markup: str) -> str:
    return _TAG.sub(" ", markup) if "<" in markup else markup


def read_mkdocs(media: Media, pages: Collector) -> None:
    pages.base = urljoin(pages.url, "..")
    sections = json.loads(media.text())["docs"]
    for section in sections:
        title, text = (html.unescape(without_tags(section[x])) for x in ("title", "text"))
        pages.add(f"./{section['location']}", title, title, text)


def read_mdbook(media: Media, pages: Collector) -> None:
    script = media.text()
    if "JSON.parse('" in script[:200]:
        script = re.sub(r"\\([\\'])", r"\1", script)
    # The rest of the file is a tree of letters, which is many times as large.
    urls, sections = _value_of("doc_urls", script), _value_of("documentStore", script)["docs"]
    for number, url in enumerate(urls):
        section = sections[str(number)]
        title, names = section["title"], section["breadcrumbs"]
        pages.add(f"./{url}", title, f"{title} {names}", html.unescape(section["body"]))


def read_javadoc_packages(media: Media, pages: Collector) -> None:
    modules = {str(x["l"]): str(x["m"]) for x in _rows(media)[:_MOST_PACKAGES] if x.get("m")}
    root = urljoin(pages.url, ".")
    members = SiteFile(f"{root}member-search-index.js", "javadoc", root, tuple(modules.items()))
    pages.indexes.append(members)


def read_javadoc_members(media: Media, pages: Collector, modules: dict[str, str]) -> None:
    for member in _rows(media):
        package = member.get("p", "")
        steps = [modules.get(package), *package.split("."), f"{member['c']}.html"]
        path = "/".join(filter(None, steps))
        pages.add(f"./{path}", member["c"], member["l"].partition("(")[0])


def _rows(media: Media) -> Any:
    script = media.text()
    return json.JSONDecoder().raw_decode(script, script.index("["))[0]


def _value_of(key: str, script: str) -> Any:
    label = f'"{key}":'
    return json.JSONDecoder().raw_decode(script[script.index(label) + len(label) :].lstrip())[0]
