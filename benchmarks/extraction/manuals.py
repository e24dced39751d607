"""Count the code blocks and words of real manuals that survive extraction.

The expected text comes from lxml and the result is read by markdown-it, so that neither side of
the comparison depends on refdesk's own code.
"""

import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import lxml.html
from markdown_it import MarkdownIt

from benchmarks.extraction.corpus import without_targets, words
from benchmarks.extraction.peers import Extractor, Output, installed_peers
from benchmarks.extraction.report import print_table
from refdesk import extract

# Debian package: its pages, and the element that holds a page's own text.
MANUALS = {
    "python3.11-doc": ("python3.11/html/**/*.html", "div.body"),
    "postgresql-doc-15": ("postgresql-doc-15/html/*.html", "body > div:not([class^=nav])"),
    "nodejs-doc": ("nodejs/api/*.html", "#apicontent"),
    "python-django-doc": ("python-django-doc/html/**/*.html", "#yui-main .yui-g"),
    "git-doc": ("git-doc/**/*.html", "#content"),
    "apache2-doc": (
        "apache2-doc/manual/[ej][na]/**/*.html",
        "#preamble, .section, .directive-section",
    ),
}
_MOST_PAGES = 150
_LARGEST_PAGE_BYTES = 1_500_000
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def unpack_manuals(directory: Path) -> None:
    """Unpacked, not installed: nodejs-doc conflicts with other builds of Node.js."""
    directory.mkdir(parents=True, exist_ok=True)
    for package in MANUALS:
        if not any(directory.glob(f"{package}_*.deb")):
            subprocess.run(["apt-get", "download", package], cwd=directory, check=True)
            subprocess.run(
                ["dpkg", "-x", next(directory.glob(f"{package}_*")), directory], check=True
            )


def report_manuals(directory: Path) -> None:
    unpack_manuals(directory)
    systems = {"refdesk": lambda html, url: Output(extract(html, url).markdown)} | installed_peers()
    systems.pop("rs-trafilatura, text", None)
    rows = []
    for package, (pattern, body) in MANUALS.items():
        pages = list(pages_of(directory, pattern, body))
        counts = [len(pages), sum(len(blocks) for _, blocks, _ in pages)]
        rows.append([package, *counts, *(_survival(system, pages) for system in systems.values())])
    header = ["Manual", "Pages", "Blocks", *systems]
    print_table("Share of <pre> blocks intact (share of words kept)", header, rows)


def pages_of(directory: Path, pattern: str, body: str) -> Iterator[tuple[str, list[str], str]]:
    """An even sample of pages, each with its code blocks and its text."""
    files = sorted((directory / "usr/share/doc").glob(pattern))
    files = [f for f in files if not f.is_symlink() and f.stat().st_size < _LARGEST_PAGE_BYTES]
    for file in files[:: len(files) // _MOST_PAGES + 1]:
        html = file.read_text(errors="replace")
        parts = lxml.html.fromstring(file.read_bytes()).cssselect(body)
        blocks = [code for part in parts for pre in part.iter("pre") for code in _samples(pre)]
        yield html, blocks, " ".join(text for part in parts for text in part.itertext())


def _samples(pre: lxml.html.HtmlElement) -> list[str]:
    for line_break in pre.iter("br"):
        line_break.text = "\n"
    versions = pre.cssselect("code.mjs, code.cjs, code.language-mjs, code.language-cjs") or [pre]
    return [code for version in versions if (code := _trimmed(version.text_content()))]


def _trimmed(code: str) -> str:
    return "\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n")).strip("\n")


def code_blocks(markdown: str) -> Counter[str]:
    """Fenced or indented blocks, and one-line blocks that stand as code in a table's cell."""
    found: Counter[str] = Counter()
    in_cell = False
    for token in _MARKDOWN.parse(markdown):
        if token.type in ("fence", "code_block"):
            found[_trimmed(token.content)] += 1
        elif in_cell:
            found.update(c.content for c in token.children or () if c.type == "code_inline")
        in_cell = token.type in ("td_open", "th_open")
    return found


def _survival(system: Extractor, pages: list[tuple[str, list[str], str]]) -> str:
    intact = blocks = kept = total = 0
    for html, expected, text in pages:
        markdown = system(html, "https://example.org/page.html").markdown
        intact += (Counter(expected) & code_blocks(markdown)).total()
        blocks += len(expected)
        # Runs of letters only: escapes and emphasis split words such as `__init__` differently.
        wanted = Counter(words(text.replace("_", " ")))
        kept += (wanted & Counter(words(without_targets(markdown).replace("_", " ")))).total()
        total += wanted.total()
    return f"{intact / blocks:.4f} ({kept / total:.3f})"
