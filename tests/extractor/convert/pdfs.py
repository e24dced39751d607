"""Write small PDFs by hand. Heights are given from the top of the page, in points."""

FONTS = {"R": "Helvetica", "B": "Helvetica-Bold", "M": "Courier"}
HEIGHT = 800


def text(x: float, y: float, words: str, font: str = "R", size: float = 10) -> str:
    return f"BT /{font} {size} Tf {x} {HEIGHT - y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def lines(x: float, y: float, source: str, font: str = "R") -> str:
    """Indentation is made by position, as typesetters make it, and not by spaces."""
    return "".join(
        text(x + 6 * (len(line) - len(line.lstrip())), y + 12 * n, line.lstrip(), font)
        for n, line in enumerate(source.split("\n"))
        if line
    )


def rule(x: float, y: float, width: float = 0.4, height: float = 0.4) -> str:
    return f"{x} {HEIGHT - y - height} {width} {height} re f\n"


def box(x: float, y: float, width: float) -> str:
    """The rectangle of an annotation around one line of text."""
    return f"/Rect[{x} {HEIGHT - y - 3} {x + width} {HEIGHT - y + 10}]"


def pdf(*pages: str, annotations: tuple[str, ...] = (), font: str = "", mapping: str = "") -> bytes:
    """`font` is one more font, /X, and `mapping` is its ToUnicode stream, which is object 3."""
    first_page = 4 + len(annotations)
    annotated = " ".join(f"{4 + n} 0 R" for n in range(len(annotations)))
    form = f"/AcroForm<</Fields[{annotated}]>>" if "/Widget" in "".join(annotations) else ""
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    fonts = f"/X<<{font}>>" + "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in FONTS.items()
    )
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        _stream(mapping),
        *(f"<</Type/Annot{each}>>" for each in annotations),
    ]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 {HEIGHT}]/Annots[{annotated}]"
            f"/Contents {len(objects) + 2} 0 R/Resources<</Font<<{fonts}>>>>>>",
            _stream(content),
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def _stream(content: str) -> str:
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"
