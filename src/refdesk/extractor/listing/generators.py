"""Recognises the program that made a page, and so where the site's index is."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import urljoin

import turbohtml

from refdesk.common.folders import folder_of
from refdesk.common.listing import Kind, SiteFile
from refdesk.extractor.listing.collector import Collector

_MOST_SCRIPT_CHARS = 50_000
_SPHINX_ASSET = re.compile(r"(.*/|)_static/(?:documentation_options|doctools|pygments|basic)\.")
_MKDOCS_BASE = re.compile(r"""(?:\bbase_url\s*=|"base":)\s*["']([./]*)["']""")
_MKDOCS_ASSET = re.compile(r"(.*/|)(?:assets/(?:javascripts|stylesheets)|css|search)/[^/]*$")
_MDBOOK_ROOT = re.compile(r'\bpath_to_root\s*=\s*"([./]*)"')
_MDBOOK_INDEX = re.compile(r"\bsearchindex-\w+\.js")
_JAVADOC_ROOT = re.compile(r'\bpathtoroot\s*=\s*"([./]*)"')
# Doxygen's scripts write its menu, so no link leads to these.
_DOXYGEN_LISTS = ("annotated", "functions", "globals", "namespacemembers", "pages", "files")


class _Signs:
    """The parts of a page that give its generator away."""

    def __init__(self, page: turbohtml.Document) -> None:
        self.page = page
        self.generator = " ".join(
            meta.attr("content") or "" for meta in page.select("meta[name=generator i]")
        ).lower()
        assets = page.select("script[src], link[rel~=stylesheet]")
        self.assets = [(x.attr("src") or x.attr("href") or "")[:500] for x in assets]
        self.scripts = " ".join(x.text[:_MOST_SCRIPT_CHARS] for x in page.select("script"))


# The site's root, relative to the page, and the indexes under it from the best down.
_Found = tuple[str, list[tuple[str, Kind]]] | None


def recognise_generator(page: turbohtml.Document, pages: Collector) -> None:
    signs = _Signs(page)
    if signs.generator.startswith("doxygen"):
        for name in _DOXYGEN_LISTS:
            pages.add(f"{name}.html", "Index")
    finders: list[Callable[[_Signs], _Found]] = [_rustdoc, _mdbook, _javadoc, _sphinx, _mkdocs]
    if found := next(filter(None, (find(signs) for find in finders)), None):
        with suppress(ValueError):
            root = folder_of(urljoin(pages.base, found[0] or "."))
            pages.indexes += [SiteFile(urljoin(root, path), kind, root) for path, kind in found[1]]


def is_docsify(page: turbohtml.Document) -> bool:
    """Whether the page's routes name Markdown files beside it, which need no browser."""
    options = next((x.text for x in page.select("script") if "$docsify" in x.text), "")
    return bool(options) and "basePath" not in options


def _sphinx(signs: _Signs) -> _Found:
    if (root := _first_group(_SPHINX_ASSET, signs.assets)) is None:
        return None
    own = signs.page.select(
        "link[rel=search], link[rel=next], link[rel=prev], a.reference.internal"
    )
    paths = [path for link in own if (path := (link.attr("href") or "").partition("#")[0])]
    in_folders = bool(paths) and not any(path.endswith(".html") for path in paths)
    kind: Kind = "sphinx folders" if in_folders else "sphinx"
    return root, [("searchindex.js", kind), ("objects.inv", "inventory")]


def _mkdocs(signs: _Signs) -> _Found:
    base = _MKDOCS_BASE.search(signs.scripts)
    if not (base or "mkdocs" in signs.generator):
        return None
    root = f"{base[1] or '.'}/" if base else _first_group(_MKDOCS_ASSET, signs.assets) or ""
    return root.replace("//", "/") if base else root, [("search/search_index.json", "mkdocs")]


def _mdbook(signs: _Signs) -> _Found:
    if not (root := _MDBOOK_ROOT.search(signs.scripts)):
        return None
    names = _MDBOOK_INDEX.findall(signs.scripts)[:1] or ["searchindex.js", "searchindex.json"]
    found: list[tuple[str, Kind]] = [(name, "mdbook") for name in names]
    return root[1], [*found, ("toc.html", "links")]


def _rustdoc(signs: _Signs) -> _Found:
    """Its search index has a new format every few releases, but its list of items does not."""
    data = signs.page.select_one("meta[name=rustdoc-vars], #rustdoc-vars")
    if data is None or not (crate := data.attr("data-current-crate")):
        return None
    return f"{data.attr('data-root-path') or ''}{crate}/", [("all.html", "links")]


def _javadoc(signs: _Signs) -> _Found:
    """The page that lists every member also has each one's first sentence."""
    if not (root := _JAVADOC_ROOT.search(signs.scripts)):
        return None
    return root[1], [("index-all.html", "links"), ("package-search-index.js", "javadoc packages")]


def _first_group(pattern: re.Pattern[str], texts: Iterable[str]) -> str | None:
    return next((found[1] for text in texts if (found := pattern.match(text))), None)
