"""The manuals used for debugging, and how any manual is unpacked and sampled."""

import subprocess
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple, TypeVar

from benchmarks.manuals import generators
from benchmarks.manuals.markup import Generator

_Item = TypeVar("_Item")
_LARGEST_PAGE_BYTES = 1_000_000
# Source listings and lists of uses would crowd out the pages that people read.
_LEFT_OUT = frozenset({"class-use", "src-html", "src"})


class Manual(NamedTuple):
    """`patterns` find the pages under usr/share. About `pages` of them are sampled."""

    name: str
    generator: Generator
    package: str
    patterns: tuple[str, ...]
    pages: int


DEBUGGING = (
    Manual("rust-std", generators.RUSTDOC, "rust-doc", ("doc/rust-doc/html/std/**/*.html",), 70),
    Manual(
        "commons-lang3",
        generators.JAVADOC,
        "libcommons-lang3-java-doc",
        ("doc/libcommons-lang3-java/api/org/**/[A-Z]*.html",),
        70,
    ),
    Manual(
        "jsoup",
        generators.JAVADOC,
        "libjsoup-java-doc",
        ("doc/libjsoup-java/api/org/**/[A-Z]*.html",),
        50,
    ),
    Manual(
        "eigen",
        generators.DOXYGEN,
        "libeigen3-doc",
        ("doc/libeigen3-dev/html/class*[!s].html", "doc/libeigen3-dev/html/[gT]*.html"),
        100,
    ),
    Manual(
        "octave", generators.TEXINFO, "octave-doc", ("doc/octave/octave.html/[A-W]*.html",), 200
    ),
    Manual(
        "cppreference",
        generators.CPPREFERENCE,
        "cppreference-doc-en-html",
        (
            "cppreference/doc/html/en/cpp/container/**/*.html",
            "cppreference/doc/html/en/cpp/algorithm/**/*.html",
        ),
        100,
    ),
    Manual("python", generators.SPHINX, "python3.11-doc", ("doc/python3.11/html/*/*.html",), 40),
    Manual(
        "django",
        generators.SPHINX,
        "python-django-doc",
        ("doc/python-django-doc/html/[rt]*/**/*.html",),
        60,
    ),
    Manual("libtasn1", generators.GTK_DOC, "libtasn1-doc", ("gtk-doc/html/libtasn1/lib*.html",), 1),
    Manual(
        "libsoup", generators.GTK_DOC, "libsoup2.4-doc", ("gtk-doc/html/libsoup-2.4/*.html",), 30
    ),
    Manual(
        "aeson", generators.HADDOCK, "libghc-aeson-doc", ("doc/libghc-aeson-doc/html/D*.html",), 12
    ),
    Manual(
        "postgresql",
        generators.DOCBOOK,
        "postgresql-doc-15",
        ("doc/postgresql-doc-15/html/*.html",),
        150,
    ),
    Manual(
        "json-glib", generators.GI_DOCGEN, "libjson-glib-doc", ("doc/json-glib-1.0/*.html",), 100
    ),
    Manual("yard", generators.YARD, "yard-doc", ("doc/yard/doc/YARD/**/*.html",), 50),
    Manual(
        "erlang-stdlib",
        generators.ERLANG,
        "erlang-doc",
        ("doc/erlang-doc/lib/stdlib-*/doc/html/*.html",),
        25,
    ),
    Manual("git", generators.ASCIIDOC, "git-doc", ("doc/git-doc/**/*.html",), 40),
    Manual("node", generators.NODE, "nodejs-doc", ("doc/nodejs/api/*.html",), 16),
    Manual(
        "apache",
        generators.APACHE,
        "apache2-doc",
        ("doc/apache2-doc/manual/[ej][na]/**/*.html",),
        70,
    ),
)


def evenly(items: Sequence[_Item], most: int) -> Sequence[_Item]:
    if len(items) <= most:
        return items
    return [items[ceil(number * len(items) / most)] for number in range(most)]


def pages_of(manual: Manual, directory: Path) -> Iterator[Path]:
    _unpack(manual.package, directory)
    root = directory / "usr/share"
    files = sorted(
        file
        for pattern in manual.patterns
        for file in root.glob(pattern)
        if not file.is_symlink()
        and _LEFT_OUT.isdisjoint(file.relative_to(root).parts)
        and file.stat().st_size < _LARGEST_PAGE_BYTES
    )
    if not files:
        raise SystemExit(f"{manual.package} has no pages at {', '.join(manual.patterns)}.")
    yield from evenly(files, manual.pages)


def _unpack(package: str, directory: Path) -> None:
    """Unpacked, not installed: nodejs-doc conflicts with other builds of Node.js."""
    directory.mkdir(parents=True, exist_ok=True)
    if not any(directory.glob(f"{package}_*.deb")):
        subprocess.run(["apt-get", "download", "-qq", package], cwd=directory, check=True)
        subprocess.run(["dpkg", "-x", next(directory.glob(f"{package}_*")), directory], check=True)
