"""Compare refdesk with other extractors by the code blocks and words of manuals that survive."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.extraction.corpus import without_targets, words
from benchmarks.extraction.peers import Extractor, Output, installed_peers
from benchmarks.extraction.report import print_table
from benchmarks.manuals.checks import Comparison
from benchmarks.manuals.corpus import Manual, pages_of
from benchmarks.manuals.expected import Expected, read_page
from benchmarks.manuals.report import URL
from refdesk import extract


def report_peers(manuals: Sequence[Manual], directory: Path) -> None:
    systems = {"refdesk": lambda html, url: Output(extract(html, url).markdown)} | installed_peers()
    systems.pop("rs-trafilatura, text", None)
    rows = []
    for manual in manuals:
        sources = [file.read_text(errors="replace") for file in pages_of(manual, directory)]
        pages = [(html, read_page(html, manual.generator)) for html in sources]
        counts = [len(pages), sum(len(expected.code) for _, expected in pages)]
        rows.append([manual.name, *counts, *(_survival(x, pages) for x in systems.values())])
    header = ["Manual", "Pages", "Blocks", *systems]
    print_table("Share of code blocks exact and fenced (share of words kept)", header, rows)


def _survival(system: Extractor, pages: list[tuple[str, Expected]]) -> str:
    intact = blocks = kept = total = 0
    for html, expected in pages:
        markdown = system(html, URL).markdown
        intact += sum(not result.fault for result in Comparison(expected, markdown).code())
        blocks += len(expected.code)
        # Runs of letters only: escapes and emphasis split words such as `__init__` differently.
        wanted = Counter(words(expected.prose.replace("_", " ")))
        kept += (wanted & Counter(words(without_targets(markdown).replace("_", " ")))).total()
        total += wanted.total()
    share = f"{intact / blocks:.4f}" if blocks else "no code"
    return f"{share} ({kept / total:.3f})"
