import pytest

from refdesk.common.document import Style
from refdesk.common.errors import Code, RefdeskError
from refdesk.extractor.convert import convert
from tests.extractor.convert.word_files import archive, docx, paragraph, run


def read(body: bytes, links: bool = True):
    return convert(body, "application/octet-stream", "https://example.org/a", Style(links=links))


def test_a_word_file_keeps_its_structure():
    cells = "".join(f"<w:tc>{paragraph(run(name))}</w:tc>" for name in ("a", "b"))
    body = [
        paragraph(run("Brewing"), "Heading1"),
        paragraph(run("Call ") + run("boil()", "Consolas") + run(" &lt;now&gt;")),
        paragraph(f'<w:hyperlink r:id="link">{run("Guide")}</w:hyperlink>', is_item=True),
        f"<w:tbl><w:tr><w:trPr><w:tblHeader/></w:trPr>{cells}</w:tr><w:tr>{cells}</w:tr></w:tbl>",
    ]
    document = read(docx("".join(body)))
    assert document.text == (
        "# Brewing\n\nCall `boil()` \\<now>\n\n- [Guide](https://example.org/t)\n\n"
        "| a | b |\n| --- | --- |\n| a | b |"
    )
    assert [heading.text for heading in document.headings] == ["Brewing"]
    assert (document.metadata.title, document.warnings) == ("Tea & milk", ())
    assert "example.org" not in read(docx("".join(body)), links=False).text


@pytest.mark.parametrize(
    ("style", "font"), [("SourceCode", "Calibri"), ("Sample", ""), ("Normal", "Courier New")]
)
def test_code_is_known_by_its_style_or_its_font(style, font):
    source = "if a &lt; b:\n    pour()\n\n    wait()"
    body = "".join(paragraph(run(line, font) if line else "", style) for line in source.split("\n"))
    assert read(docx(body)).text == "```\nif a < b:\n    pour()\n\n    wait()\n```"


def test_an_equation_leaves_a_note_and_a_warning():
    document = read(docx(paragraph(run("So ") + "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>")))
    assert document.text == "So [Equation left out]"
    assert "equations are left out" in document.warnings[0]


def test_a_zip_bomb_is_not_unpacked():
    with pytest.raises(RefdeskError, match="unpacks to more") as refusal:
        read(docx(" " * 11_000_000))
    assert refusal.value.code is Code.TOO_LARGE


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (docx("")[:300], "damaged"),
        (docx("<w:p>"), "damaged"),
        (docx(paragraph(run("&a;")), '<!DOCTYPE d [<!ENTITY a "b">]>'), "damaged"),
        (archive({"xl/workbook.xml": "<workbook/>"}), "spreadsheet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "older Office"),
    ],
    ids=["cut off", "malformed", "entities", "Excel", "doc"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(body, cause):
    with pytest.raises(RefdeskError, match=cause) as refusal:
        read(body)
    assert refusal.value.code is Code.UNSUPPORTED_CONTENT
