"""Measure what real manuals lose: signatures, notes, version labels, anchors and code."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks.manuals.corpus import DEBUGGING
from benchmarks.manuals.report import report


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.manuals", description=__doc__)
    parser.add_argument(
        "--manuals", type=Path, help="where Debian's manuals are downloaded and unpacked"
    )
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="a manual or a generator; may be repeated"
    )
    parser.add_argument("--failures", action="store_true", help="print each miss")
    arguments = parser.parse_args()
    manuals = list(DEBUGGING)
    if arguments.only:
        names = {name.lower() for name in arguments.only}
        manuals = [x for x in manuals if names & {x.name, x.generator.name.lower()}]
    if not manuals:
        parser.error("--only names no manual or generator of this set")
    directory = arguments.manuals or Path(tempfile.gettempdir(), "refdesk-manuals")
    asyncio.run(report(manuals, directory, arguments.failures))


if __name__ == "__main__":
    main()
