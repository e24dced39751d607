"""Manuals for measuring only. Do not read their pages or their misses while changing refdesk.

Each is another project's than those used for debugging, except where its name ends in "-rest":
those are parts of the same project's manual that the other set leaves out.
"""

from benchmarks.manuals import generators
from benchmarks.manuals.corpus import Manual

_CPP = "cppreference/doc/html/en/cpp"
_RUST = "doc/rust-web-doc/html"

HELD_OUT = (
    Manual("syn", generators.RUSTDOC, "cargo-doc", ("doc/cargo/doc/[pqs]*/**/*.html",), 50),
    # Rust's own crates again, but from a much newer rustdoc, whose markup differs.
    Manual(
        "rust-core-rest",
        generators.RUSTDOC,
        "rust-web-doc",
        (f"{_RUST}/core/[b-z]*/*.html", f"{_RUST}/alloc/*/*.html"),
        40,
    ),
    Manual(
        "commons-beanutils",
        generators.JAVADOC,
        "libcommons-beanutils-java-doc",
        ("doc/libcommons-beanutils-java*/api/org/**/[A-Z]*.html",),
        70,
    ),
    Manual(
        "commons-io",
        generators.JAVADOC,
        "libcommons-io-java-doc",
        ("doc/libcommons-io-java/api/org/**/[A-Z]*.html",),
        70,
    ),
    Manual(
        "xerces",
        generators.DOXYGEN,
        "libxerces-c-doc",
        ("doc/libxerces-c-doc/html/apiDocs-3/class*[!s].html",),
        50,
    ),
    Manual(
        "cppunit",
        generators.DOXYGEN,
        "libcppunit-doc",
        (
            "doc/libcppunit-doc/html/class*[!s].html",
            "doc/libcppunit-doc/html/group*.html",
            "doc/libcppunit-doc/html/*_cookbook.html",
            "doc/libcppunit-doc/html/money*.html",
        ),
        100,
    ),
    Manual(
        "libgcrypt",
        generators.TEXINFO,
        "libgcrypt20-doc",
        ("doc/libgcrypt20-doc/html/*.html",),
        100,
    ),
    Manual(
        "cppreference-rest",
        generators.CPPREFERENCE,
        "cppreference-doc-en-html",
        (f"{_CPP}/string/**/*.html", f"{_CPP}/memory/**/*.html", f"{_CPP}/thread/**/*.html"),
        100,
    ),
    Manual(
        "werkzeug",
        generators.SPHINX,
        "python-werkzeug-doc",
        ("doc/python-werkzeug-doc/html/[a-z]*.html",),
        30,
    ),
    Manual(
        "aiohttp",
        generators.SPHINX,
        "python-aiohttp-doc",
        ("doc/python-aiohttp-doc/html/*.html",),
        30,
    ),
    Manual("cairo", generators.GTK_DOC, "libcairo2-doc", ("gtk-doc/html/cairo/cairo-*.html",), 30),
    Manual(
        "megaparsec",
        generators.HADDOCK,
        "libghc-megaparsec-doc",
        ("doc/libghc-megaparsec-doc/html/T*.html",),
        16,
    ),
    Manual(
        "slony", generators.DOCBOOK, "slony1-2-doc", ("doc/slony1-2-doc/adminguide/*.html",), 200
    ),
    Manual(
        "libadwaita", generators.GI_DOCGEN, "libadwaita-1-doc", ("doc/libadwaita-1/*.html",), 150
    ),
    Manual(
        "mocha", generators.YARD, "ruby-mocha-doc", ("doc/ruby-mocha/docs/Mocha/**/*.html",), 50
    ),
    Manual(
        "erlang-rest",
        generators.ERLANG,
        "erlang-doc",
        ("doc/erlang-doc/lib/[cim]*/doc/html/[a-m]*.html",),
        70,
    ),
    Manual("ccache", generators.ASCIIDOC, "ccache", ("doc/ccache/manual.html",), 1),
)
