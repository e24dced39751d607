"""Manuals that Debian ships both as a PDF and as HTML. What is expected comes from the HTML."""

import gzip
import subprocess
from dataclasses import dataclass
from pathlib import Path

import lxml.html


@dataclass(frozen=True)
class Manual:
    name: str
    producer: str
    packages: str
    # Both are relative to usr/share.
    pdf: str
    pages: str


DEVELOPMENT = (
    Manual(
        "Nettle", "Texinfo", "nettle-dev", "doc/nettle-dev/nettle.pdf.gz", "doc/nettle-dev/*.html"
    ),
    Manual("Bash", "Texinfo", "bash-doc", "doc/bash/bashref.pdf", "doc/bash/bashref.html"),
    Manual(
        "Why3",
        "Sphinx, pdfTeX",
        "why3-doc-pdf why3-doc-html",
        "doc/why3-doc-pdf/manual.pdf*",
        "doc/why3-doc-html/html/*.html",
    ),
    Manual(
        "Debian Policy",
        "Sphinx, XeTeX",
        "debian-policy",
        "doc/debian-policy/policy.pdf*",
        "doc/debian-policy/policy.html/*.html",
    ),
    Manual(
        "Debian Reference",
        "dblatex",
        "debian-reference-en",
        "debian-reference/debian-reference.en.pdf",
        "debian-reference/*.en.html",
    ),
    Manual(
        "FHS",
        "DocBook, FOP",
        "debian-policy",
        "doc/debian-policy/fhs/fhs-3.0.pdf*",
        "doc/debian-policy/fhs/*.html",
    ),
    Manual(
        "bzip2",
        "DocBook, PassiveTeX",
        "bzip2-doc",
        "doc/bzip2/manual.pdf*",
        "doc/bzip2/manual.html",
    ),
)
HELD_OUT = (
    Manual(
        "Writing R Extensions",
        "Texinfo",
        "r-doc-pdf r-doc-html",
        "R/doc/manual/R-exts.pdf",
        "R/doc/manual/R-exts.html",
    ),
    Manual(
        "PyTables",
        "Sphinx, pdfTeX",
        "python-tables-doc",
        "doc/python-tables-doc/usersguide.pdf*",
        "doc/python-tables-doc/html/usersguide/**/*.html",
    ),
    Manual(
        "Valgrind",
        "DocBook, FOP",
        "valgrind",
        "doc/valgrind/valgrind_manual.pdf*",
        "doc/valgrind/html/*.html",
    ),
)


def unpack(manual: Manual, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for package in manual.packages.split():
        if not any(directory.glob(f"{package}_*.deb")):
            subprocess.run(["apt-get", "download", package], cwd=directory, check=True)
            archive = next(directory.glob(f"{package}_*"))
            subprocess.run(["dpkg", "-x", archive, directory], check=True)


def pdf_of(manual: Manual, directory: Path) -> bytes:
    file = min((directory / "usr/share").glob(manual.pdf))
    return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()


def expected(manual: Manual, directory: Path) -> tuple[list[str], list[str]]:
    """The text of each `<pre>`, and of each paragraph outside a table."""
    code, prose = [], []
    for file in sorted((directory / "usr/share").glob(manual.pages)):
        page = lxml.html.fromstring(file.read_bytes())
        for line_break in page.iter("br"):
            line_break.text = "\n"
        # Texinfo's menus are navigation that only the HTML has.
        code += [pre.text_content() for pre in page.xpath("//pre[not(@class='menu-comment')]")]
        prose += [p.text_content() for p in page.xpath("//p[not(ancestor::table or .//pre)]")]
    return code, prose
