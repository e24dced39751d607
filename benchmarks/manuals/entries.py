"""How each generator marks up an entry: its reach, name, signature and anchors."""

from collections.abc import Iterator
from itertools import takewhile

from lxml.html import HtmlElement

from benchmarks.manuals.markup import (
    HEADINGS,
    Markup,
    definition,
    ids_of,
    section_under,
    select,
    with_following,
)


def rustdoc(body: HtmlElement) -> Iterator[Markup]:
    attached = {"item-info", "docblock", "impl-items", "sub-variant"}
    if declaration := select(body, ".item-decl pre, pre.item-decl"):
        yield Markup([body], select(body, "h1")[:1], declaration[:1])
    for head in select(body, ".code-header, .variant[id] > code, .structfield[id] > code"):
        header = head.getparent()
        if header.getparent().tag == "summary":
            parts = [header.getparent().getparent()]
        else:
            parts = with_following(header, lambda sibling: not attached.isdisjoint(sibling.classes))
        yield Markup(parts, (), [head], ids_of([header]))


def javadoc(body: HtmlElement) -> Iterator[Markup]:
    for declaration in select(body, ".type-signature, .description > ul > li > pre")[:1]:
        yield Markup([declaration.getparent()], (), [declaration])
    for member in select(body, "section.detail"):
        name = select(member, "h3")[:1]
        yield Markup([member], name, select(member, ".member-signature"), ids_of([member, *name]))
    # Up to Java 11, a member's anchors stand before the list that holds it.
    for heading in select(body, ".details a + ul > li.blockList > h4:first-child"):
        member = heading.getparent()
        before = member.getparent().itersiblings(preceding=True)
        anchors = ids_of(takewhile(lambda sibling: sibling.tag == "a", before))
        yield Markup([member], [heading], select(member, "pre")[:1], anchors)


def doxygen(body: HtmlElement) -> Iterator[Markup]:
    for title in select(body, "a + h2.memtitle"):
        member = title.getnext()
        signature = select(member, ".memproto .memtemplate, .memproto table.memname")
        # Labels such as "inline" follow the signature, and do not start the description.
        anchors = ids_of([title.getprevious()])
        yield Markup([title, member], [title], signature, anchors, last_term=member[0])


def texinfo(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dl.def > dt"):
        entry = definition(term, ids_of([term]), is_signature=True)
        yield entry._replace(signature=select(term, "dt > span:not(.category)"))
    for term in select(body, "dl:not(.def) > dt[id]"):
        yield definition(term, ids_of([term]), is_signature=False)


def cppreference(body: HtmlElement) -> Iterator[Markup]:
    for row in select(body, "tr.t-dcl"):
        yield Markup([row], (), [row[0]])
    for row in select(body, "tr.t-dsc, tr.t-rev"):
        yield Markup([row], [row[0]])
    for title in select(body, ".mw-headline"):
        heading = title.getparent()
        parts = section_under(heading)
        # Where headings stand in a table's rows, it is unclear how far each section reaches.
        is_clear = heading.getparent() is body and not any(
            select(x, heading.tag) for x in parts[1:]
        )
        yield Markup(parts, [title], (), ids_of([title]) if is_clear else ())


def sphinx(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dt.sig, dt[id]"):
        if not {"label", "footnote"} & set(term.classes):
            yield definition(term, ids_of([term]), is_signature="sig" in term.classes)


def gtk_doc(body: HtmlElement) -> Iterator[Markup]:
    for title in select(body, ".refsect2 > a + h3"):
        entry = title.getparent()
        declaration = select(entry, ".refsect2 > h3 + pre.programlisting")
        yield Markup([entry], [title], declaration, ids_of(entry[:1]))
    for cell in select(body, "td.enum_member_name, td.struct_member_name"):
        yield Markup([cell.getparent()], [cell], (), ids_of(cell.iter("a")))


def haddock(body: HtmlElement) -> Iterator[Markup]:
    for head in select(body, "p.src"):
        if names := select(head, "a.def[id]"):
            parts = with_following(head, lambda sibling: "src" not in sibling.classes)
            # A default method repeats the id of the method that it belongs to.
            is_default = "default" in head.getparent().classes
            yield Markup(parts, (), [head], [] if is_default else ids_of(names))
    for head in select(body, ".inst-left"):
        yield Markup([next(head.iterancestors("tr"))], (), [head])


def docbook(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dl.variablelist > dt, .VARIABLELIST > dl > dt"):
        if anchors := ids_of([term, *select(term, "dt > a")]):
            yield definition(term, anchors, is_signature=False)
    for cell in select(body, "td.func_table_entry"):
        signatures = select(cell, "p.func_signature")
        for signature in signatures:
            anchors = ids_of(signature.iter("a"))[:1]
            yield Markup([signature, cell], (), [signature], anchors, signatures[0], signatures[-1])
    # DocBook's older style sheets write classes in capitals.
    for section in select(body, ".sect2, .sect3, .refsect2, div.SECT2, div.SECT3"):
        for title in list(section.iter(*HEADINGS))[:1]:
            yield Markup([section], [title], (), ids_of([section, section[0], *title[:1]]))


def asciidoc(body: HtmlElement) -> Iterator[Markup]:
    for term in select(body, "dt.hdlist1"):
        anchors = ids_of(term.iter("a"))
        if len(term.getparent().findall("dd")) == 1:
            anchors += ids_of([term.getparent().getparent()])
        yield definition(term, anchors, is_signature=True)
    for title in select(body, ".sect1 > h2, .sect2 > h3"):
        yield Markup([title.getparent()], [title], (), ids_of([title]))


def node(body: HtmlElement) -> Iterator[Markup]:
    for mark in select(body, "span > a.mark"):
        heading = mark.getparent().getparent()
        if heading.tag != "h2" and select(heading, "code"):
            yield Markup(section_under(heading), (), [heading], ids_of(heading.iter("a")))


def apache(body: HtmlElement) -> Iterator[Markup]:
    for directive in select(body, ".directive-section"):
        title = select(directive, "h2")[:1]
        syntax = directive.xpath("table//tr[th/a[contains(@href, '#Syntax')]]/td")
        yield Markup([directive], title, syntax, ids_of(title[0].iter()))


def gi_docgen(body: HtmlElement) -> Iterator[Markup]:
    for title in select(body, ".toggle-wrapper > h4[id]"):
        section = title.getparent()
        yield Markup([section], [title], select(section, ".c-decl > pre")[:1], ids_of([title]))
    for name in select(body, ".docblock > div > h6"):
        yield Markup([name.getparent()], [name])


def yard(body: HtmlElement) -> Iterator[Markup]:
    for head in select(body, ".method_details > h3.signature"):
        yield Markup([head.getparent()], (), [head], ids_of([head]))
    for term in select(body, "dl.constants > dt[id]"):
        yield Markup([term, term.getnext()], [term], (), ids_of([term]))


def erlang(body: HtmlElement) -> Iterator[Markup]:
    for article in select(body, "article"):
        heads = select(article, "article > h4, .func-head > h4")
        for head in heads:
            signature = select(head, ".title-name")[:1]
            yield Markup([head, article], (), signature, ids_of([head]), heads[0], heads[-1])
