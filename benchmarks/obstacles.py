"""Count the pages that are taken for shells, forwards or walls, and what the looking costs."""

import argparse
import random
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.extraction.corpus import load_pages
from benchmarks.extraction.report import print_table
from refdesk.common.document import Style
from refdesk.extractor.convert import convert
from refdesk.extractor.media import Media
from refdesk.extractor.obstacles import find_obstacle

_HTML = "text/html; charset=utf-8"
_SHOWN_CHARS = 80
_SHOWN_PER_KIND = 20

# A page's name, its URL and its HTML.
_Sample = tuple[str, str, bytes]


def _wcxb(directory: Path) -> Iterator[_Sample]:
    for page in load_pages(directory):
        yield page.file.name.partition(".")[0], page.url, page.html().encode()


def _manual(directory: Path, count: int) -> Iterator[_Sample]:
    files = sorted(file for file in directory.rglob("*.html") if file.is_file())
    for file in random.Random(0).sample(files, min(count, len(files))):
        name = file.relative_to(directory).as_posix()
        yield name, f"https://docs.example/{name}", file.read_bytes()


def _report(title: str, samples: Iterable[_Sample]) -> None:
    alarms: dict[str, list[tuple[str, str]]] = {}
    pages, converting_seconds, looking_seconds = 0, 0.0, 0.0
    for name, url, body in samples:
        start = time.process_time()
        document = convert(body, _HTML, url, Style())
        converted = time.process_time()
        obstacle = find_obstacle(Media(body, _HTML), url, document)
        looking_seconds += time.process_time() - converted
        converting_seconds += converted - start
        pages += 1
        if obstacle:
            shown = " ".join(document.text.replace("|", " ").split())[:_SHOWN_CHARS]
            alarms.setdefault(obstacle.kind, []).append((name, shown))
    count = sum(map(len, alarms.values()))
    share = looking_seconds / converting_seconds if pages else 0
    print_table(
        f"{title}: {count} alarms on {pages} pages, for {share:.1%} of conversion's CPU",
        ["Alarm", "Page", "Its text"],
        (
            (f"{kind} ({len(found)})", *alarm)
            for kind, found in alarms.items()
            for alarm in found[:_SHOWN_PER_KIND]
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.obstacles", description=__doc__)
    parser.add_argument("data", type=Path, help="WCXB's dev folder, with html/ and ground-truth/")
    parser.add_argument("manuals", type=Path, nargs="*", help="folders of HTML manuals")
    parser.add_argument("--sample", type=int, default=300, help="pages to take from each manual")
    arguments = parser.parse_args()
    _report("WCXB", _wcxb(arguments.data))
    for directory in arguments.manuals:
        _report(directory.name, _manual(directory, arguments.sample))


if __name__ == "__main__":
    main()
