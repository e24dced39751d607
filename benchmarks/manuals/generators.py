"""Where each generator puts its text, controls, notes and code."""

from benchmarks.manuals import entries
from benchmarks.manuals.markup import Generator

RUSTDOC = Generator(
    "rustdoc",
    "#main-content",
    entries.rustdoc,
    controls=".srclink, a.src, a.anchor, .doc-anchor, .test-arrow, .notable-traits, .tooltip,"
    " .hideme, .emoji, #toggle-all-docs, .docblock a:contains('Read more')",
    deprecations="div.stab.deprecated",
    versions=".since",
)
JAVADOC = Generator(
    "Javadoc",
    "main",
    entries.javadoc,
    deprecations=".deprecation-block, .deprecationBlock",
    versions="dt:contains('Since:')",
)
DOXYGEN = Generator(
    "Doxygen",
    "div.contents",
    entries.doxygen,
    controls=".permalink, .ttc, .lineno",
    deprecations="dl.deprecated",
    versions="dl.since, dl.version",
    code="div.fragment, pre",
)
TEXINFO = Generator("Texinfo", "body", entries.texinfo, controls=".copiable-anchor, div.header")
CPPREFERENCE = Generator(
    "cppreference",
    "#mw-content-text",
    entries.cppreference,
    controls=".t-navbar, .editsection, .t-example-live-link, #toc",
    deprecations=".t-mark:contains('deprecated'), .t-mark-rev:contains('deprecated')",
    versions=".t-mark-rev",
    lines=".t-lines > span",
)
SPHINX = Generator(
    "Sphinx",
    "div.body, #yui-main .yui-g",
    entries.sphinx,
    controls=".headerlink, .viewcode-link, .linenos, .footnote-reference",
    deprecations="div.deprecated, div.deprecated-removed",
    versions="div.versionadded, div.versionchanged",
)
GTK_DOC = Generator(
    "gtk-doc",
    "body > div:not(.footer)",
    entries.gtk_doc,
    controls=".listing_lines",
    deprecations="div.warning:contains('deprecated')",
    versions="p.since",
)
HADDOCK = Generator(
    "Haddock",
    "#description, #interface",
    entries.haddock,
    controls="a.link, a.selflink, .fixity, summary",
    deprecations="div.warning",
    versions="em:contains('Since:')",
)
DOCBOOK = Generator(
    "DocBook", "body > div:not([class^=nav])", entries.docbook, controls="a.footnote"
)
ASCIIDOC = Generator("AsciiDoc", "#content", entries.asciidoc)
GI_DOCGEN = Generator(
    "gi-docgen",
    "#main",
    entries.gi_docgen,
    controls=".srclink",
    deprecations=".emblem.deprecated, tr:contains('Deprecated since')",
    versions=".emblem.available, tr:contains('Available since'), p:contains('Available since')",
)
YARD = Generator(
    "YARD",
    "#content",
    entries.yard,
    controls="table.source_code, .summary_toggle, .constants_summary_toggle, #footer",
    deprecations="div.note.deprecated",
    versions="ul.since",
)
ERLANG = Generator(
    "erl_docgen", "#content", entries.erlang, controls=".footer", versions="span.since"
)
NODE = Generator(
    "Node.js",
    "#apicontent",
    entries.node,
    controls="a.mark, a.srclink, summary",
    deprecations=".api_metadata > span:contains('Deprecated'), blockquote:contains('Stability: 0')",
    versions=".api_metadata > span, .changelog tr:not(:first-child)",
    # One block may hold an example twice, once for each kind of module.
    code="pre > code",
)
APACHE = Generator(
    "Apache",
    "#preamble, .section, .directive-section",
    entries.apache,
    controls=".permalink",
    versions="table.directive tr:contains('Compatibility:') > td",
    code="pre, div.example > p > code:only-child",
)
