"""Where each generator puts its entries, notes and code. Selectors are CSS."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from cssselect import HTMLTranslator
from lxml.etree import XPath
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Markup(NamedTuple):
    """One entry's elements. It reaches from the first of `parts` to the end of the last."""

    parts: Sequence[HtmlElement]
    name: Sequence[HtmlElement] = ()
    signature: Sequence[HtmlElement] = ()
    anchors: Sequence[str] = ()
    # The first of several terms that share one description.
    first_term: HtmlElement | None = None


@dataclass(frozen=True)
class Generator:
    """`controls` are links, buttons, line numbers and tooltips, which nobody would miss."""

    name: str
    body: str
    entries: Callable[[HtmlElement], Iterable[Markup]]
    controls: str = ""
    deprecations: str = ""
    versions: str = ""
    code: str = "pre"
    # Inline elements that the style sheet shows on lines of their own.
    lines: str = ""


@cache
def _compiled(selector: str) -> XPath:
    return XPath(HTMLTranslator().css_to_xpath(selector))


def select(element: HtmlElement, selector: str) -> list[HtmlElement]:
    return list(_compiled(selector)(element)) if selector else []


def _ids(elements: Iterable[HtmlElement]) -> list[str]:
    return [name for element in elements if (name := element.get("id") or element.get("name"))]


def _following(element: HtmlElement, belongs: Callable[[HtmlElement], bool]) -> list[HtmlElement]:
    return [element, *takewhile(belongs, element.itersiblings())]


def _section(heading: HtmlElement) -> list[HtmlElement]:
    higher = HEADINGS[: HEADINGS.index(heading.tag) + 1]
    return _following(heading, lambda sibling: sibling.tag not in higher)


def _definition(term: HtmlElement, anchors: Sequence[str], is_signature: bool) -> Markup:
    before = takewhile(lambda sibling: sibling.tag == "dt", term.itersiblings(preceding=True))
    parts = [term, next(term.itersiblings("dd"), term)]
    name, signature = ([], [term]) if is_signature else ([term], [])
    return Markup(parts, name, signature, anchors, [term, *before][-1])


def _rustdoc(body: HtmlElement) -> Iterator[Markup]:
    attached = {"item-info", "docblock", "impl-items", "sub-variant"}
    if declaration := select(body, ".item-decl pre, pre.item-decl"):
        yield Markup([body], select(body, "h1")[:1], declaration[:1])
    for head in select(body, ".code-header, .variant[id] > code, .structfield[id] > code"):
        header = head.getparent()
        if header.getparent().tag == "summary":
            parts = [header.getparent().getparent()]
        else:
            parts = _following(header, lambda sibling: not attached.isdisjoint(sibling.classes))
        yield Markup(parts, (), [head], _ids([header]))


def _javadoc(body: HtmlElement) -> Iterator[Markup]:
    for declaration in select(body, ".type-signature, .description > ul > li > pre")[:1]:
        yield Markup([declaration.getparent()], (), [declaration])
    for member in select(body, "section.detail"):
        name = select(member, "h3")[:1]
        yield Markup([member], name, select(member, ".member-signature"), _ids([member, *name]))
    # Up to Java 11, a member's anchors stand before the list that holds it.
    for heading in select(body, ".details a + ul > li.blockList > h4:first-child"):
        member = heading.getparent()
        before = member.getparent().itersiblings(preceding=True)
        anchors = _ids(takewhile(lambda sibling: sibling.tag == "a", before))
        yield Markup([member], [heading], select(member, "pre")[:1], anchors)


def _doxygen(body: HtmlElement) -> Iterator[Markup]:
    for title in select(body, "a + h2.memtitle"):
        member = title.getnext()
        signature = select(member, ".memproto .memtemplate, .memproto table.memname")
        yield Markup([title, member], [title], signature, _ids([title.getprevious()]))


def _texinfo(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dl.def > dt"):
        entry = _definition(term, _ids([term]), is_signature=True)
        yield entry._replace(signature=select(term, "dt > span:not(.category)"))
    for term in select(body, "dl:not(.def) > dt[id]"):
        yield _definition(term, _ids([term]), is_signature=False)


def _cppreference(body: HtmlElement) -> Iterator[Markup]:
    for row in select(body, "tr.t-dcl"):
        yield Markup([row], (), [row[0]])
    for row in select(body, "tr.t-dsc, tr.t-rev"):
        yield Markup([row], [row[0]])
    for title in select(body, ".mw-headline"):
        heading = title.getparent()
        parts = _section(heading)
        # Where headings stand in a table's rows, it is unclear how far each section reaches.
        is_clear = heading.getparent() is body and not any(
            select(x, heading.tag) for x in parts[1:]
        )
        yield Markup(parts, [title], (), _ids([title]) if is_clear else ())


def _sphinx(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dt.sig, dt[id]"):
        if not {"label", "footnote"} & set(term.classes):
            yield _definition(term, _ids([term]), is_signature="sig" in term.classes)


def _gtk_doc(body: HtmlElement) -> Iterator[Markup]:
    for declaration in select(body, ".refsect2 > a + h3 + pre.programlisting"):
        entry = declaration.getparent()
        yield Markup([entry], [declaration.getprevious()], [declaration], _ids(entry[:1]))
    for cell in select(body, "td.enum_member_name, td.struct_member_name"):
        yield Markup([cell.getparent()], [cell], (), _ids(cell.iter("a")))


def _haddock(body: HtmlElement) -> Iterator[Markup]:
    for head in select(body, "p.src"):
        if names := select(head, "a.def[id]"):
            parts = _following(head, lambda sibling: "src" not in sibling.classes)
            # A default method repeats the id of the method that it belongs to.
            is_default = "default" in head.getparent().classes
            yield Markup(parts, (), [head], [] if is_default else _ids(names))
    for head in select(body, ".inst-left"):
        yield Markup([next(head.iterancestors("tr"))], (), [head])


def _docbook(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, ".variablelist > dt"):
        if anchors := _ids([term, *select(term, "dt > a")]):
            yield _definition(term, anchors, is_signature=False)
    for cell in select(body, "td.func_table_entry"):
        signatures = select(cell, "p.func_signature")
        for signature in signatures:
            anchors = _ids(signature.iter("a"))[:1]
            yield Markup([signature, cell], (), [signature], anchors, signatures[0])
    for section in select(body, ".sect2, .sect3, .refsect2"):
        for title in list(section.iter(*HEADINGS))[:1]:
            yield Markup([section], [title], (), _ids([section, section[0], *title[:1]]))


def _asciidoc(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dt.hdlist1"):
        anchors = _ids(term.iter("a"))
        if len(term.getparent().findall("dd")) == 1:
            anchors += _ids([term.getparent().getparent()])
        yield _definition(term, anchors, is_signature=True)
    for title in select(body, ".sect1 > h2, .sect2 > h3"):
        yield Markup([title.getparent()], [title], (), _ids([title]))


def _node(body: HtmlElement) -> Iterator[Markup]:
    for mark in select(body, "span > a.mark"):
        heading = mark.getparent().getparent()
        if heading.tag != "h2" and select(heading, "code"):
            yield Markup(_section(heading), (), [heading], _ids(heading.iter("a")))


def _apache(body: HtmlElement) -> Iterator[Markup]:
    for directive in select(body, ".directive-section"):
        title = select(directive, "h2")[:1]
        syntax = directive.xpath("table//tr[th/a[contains(@href, '#Syntax')]]/td")
        yield Markup([directive], title, syntax, _ids(title[0].iter()))


RUSTDOC = Generator(
    "rustdoc",
    "#main-content",
    _rustdoc,
    controls=".srclink, a.src, a.anchor, .doc-anchor, .test-arrow, .notable-traits, .tooltip,"
    " .hideme, .emoji, #toggle-all-docs, .docblock a:contains('Read more')",
    deprecations="div.stab.deprecated",
    versions=".since",
)
JAVADOC = Generator(
    "Javadoc",
    "main",
    _javadoc,
    deprecations=".deprecation-block, .deprecationBlock",
    versions="dt:contains('Since:')",
)
DOXYGEN = Generator(
    "Doxygen",
    "div.contents",
    _doxygen,
    controls=".permalink, .ttc, .lineno",
    deprecations="dl.deprecated",
    versions="dl.since, dl.version",
    code="div.fragment, pre",
)
TEXINFO = Generator("Texinfo", "body", _texinfo, controls=".copiable-anchor, div.header")
CPPREFERENCE = Generator(
    "cppreference",
    "#mw-content-text",
    _cppreference,
    controls=".t-navbar, .editsection, .t-example-live-link, #toc",
    deprecations=".t-mark:contains('deprecated'), .t-mark-rev:contains('deprecated')",
    versions=".t-mark-rev",
    lines=".t-lines > span",
)
SPHINX = Generator(
    "Sphinx",
    "div.body, #yui-main .yui-g",
    _sphinx,
    controls=".headerlink, .viewcode-link, .linenos, .footnote-reference",
    deprecations="div.deprecated, div.deprecated-removed",
    versions="div.versionadded, div.versionchanged",
)
GTK_DOC = Generator(
    "gtk-doc",
    "body > div:not(.footer)",
    _gtk_doc,
    controls=".listing_lines",
    deprecations="div.warning:contains('deprecated')",
    versions="p.since",
)
HADDOCK = Generator(
    "Haddock",
    "#description, #interface",
    _haddock,
    controls="a.link, a.selflink, .fixity, summary",
    deprecations="div.warning",
    versions="em:contains('Since:')",
)
DOCBOOK = Generator("DocBook", "body > div:not([class^=nav])", _docbook, controls="a.footnote")
ASCIIDOC = Generator("AsciiDoc", "#content", _asciidoc)
NODE = Generator(
    "Node.js",
    "#apicontent",
    _node,
    controls="a.mark, a.srclink, summary",
    deprecations=".api_metadata > span:contains('Deprecated'), blockquote:contains('Stability: 0')",
    versions=".api_metadata > span, .changelog tr:not(:first-child)",
    # One block may hold an example twice, once for each kind of module.
    code="pre > code",
)
APACHE = Generator(
    "Apache",
    "#preamble, .section, .directive-section",
    _apache,
    controls=".permalink",
    versions="table.directive tr:contains('Compatibility:') > td",
    code="pre, div.example > p > code:only-child",
)
