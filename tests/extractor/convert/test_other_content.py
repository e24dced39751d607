import pytest

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert import convert


def read(body: bytes, content_type: str, path: str = "page"):
    return convert(body, content_type, f"https://example.org/{path}", Style())


def pdf(*pages: str, trailer: str = "") -> bytes:
    """The last page has a bookmark. Readers rebuild the missing cross-reference table."""
    first_page = 6
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</First 4 0 R/Last 4 0 R>>",
        f"<</Title(Results)/Parent 3 0 R/Dest[{first_page + 2 * len(pages) - 2} 0 R/Fit]>>",
        "<</Title(Report)/CreationDate(D:20240305120000Z)>>",
    ]
    for text in pages:
        stream = f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 5 0 R{trailer}>>\n%%EOF".encode()


@pytest.mark.parametrize("content_type", ["application/pdf", "application/octet-stream", ""])
def test_a_pdf_gives_its_text_by_page(content_type):
    document = read(pdf("Method", "Results"), content_type)
    assert document.text == "## Page 1\n\nMethod\n\n## Page 2\n\nResults"
    assert [(h.text, h.level, h.offset) for h in document.headings] == [
        ("Page 1", 2, 0),
        ("Page 2", 2, 19),
        ("Results", 1, 30),
    ]
    assert (document.metadata.title, document.metadata.date) == ("Report", "2024-03-05")


def test_a_scan_says_so():
    document = read(pdf(""), "application/pdf")
    assert document.text == ""
    assert "scan" in document.warnings[0]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        (b"%PDF-1.4 cut off", "application/pdf", "damaged"),
        (pdf("Secret", trailer=LOCK), "application/pdf", "password"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "text/html", "binary"),
        (b"PK\x03\x04\x14\0\0\0", "application/octet-stream", "binary"),
    ],
    ids=["damaged", "encrypted", "image", "archive"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(body, content_type, cause):
    with pytest.raises(RefdeskError, match=cause) as refusal:
        read(body, content_type)
    assert refusal.value.code is Code.UNSUPPORTED_CONTENT


@pytest.mark.parametrize(
    ("text", "content_type", "path"),
    [
        ("[12345678901234567890]", "application/json", "x"),
        ("<html>shown as source</html>\r\n", "text/plain", "x.html"),
        ("# a comment\nprint('é')\n", "application/octet-stream", "x.py"),
        ("<project><feedback/></project>", "application/xml", "pom.xml"),
    ],
)
def test_text_is_unchanged(text, content_type, path):
    document = read(text.encode(), content_type, path)
    assert (document.text, document.headings) == (text, ())


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ("<p>日本語".encode("shift_jis"), 'TEXT/HTML; Charset="Shift_JIS"', "日本語"),
        ("<meta charset=shift_jis><p>日本語".encode("shift_jis"), "text/html", "日本語"),
        (b"<p>\x93caf\xe9\x94", "text/html; charset=iso-8859-1", "“café”"),
        ("\ufeff<p>café".encode(), "text/html; charset=windows-1252", "café"),
        ("<p>café".encode(), "text/html; charset=nonsense", "café"),
        ("\ufeff\n<!DOCTYPE HTML><p>café".encode(), "", "café"),
        ("café".encode("utf-16"), "text/plain", "café"),
        (b'<html><head><script src="a"/></head><p>a</p></html>', "application/xhtml+xml", "a"),
    ],
)
def test_bytes_are_read_as_a_browser_reads_them(body, content_type, text):
    assert read(body, content_type).text == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_headings_skip_fences_and_get_slugs(line_end):
    source = "---\ntitle: x\n---\n# Use `a_b`!\n```sh\n# no\n```\nAgain\n---\n## [Again](x) ##\n"
    source = source.replace("\n", line_end)
    document = read(source.encode(), "text/plain", "README.MD")
    assert document.text == source
    assert [(h.text, h.level, h.offset, h.anchors) for h in document.headings] == [
        ("Use a_b!", 1, source.index("# Use"), ("use-a_b",)),
        ("Again", 2, source.index("Again"), ("again",)),
        ("Again", 2, source.index("## ["), ("again-1",)),
    ]


def test_restructured_text_titles_rank_in_order_of_appearance():
    source = "=====\nTitle\n=====\n\nPart\n~~~~\n\ntext\n\nOther\n~~~~~\n"
    headings = read(source.encode(), "text/plain", "x.rst").headings
    assert [(h.text, h.level, h.offset) for h in headings] == [
        ("Title", 1, 0),
        ("Part", 2, 19),
        ("Other", 2, 36),
    ]


RSS = """<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0"><channel><title>News</title>
<item><title>Café</title><link>https://example.org/1</link>
<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
<description><![CDATA[<h1>Fixes</h1><p>Many.</p>]]></description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Café</title>
<link href="https://example.org/1"/><updated>2024-03-05T10:00:00Z</updated>
<content type="html">&lt;h1>Fixes&lt;/h1>&lt;p>Many.&lt;/p></content></entry></feed>"""


@pytest.mark.parametrize("body", [RSS.encode("latin-1"), ATOM.encode()], ids=["RSS", "Atom"])
def test_a_feed_has_a_section_for_each_entry(body):
    document = read(body, "application/xml")
    assert document.text == (
        "# News\n\n## [Café](https://example.org/1)\n\n2024-03-05\n\n### Fixes\n\nMany."
    )
    assert [heading.text for heading in document.headings] == ["News", "Café", "Fixes"]


RFC = """Network Working Group                                        A. Writer
Request for Comments: 9999

Table of Contents

1.  Introduction . . . . . . . . . . . . . . . . 2

1.  Introduction

   1.  An indented item is no title.

A. Writer                                                     [Page 1]
\f
2.  Frames

64 octets make a frame.

2.1.  A Title That Is Too Long for One Line and So Runs On into the
      Next

Appendix A.  Grammar

A.1.  Tokens
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_rfc_has_its_numbered_sections(line_end):
    source = RFC.replace("\n", line_end)
    document = read(source.encode(), "text/plain", "rfc9999.txt")
    assert document.text == source
    assert [(h.text.split()[-1], h.level, h.offset, *h.anchors) for h in document.headings] == [
        ("Introduction", 1, source.rindex("1.  Intro"), "section-1"),
        ("Frames", 1, source.index("2.  Frames"), "section-2"),
        ("Next", 2, source.index("2.1."), "section-2.1"),
        ("Grammar", 1, source.index("Appendix"), "appendix-A"),
        ("Tokens", 2, source.index("A.1."), "appendix-A.1"),
    ]


def test_numbered_steps_in_other_text_are_no_sections():
    assert read(b"1. Unpack\n\n2. Build\n\n3. Install\n", "text/plain", "INSTALL").headings == ()


@pytest.mark.parametrize(
    ("element", "text"),
    [
        ('<content type="text">a &lt;b>Vec&lt;/b>\nnext</content>', "a \\<b>Vec\\</b>  \nnext"),
        ("<summary><![CDATA[gives Box<Tea>]]></summary>", "gives Box\\<Tea>"),
        ("<content>&lt;p>forgot &lt;b>its&lt;/b> type&lt;/p></content>", "forgot **its** type"),
        ('<content type="html">&lt;i>marked</content>', "*marked*"),
    ],
)
def test_the_plain_text_of_an_atom_feed_stays_text(element, text):
    feed = (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A</title>{element}</entry></feed>'
    )
    assert read(feed.encode(), "application/atom+xml").text == f"## A\n\n{text}"


def test_an_rss_description_without_markup_stays_text():
    item = "<item><title>A</title><description>gives Box&lt;Tea></description></item>"
    feed = f'<rss version="2.0"><channel>{item}</channel></rss>'
    assert read(feed.encode(), "application/rss+xml").text == "## A\n\ngives Box\\<Tea>"
