"""Measure how much of the code and prose of real PDF manuals survives conversion.

python -m benchmarks.documents [--development] [--peers]
"""

import argparse
import io
import tempfile
import time
from pathlib import Path

from benchmarks.documents.manuals import DEVELOPMENT, HELD_OUT, expected, pdf_of, unpack
from benchmarks.documents.scoring import code_lines, prose_shares
from benchmarks.extraction.report import print_table
from refdesk.common.document import Style
from refdesk.extractor.convert import convert


def with_refdesk(body: bytes) -> str:
    return convert(body, "application/pdf", "https://example.org/manual.pdf", Style()).text


def with_pdfplumber(body: bytes) -> str:
    import pdfplumber

    texts = []
    with pdfplumber.open(io.BytesIO(body)) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text(layout=True))
            page.close()
    return "\n".join(texts)


def with_pypdf(body: bytes) -> str:
    import pypdf

    pages = pypdf.PdfReader(io.BytesIO(body)).pages
    return "\n".join(page.extract_text(extraction_mode="layout") for page in pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true", help="use the manuals for debugging")
    parser.add_argument("--peers", action="store_true", help="also run pdfplumber and pypdf")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "refdesk-pdfs"))
    options = parser.parse_args()
    systems = {"refdesk": with_refdesk}
    if options.peers:
        systems |= {"pdfplumber": with_pdfplumber, "pypdf": with_pypdf}
    code_rows, prose_rows = [], []
    for manual in DEVELOPMENT if options.development else HELD_OUT:
        unpack(manual, options.folder)
        body, (code, prose) = pdf_of(manual, options.folder), expected(manual, options.folder)
        for name, system in systems.items():
            start = time.process_time()
            markdown = system(body)
            seconds = f"{time.process_time() - start:.1f}"
            lines = list(code_lines(code, markdown))
            flags = ((n.has_words, n.is_intact, n.is_intact and n.is_fenced) for n in lines)
            shares = [sum(column) / len(lines) for column in zip(*flags, strict=True)]
            code_rows.append([manual.name, manual.producer, name, len(lines), *shares, seconds])
            prose_rows.append([manual.name, name, *prose_shares(prose, code, markdown)])
    header = ["Manual", "Made by", "System", "Lines", "Words", "And indentation", "And fenced"]
    print_table("Lines of code", [*header, "CPU seconds"], code_rows)
    print_table("Phrases of prose", ["Manual", "System", "Kept", "Fenced", "In tables"], prose_rows)


if __name__ == "__main__":
    main()
