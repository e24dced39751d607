"""Write small Word files by hand."""

import io
import zipfile

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PACKAGE = f"{_SCHEMAS}/package/2006/relationships"
_SPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}" '
    f'xmlns:m="{_SCHEMAS}/officeDocument/2006/math"'
)


def archive(parts: dict[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("[Content_Types].xml", "<Types/>")
        for name, content in parts.items():
            members.writestr(name, content)
    return file.getvalue()


def docx(body: str, prolog: str = "") -> bytes:
    """Numbering 1 has bullets, the style Sample is monospaced, and `link` leads to example.org."""
    return archive(
        {
            "word/document.xml": f"{prolog}<w:document {_SPACES}>"
            f"<w:body>{body}</w:body></w:document>",
            "word/numbering.xml": f'<w:numbering {_SPACES}><w:abstractNum w:abstractNumId="0">'
            '<w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
            "word/_rels/document.xml.rels": f'<Relationships xmlns="{_PACKAGE}">'
            f'<Relationship Id="link" Type="{_RELATIONS}/hyperlink" Target="https://example.org/t"/>'
            "</Relationships>",
            "word/styles.xml": f"<w:styles {_SPACES}>"
            '<w:style w:type="paragraph" w:styleId="Sample">'
            '<w:rPr><w:rFonts w:ascii="Menlo"/></w:rPr></w:style></w:styles>',
            "docProps/core.xml": "<properties><dc:title>Tea &amp; milk</dc:title></properties>",
            # So that the file is longer than the start by which a download is judged.
            "word/media/image1.png": " ".join(str(n**3) for n in range(2000)),
        }
    )


def run(text: str, font: str = "Calibri") -> str:
    face = f'<w:rPr><w:rFonts w:ascii="{font}"/></w:rPr>'
    return f'<w:r>{face}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content: str, style: str = "Normal", is_item: bool = False) -> str:
    bullet = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>' * is_item
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{bullet}</w:pPr>{content}</w:p>'
