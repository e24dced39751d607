"""Measure what real manuals lose: signatures, notes, version labels, anchors and code."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.manuals.corpus import DEBUGGING
from benchmarks.manuals.held_out import HELD_OUT
from benchmarks.manuals.peers import report_peers
from benchmarks.manuals.report import report


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.manuals", description=__doc__)
    parser.add_argument(
        "--manuals", type=Path, help="where Debian's manuals are downloaded and unpacked"
    )
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="a manual or a generator; may be repeated"
    )
    # Whoever has seen the misses of the held-out manuals can no longer measure with them.
    exclusive = parser.add_mutually_exclusive_group()
    exclusive.add_argument("--failures", action="store_true", help="print each miss")
    exclusive.add_argument(
        "--held-out", action="store_true", help="use the manuals that are not for debugging"
    )
    parser.add_argument(
        "--peers", action="store_true", help="compare code and words kept with other extractors"
    )
    arguments = parser.parse_args()
    if arguments.peers and arguments.failures:
        parser.error("--peers prints no misses")
    manuals = list(HELD_OUT if arguments.held_out else DEBUGGING)
    if arguments.only:
        names = {name.lower() for name in arguments.only}
        manuals = [x for x in manuals if names & {x.name, x.generator.name.lower()}]
    if not manuals:
        parser.error("--only names no manual or generator of this set")
    folder = "held-out" if arguments.held_out else "refdesk-manuals"
    directory = arguments.manuals or Path(tempfile.gettempdir(), folder)
    if arguments.peers:
        report_peers(manuals, directory)
    else:
        report(manuals, directory, arguments.failures)


if __name__ == "__main__":
    main()
