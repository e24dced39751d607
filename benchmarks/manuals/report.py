"""Run the checks on samples of manuals, and print the shares that pass."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from benchmarks.extraction.report import print_table
from benchmarks.manuals.checks import Comparison, Result
from benchmarks.manuals.corpus import Manual, evenly, pages_of
from benchmarks.manuals.expected import Expected, Kind, read_page
from refdesk.common.document import Document, Style
from refdesk.common.errors import RefdeskError
from refdesk.extractor.convert import convert
from refdesk.gateway.reading.sections import section_at_fragment

URL = "https://example.org/manual/page.html"
_MOST_ANCHORS_OF_A_PAGE = 40
_COLUMNS = {
    "Facts": (Kind.SIGNATURE, Kind.DEPRECATION, Kind.VERSION),
    "Signatures": (Kind.SIGNATURE,),
    "Deprecations": (Kind.DEPRECATION,),
    "Versions": (Kind.VERSION,),
    "Anchors": (Kind.ANCHOR,),
    "Code": (Kind.CODE,),
}
_Tally = Counter[tuple[Kind, bool]]


def report(manuals: Sequence[Manual], directory: Path, show_failures: bool) -> None:
    rows, tallies = [], []
    for manual in manuals:
        tally: _Tally = Counter()
        files = list(pages_of(manual, directory))
        for file in files:
            html = file.read_text(errors="replace")
            for result in check_page(read_page(html, manual.generator), _converted(file)):
                tally[result.kind, not result.fault] += 1
                if result.fault and show_failures:
                    place = f"{file}#{result.anchor}".rstrip("#")
                    print(place, result.kind, result.fault, repr(result.expected[:300]), sep="\t")
        tallies.append(tally)
        rows.append([manual.name, manual.generator.name, len(files), *_cells(tally)])
    rows.append(["All", "", "", *_cells(sum(tallies, Counter()))])
    rows.append(["Mean of the manuals", "", "", *(_mean(tallies, x) for x in _COLUMNS.values())])
    header = ["Manual", "Generator", "Pages", *_COLUMNS]
    print_table("Share that is right (of how many)", header, rows)


def check_page(expected: Expected, document: Document) -> list[Result]:
    comparison = Comparison(expected, document.text)
    results = [*comparison.signatures(), *comparison.notes(), *comparison.code()]
    anchors = [(name, n) for n, entry in enumerate(expected.entries) for name in entry.anchors]
    for anchor, number in evenly(anchors, _MOST_ANCHORS_OF_A_PAGE):
        section = section_at_fragment(document, quote(anchor, safe="%/:(),"))
        fault = "not found"
        if section.heading is not None:
            fault = comparison.section_fault(number, section.start, section.end)
        results.append(Result(Kind.ANCHOR, anchor, expected.entries[number].shown, fault))
    return results


def _converted(file: Path) -> Document:
    try:
        return convert(file.read_bytes(), "text/html", URL, Style())
    except RefdeskError:
        return Document("")


def _counts(tally: _Tally, kinds: Iterable[Kind]) -> tuple[int, int]:
    right = sum(tally[kind, True] for kind in kinds)
    return right, right + sum(tally[kind, False] for kind in kinds)


def _cells(tally: _Tally) -> list[str]:
    counts = [_counts(tally, kinds) for kinds in _COLUMNS.values()]
    return [f"{right / total:.2%} ({total})" if total else "" for right, total in counts]


def _mean(tallies: list[_Tally], kinds: Sequence[Kind]) -> str:
    counts = [_counts(tally, kinds) for tally in tallies]
    shares = [right / total for right, total in counts if total]
    return f"{sum(shares) / len(shares):.2%}" if shares else ""
